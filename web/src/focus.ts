// Tells the program what the browser does by itself: the focus, clicks on mirrors, full screen and preferences.
import { elements } from "./elements";
import { targetOf } from "./mirrors";
import type { Session } from "./session";

declare module "./core" {
  interface Calls {
    focus: [name: string, isVisible: boolean];
    activate: [name: string];
    stop_presenting: [];
    follow_browser: [];
  }
}

const PREFERENCES = [
  "(prefers-color-scheme: dark)",
  "(prefers-contrast: more)",
  "(forced-colors: active)",
  "(prefers-reduced-motion: reduce)",
];
const LONGEST_CLICK_DELAY_MS = 500;

function listenToWindow(session: Session): void {
  const follow = () => session.send("follow_browser");
  for (const query of PREFERENCES) matchMedia(query).addEventListener("change", follow);
  addEventListener("languagechange", follow);
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) session.send("stop_presenting");
  });
}

export function listenToFocus(session: Session): void {
  const { canvas, editor, main } = elements;
  let lastKey: string | null = "Tab"; // Null after the pointer. A Tab that leads into the page is never seen.
  let liftedAt = -Infinity;
  let isPassingEditor = false; // Tab led into it and nothing was typed, so Tab leads on instead of indenting.

  const noteKey = (event: KeyboardEvent) => {
    if (event.key === "Shift") return;
    lastKey = event.key;
    liftedAt = -Infinity;
    if (event.key !== "Tab") isPassingEditor = false;
    if (isPassingEditor) event.stopPropagation();
  };
  const notePointer = (event: PointerEvent) => {
    lastKey = null;
    isPassingEditor = false;
    canvas.classList.remove("by-tab");
    if (event.pointerId >= 0) liftedAt = event.timeStamp;
  };
  addEventListener("keydown", noteKey, true);
  addEventListener("pointerdown", notePointer, true);
  addEventListener("pointerup", notePointer, true);

  main.addEventListener("focusin", (event) => {
    isPassingEditor = lastKey === "Tab" && event.target instanceof Node && editor.contains(event.target);
    canvas.classList.toggle("by-tab", lastKey === "Tab");
    session.send("focus", targetOf(event.target), lastKey !== null);
  });

  // From Enter, Space or a screen reader. The pointer's own click has already reached the canvas.
  main.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLButtonElement)) return;
    const followsPress = event.isTrusted && event.timeStamp - liftedAt < LONGEST_CLICK_DELAY_MS;
    if (followsPress && !event.target.matches(".passive")) return;
    session.send("activate", targetOf(event.target));
    session.draw(); // Within the gesture, which full screen and the file picker need.
  });
  listenToWindow(session);
}
