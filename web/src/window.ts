// What the program asks of the browser's window: full screen, the clipboard, a file and a new tab.
import { elements } from "./elements";
import type { Frame } from "./frame";

let wasPresenting = false;

/** Where the browser has no full screen or refuses it, the presentation fills the window instead. */
async function fillScreen(isWanted: boolean): Promise<void> {
  try {
    if (isWanted) await document.documentElement.requestFullscreen();
    // Presenting may have ended while the browser was still on its way.
    if (!wasPresenting && document.fullscreenElement) await document.exitFullscreen();
  } catch {
    // The window stays as it is.
  }
}

/** A page that came over plain HTTP, as from a classroom's own server, has no `navigator.clipboard`. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", fill, true);
    const wasCopied = document.execCommand("copy");
    removeEventListener("copy", fill, true);
    return wasCopied;
  }
}

/** Empty where the browser or the user refuses. The editor then has the focus, and Ctrl+V still works. */
async function clipboardText(): Promise<string> {
  try {
    return await navigator.clipboard.readText();
  } catch {
    return "";
  }
}

export function doErrands(frame: Frame, onCopied: (wasCopied: boolean) => void, onRead: (text: string) => void): void {
  if (wasPresenting !== (frame.mode === "presenting")) {
    wasPresenting = !wasPresenting;
    void fillScreen(wasPresenting);
  }
  if (frame.wantsFile) elements.file.click();
  if (frame.wantsPaste) void clipboardText().then(onRead);
  if (frame.toCopy) void copy(frame.toCopy).then(onCopied);
  if (frame.toOpen) open(frame.toOpen, "_blank", "noopener");
}
