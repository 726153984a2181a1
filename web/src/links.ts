import type { Session } from "./session";

const LONGEST_SOURCE = 2 * 2 ** 20;

/** Throws unless `code` is base64url of raw-deflated UTF-8. */
async function inflate(code: string): Promise<string> {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate-raw"))
    .pipeThrough(new TextDecoderStream("utf-8", { fatal: true }))
    .getReader();
  let source = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    source += part.value;
    if (source.length > LONGEST_SOURCE) throw new RangeError("too long");
  }
  return source;
}

async function openCode(session: Session, version: string | null, code: string): Promise<void> {
  if (version !== "1") return void session.send("alert", "This link is for another version of Stridescope.");
  try {
    session.send("open", await inflate(code));
  } catch (error) {
    const isTooLong = error instanceof RangeError;
    session.send("alert", isTooLong ? "This link holds more than 2 MB of code." : "This link is damaged or cut off.");
  }
}

/** Opens what the address names after its #. */
export async function openLink(session: Session): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1));
  const lesson = link.get("lesson");
  const code = link.get("code");
  if (code !== null) await openCode(session, link.get("v"), code);
  else if (lesson !== null) session.send("open_lesson", lesson);
  else return;
  const step = link.get("step") ?? "";
  if (/^\d{1,9}$/.test(step)) session.send("seek", Number(step), 1);
}

/** Once the code is no longer the link's, a reload must bring back the draft instead. */
export function forgetLink(): void {
  if (location.hash !== "") history.replaceState(null, "", location.pathname + location.search);
}
