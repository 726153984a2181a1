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

/** The axes of a line's result, and the step that makes it. */
export interface LineAxes {
  line: number;
  step: number;
  chips: { text: string; look: "plain" | "changed" | "mixed" }[];
}

export interface Passage {
  tone: "plain" | "quiet" | "warning" | "error";
  text: string;
}

export type Layer = "screen" | "dialog" | "menu";

/** Something on the canvas, as the keyboard and a screen reader meet it. src/ui/target.hpp is the other side. */
export interface Mirror {
  name: string;
  /** Null while it is scrolled away. */
  box: Box | null;
  layer: Layer;
  role:
    | ("text" | "heading" | "progress" | "dialog" | "scroller" | "field")
    | ("button" | "menuButton" | "menuItem" | "switch" | "option" | "stepper" | "slider");
  label: string;
  isOn: boolean;
  range: [now: number, min: number, max: number];
  value: string;
}

/** The first row holds the columns' headings, and each later one starts with its own. */
export interface ValueTable {
  caption: string;
  rows: string[][];
}

export type Words = Record<"language" | "stage" | "editor" | "placeholder" | "output" | "filter" | "tables", string>;

/** What the program says after drawing a frame. A part that is not shown has no box. */
export interface Frame {
  wantsFrame: boolean;
  wantsFile: boolean;
  wantsPaste?: boolean;
  toCopy?: string;
  toOpen?: string;
  mode: "normal" | "presenting" | "embedded";
  /** How much larger than usual everything is drawn. */
  unit: number;
  title: string;
  cursor: string;
  caption: string;
  /** The address arithmetic of the cell that is pointed at. */
  explanation: string;
  announcement: string;
  /** The name of the target that has the keyboard, if any has. */
  focus: string;
  place: { step: number; op: string; at: number; beat: number; isPlaying: boolean };
  /** Everything on the canvas that can be pressed, by name. */
  targets: Record<string, Box>;

  editor: Box | null;
  output: Box | null;
  shape: Box | null;
  filter: Box | null;
  /** The menus, dialogs and tips on the canvas, which the DOM must not hide. */
  cover: Box | null;
  hasMenu: boolean;

  codeSize: number;
  marks: Marks;
  /** These are sent only when they have changed. */
  source?: string;
  axes?: LineAxes[];
  passages?: Passage[];
  asking?: { question: string; example: string };
  mirrors?: Mirror[];
  tables?: ValueTable[];
  colors?: Record<string, string>;
  words?: Words;
  /** Each has an undo history of its own. */
  document: number;
  /** The new source goes on with the edit before it, as during a drag. */
  continuesEdit: boolean;
}
