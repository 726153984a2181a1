/** x, y, width and height, in CSS pixels. */
export type Box = [number, number, number, number];

/** A place in the editor's text, in UTF-16 units, that starts on `line` (from 1). */
export interface Span {
  line: number;
  from: number;
  to: number;
}

export interface Marks {
  lit: Span | null;
  litFails: boolean;
  error: Span | null;
  warnedLines: number[];
}

export interface Passage {
  tone: "plain" | "quiet" | "warning" | "error";
  text: string;
}

/** What the program says after drawing a frame. A part that is not shown has no box. */
export interface Frame {
  wantsFrame: boolean;
  wantsFile: boolean;
  title: string;
  cursor: string;
  caption: string;
  /** The address arithmetic of the cell that is pointed at. */
  explanation: string;
  place: { step: number; op: string; at: number; beat: number; isPlaying: boolean };
  /** Everything on the canvas that can be pressed, by name. */
  targets: Record<string, Box>;

  editor: Box | null;
  output: Box | null;
  shape: Box | null;
  /** A menu or a tip on the canvas, which the DOM must not hide. */
  cover: Box | null;
  hasMenu: boolean;

  codeSize: number;
  marks: Marks;
  /** These two are sent only when they have changed. */
  source?: string;
  passages?: Passage[];
}
