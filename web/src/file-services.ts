// Large files stay on the disk and are read in pieces; src/app/web/browser_files.cpp is the other side.

const LEAST_PIECE = 2 ** 12; // Headers are read a few bytes at a time.
const LARGEST_PIECE = 2 ** 22;

const keptFiles: File[] = [];
let lastPiece = { id: -1, offset: 0, text: "" };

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

/** Fills `bytes`, and says whether it could. */
export function readFile(id: number, offset: number, bytes: Uint8Array): boolean {
  for (let done = 0; done < bytes.length; ) {
    const from = offset + done;
    if (lastPiece.id !== id || from < lastPiece.offset || from >= lastPiece.offset + lastPiece.text.length) {
      const size = Math.min(Math.max(bytes.length - done, LEAST_PIECE), LARGEST_PIECE);
      const piece = keptFiles[id]?.slice(from, from + size);
      lastPiece = { id, offset: from, text: piece ? readPiece(piece) : "" };
      if (lastPiece.text === "") return false;
    }
    const { text } = lastPiece;
    for (let at = from - lastPiece.offset; at < text.length && done < bytes.length; at++) {
      bytes[done++] = text.charCodeAt(at); // Keeps the low byte.
    }
  }
  return true;
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
