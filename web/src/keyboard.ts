import { elements } from "./elements";
import type { Session } from "./session";

function isForText(event: Event): boolean {
  return event.target instanceof Element && event.target.closest("#editor, #shape") !== null;
}

export function listenToKeyboard(session: Session): void {
  addEventListener("keydown", (event) => {
    if (isForText(event) || event.altKey || (event.repeat && event.key === " ")) return;
    if (event.ctrlKey || event.metaKey) {
      // Undo also takes back what a control did.
      if (event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      return event.shiftKey ? session.editor.redo() : session.editor.undo();
    }
    const scrollsOutput = event.target === elements.output && ["ArrowUp", "ArrowDown"].includes(event.key);
    if (!scrollsOutput && session.send("key", event.key, event.shiftKey)) event.preventDefault();
  });

  // Outside the editor, a paste is a whole program.
  addEventListener("paste", (event) => {
    const source = event.clipboardData?.getData("text/plain") ?? "";
    if (!event.defaultPrevented && !isForText(event) && source.trim() !== "") session.send("open", source);
  });

  const { shape } = elements;
  shape.addEventListener("input", () => session.send("set_shape", shape.value, false));
  shape.addEventListener("keydown", (event) => {
    if (event.key === "Enter") session.send("set_shape", shape.value, true);
  });
}
