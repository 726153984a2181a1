// Large files stay on the disk and are read in pieces; src/app/web/browser_files.cpp is the other side.

const LARGEST_PIECE = 2 ** 22;
const LARGEST_REMEMBERED = 2 ** 18;
const MOST_REMEMBERED_BYTES = 2 ** 23;

const keptFiles: File[] = [];
// Every run lists the file again, which takes a small read for each of its records.
const remembered = new Map<string, Uint8Array>();
let rememberedBytes = 0;

/** Gives the id by which the program reads it. */
export function keepFile(file: File): number {
  return keptFiles.push(file) - 1;
}

/** One character per byte. A request to a blob is the only way to read a file without leaving the running call. */
function readPiece(piece: Blob): string {
  const address = URL.createObjectURL(new Blob(["-", piece])); // So that no bytes pass for a byte order mark.
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    return request.responseText.slice(1);
  } catch {
    return "";
  } finally {
    URL.revokeObjectURL(address);
  }
}

function remember(key: string, bytes: Uint8Array): void {
  if (bytes.length > LARGEST_REMEMBERED) return;
  if (rememberedBytes > MOST_REMEMBERED_BYTES) {
    remembered.clear();
    rememberedBytes = 0;
  }
  remembered.set(key, bytes.slice());
  rememberedBytes += bytes.length;
}

/** Fills `bytes`, and says whether it could. */
export function readFile(id: number, offset: number, bytes: Uint8Array): boolean {
  const key = `${id} ${offset} ${bytes.length}`;
  const known = remembered.get(key);
  if (known) {
    bytes.set(known);
    return true;
  }
  for (let done = 0; done < bytes.length; done += LARGEST_PIECE) {
    const size = Math.min(bytes.length - done, LARGEST_PIECE);
    const piece = keptFiles[id]?.slice(offset + done, offset + done + size);
    const text = piece ? readPiece(piece) : "";
    if (text.length !== size) return false;
    for (let at = 0; at < size; at++) bytes[done + at] = text.charCodeAt(at); // Keeps the low byte.
  }
  remember(key, bytes);
  return true;
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
