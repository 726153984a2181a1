import { elements } from "./elements";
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

export function listenToPointer(session: Session): void {
  const { canvas } = elements;
  const fingers = new Map<number, PointerEvent>();
  let isPinching = false; // From a second finger until the last one lifts.
  const point = (event: PointerEvent) => {
    session.send("point", event.clientX, event.clientY, event.pointerType === "touch");
  };
  const abandonPress = () => {
    session.send("leave");
    session.send("press", false);
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    isPinching = fingers.size > 1;
    if (isPinching) return abandonPress();
    point(event);
    session.send("press", true);
  });

  canvas.addEventListener("pointermove", (event) => {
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
    fingers.delete(event.pointerId);
    if (fingers.size === 0) isPinching = false;
    if (event.type === "pointercancel") abandonPress();
    else session.send("press", false);
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => session.send("leave"));

  const turnWheel = (event: WheelEvent) => {
    event.preventDefault();
    const perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH;
    const notches = -event.deltaY / (event.ctrlKey ? PINCH_PIXELS_PER_NOTCH : perNotch);
    session.send("wheel", Math.max(-5, Math.min(notches, 5)));
  };
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}
