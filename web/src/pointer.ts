import { elements } from "./elements";
import { isLayerOpen } from "./mirrors";
import type { Session } from "./session";

const PIXELS_PER_NOTCH = 100;
const LINES_PER_NOTCH = 3;
const PINCH_PIXELS_PER_NOTCH = 22; // A trackpad's pinch comes as a wheel with Control held.

function spread(fingers: Map<number, PointerEvent>) {
  const [a, b] = fingers.values();
  if (!a || !b) return null;
  const distance = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  return { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2, distance: Math.max(distance, 1) };
}

/** Mirrors lie over the canvas, so that a screen reader finds them by touch. The pointer acts as if they did not. */
function isPicture(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("canvas, .mirror:not(.passive)");
}

function listenToWheel(session: Session): void {
  const turnWheel = (event: WheelEvent) => {
    // A reader who scrolls past an embedded picture does not mean to zoom it.
    if (!isPicture(event.target) || (elements.main.dataset.mode === "embedded" && !event.ctrlKey)) return;
    event.preventDefault();
    const perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH;
    const notches = -event.deltaY / (event.ctrlKey ? PINCH_PIXELS_PER_NOTCH : perNotch);
    session.send("wheel", Math.max(-5, Math.min(notches, 5)));
  };
  elements.main.addEventListener("wheel", turnWheel, { passive: false });
}

export function listenToPointer(session: Session): void {
  const { canvas, main } = elements;
  const fingers = new Map<number, PointerEvent>();
  let isPinching = false; // From a second finger until the last one lifts.
  const point = (event: PointerEvent) => {
    session.send("point", event.clientX, event.clientY, event.pointerType === "touch");
  };
  const abandonPress = () => {
    session.send("leave");
    session.send("press", false);
  };

  main.addEventListener("pointerdown", (event) => {
    // A screen reader's made-up press has no pointer, and is followed by a click that the mirror takes.
    if (event.button !== 0 || event.pointerId < 0 || !isPicture(event.target)) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    isPinching = fingers.size > 1;
    if (isPinching) return abandonPress();
    point(event);
    session.send("press", true);
  });

  main.addEventListener("pointermove", (event) => {
    if (!isPicture(event.target)) return;
    const before = spread(fingers);
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, event);
    const after = spread(fingers);
    if (before && after) {
      const factor = after.distance / before.distance;
      session.send("pinch", after.x, after.y, factor, after.x - before.x, after.y - before.y);
    } else if (!isPinching) {
      point(event);
    }
  });

  const lift = (event: PointerEvent) => {
    if (!fingers.delete(event.pointerId)) return;
    if (fingers.size === 0) isPinching = false;
    if (event.type === "pointercancel") abandonPress();
    else session.send("press", false);
  };
  main.addEventListener("pointerup", lift);
  main.addEventListener("pointercancel", lift);
  main.addEventListener("pointerout", (event) => {
    if (isPicture(event.target) && !isPicture(event.relatedTarget)) session.send("leave");
  });
  // The keys stay with the picture, so that Space plays whatever was clicked.
  main.addEventListener("mousedown", (event) => {
    if (!isPicture(event.target)) return;
    event.preventDefault();
    if (!isLayerOpen()) canvas.focus();
  });
  listenToWheel(session);
}
