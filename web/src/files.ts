import { elements } from "./elements";
import { keepFile } from "./file-services";
import type { Session } from "./session";

const LARGEST_CODE_MB = 64;
const LARGEST_COPIED_TENSORS_MB = 4;
const CODE_NAME = /\.(py|ipynb|txt|md)$/i;

async function openFile(session: Session, file: File | undefined): Promise<void> {
  if (!file) return;
  const refuse = (cause: string) => void session.send("alert", `Cannot open ${file.name}: ${cause}`);
  if (!CODE_NAME.test(file.name) && file.size > LARGEST_COPIED_TENSORS_MB * 2 ** 20) {
    return void session.send("open_large_file", file.name, keepFile(file), file.size);
  }
  if (file.size > LARGEST_CODE_MB * 2 ** 20) return refuse(`it is larger than ${LARGEST_CODE_MB} MB`);
  const contents = await file.arrayBuffer().catch(() => null);
  if (!contents) return refuse("it is a folder, or cannot be read");
  session.send("open_file", file.name, new Uint8Array(contents));
}

export function listenForFiles(session: Session): void {
  elements.file.addEventListener("change", () => {
    void openFile(session, elements.file.files?.[0]);
    elements.file.value = ""; // So that the same file can be chosen again.
  });

  // Caught on the way down, or the editor would insert the file's text where it was dropped.
  const catchFile = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") void openFile(session, event.dataTransfer.files[0]);
  };
  addEventListener("dragover", catchFile, true);
  addEventListener("drop", catchFile, true);
}
