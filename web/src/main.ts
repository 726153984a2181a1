import { elements, isEmbedded } from "./elements";
import { fetchRecording } from "./engine";
import { hasOwnRecording, listenForFiles, openOwnRecording } from "./files";
import { enterEntry, leaveEntry } from "./history";
import { listenToKeyboard } from "./keyboard";
import { wantEveryLetter } from "./languages";
import { forgetLink, openLink, returnTo } from "./links";
import { keepForOffline } from "./offline";
import { listenToPointer } from "./pointer";
import { Session } from "./session";
import { readStored } from "./storage";

declare global {
  interface Window {
    stridescope: {
      ready: Promise<void>;
      whole: Promise<void>;
      run(source: string): Promise<unknown>;
      seek(step: number, at: number): Promise<void>;
    };
  }
}

// The engine and the offline copy leave the network and the processor to the first moments of the lesson.
const HEAD_START_MILLISECONDS = 500;

const OPENING_LESSON = "packing";

const session = new Session();
let linkedSource: string | null = null;
let isLinkDue = false; // The next frame has the code of a link.

const hasDraft = () => Boolean(readStored("last") || readStored("drafts.v1"));

/** What the first picture will need is fetched while the viewer still is. A wrong guess costs only time. */
function fetchAhead(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!hasOwnRecording() && !fields.has("code") && (location.hash !== "" || !hasDraft())) {
    fetchRecording(fields.get("lesson") ?? OPENING_LESSON).catch(() => null);
    return;
  }
  void session.engine.load();
  void session.editor.open();
}

/** A bookmark leads back to what was open at this address, and without one its link is followed. */
async function arrive(bookmark: string | null): Promise<void> {
  linkedSource = null;
  await session.started;
  if (bookmark === null) openLink(session);
  else returnTo(session, bookmark);
  if (hasOwnRecording()) await openOwnRecording(session);
  isLinkDue = location.hash !== "";
  await session.settle();
  // A first visitor has come for the picture, which does not wait for the editor. Anyone else has code to see.
  if (!isEmbedded() && (location.hash !== "" || bookmark || hasDraft())) await session.editor.open();
}

function watchDensity(): void {
  const onChange = () => {
    session.draw();
    watchDensity();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true });
}

fetchAhead();
const ready = arrive(enterEntry() || null);
let lastRun: Promise<unknown> = ready;

async function runAlone(source: string): Promise<unknown> {
  await ready;
  await session.editor.open();
  await session.started;
  session.send("run", source);
  // The first answer may be that the caller's own bytes are still to be run.
  for (let tries = 0; tries < 2; tries++) {
    await session.untilRun();
    const result = session.ask("result");
    if (!result) continue;
    session.draw();
    return result;
  }
  throw new Error("Stridescope hit a fault of its own while running this program.");
}

/** Calls take turns, so that none cancels another. */
async function run(source: string): Promise<unknown> {
  if (typeof source !== "string") throw new TypeError("run() takes the program as a string.");
  return (lastRun = lastRun.catch(() => null).then(() => runAlone(source)));
}

async function seek(step: number, at = 0): Promise<void> {
  if (!Number.isFinite(step) || !Number.isFinite(at)) throw new TypeError("seek() takes two numbers.");
  await ready;
  await lastRun.catch(() => null);
  await session.untilRun();
  session.send("seek", Math.max(0, Math.min(step, 2 ** 31 - 1)), at);
  session.draw();
}

async function fetchRest(): Promise<void> {
  await ready;
  await new Promise((resolve) => setTimeout(resolve, HEAD_START_MILLISECONDS));
  wantEveryLetter();
  await Promise.all([session.editor.open(), session.engine.load(), session.showLanguage()]);
}

window.stridescope = { ready, whole: fetchRest(), run, seek };
void window.stridescope.whole.then(keepForOffline);

listenToPointer(session);
listenToKeyboard(session);
listenForFiles(session);
watchDensity();
addEventListener("resize", () => session.draw());
addEventListener("popstate", () => {
  leaveEntry(session.ask("bookmark"));
  void arrive(enterEntry());
});
addEventListener("pagehide", () => leaveEntry(session.ask("bookmark")));
document.addEventListener("visibilitychange", () => session.send("save"));
addEventListener("beforeunload", (event) => session.send("save") === 0 && event.preventDefault());
addEventListener("stridescope:frame", () => {
  if (isLinkDue) linkedSource = session.editor.source;
  isLinkDue = false;
  if (linkedSource === null || linkedSource === session.editor.source) return;
  linkedSource = null;
  forgetLink();
});
elements.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // Asks to have it back.
elements.canvas.addEventListener("webglcontextrestored", () => session.send("renew_graphics"));
