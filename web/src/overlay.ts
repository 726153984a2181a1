// The DOM that lies over the canvas, kept in step with each frame.
import type { Editor } from "./editor";
import { elements } from "./elements";
import type { Box, Frame, Passage } from "./frame";

function place(element: HTMLElement, box: Box | null): void {
  element.hidden = !box;
  if (!box) return;
  const [left, top, width, height] = box.map((length) => `${length}px`);
  Object.assign(element.style, { left, top, width, height });
}

/** Setting the same text again would make a screen reader repeat it. */
function say(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

function showPassages(passages: Passage[]): void {
  const blocks = passages.map(({ tone, text }) =>
    Object.assign(document.createElement("div"), { className: tone, textContent: text }),
  );
  elements.output.replaceChildren(...blocks);
  elements.output.scrollTop = elements.output.scrollHeight;
}

function allBut([x, y, width, height]: Box): string {
  return `path(evenodd, "M0 0 H${innerWidth} V${innerHeight} H0 Z M${x} ${y} h${width} v${height} h${-width} Z")`;
}

export function showFrame(frame: Frame, editor: Editor): void {
  place(elements.editor, frame.editor);
  place(elements.output, frame.output);
  place(elements.shape, frame.shape);
  elements.overlay.style.clipPath = frame.cover ? allBut(frame.cover) : "";
  elements.overlay.classList.toggle("behind-menu", frame.hasMenu);
  elements.editor.style.fontSize = `${frame.codeSize}px`;
  elements.canvas.style.cursor = frame.cursor;

  if (frame.source !== undefined) editor.source = frame.source;
  editor.showMarks(frame.marks);
  if (frame.passages) showPassages(frame.passages);
  say(elements.caption, frame.caption);
  say(elements.explanation, frame.explanation);
  const title = `${frame.title} – Stridescope`;
  if (document.title !== title) document.title = title;
  if (frame.wantsFile) elements.file.click();
}

export function showTheme(colors: Record<string, string>): void {
  for (const [name, color] of Object.entries(colors)) document.documentElement.style.setProperty(`--${name}`, color);
}

/** A sentence in place of the whole page; an empty one gives the page back. */
export function showNotice(sentence: string): void {
  elements.notice.textContent = sentence;
  elements.notice.hidden = sentence === "";
}
