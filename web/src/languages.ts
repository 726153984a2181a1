// Fetches the files of the language that the program has chosen, and lends its catalogue to the page's own sentences.

import type { Core } from "./core";

/** After a failure, such as a lost connection, files are not asked for again sooner than this. */
const RETRY_MILLISECONDS = 5000;

let speaker: Core | null = null;
let loading: Promise<boolean> | null = null;
let failedAt = -Infinity;
let wantsEveryLetter = false;

/** Until this is called, English does without the fonts that have the letters of other alphabets. */
export function wantEveryLetter(): void {
  wantsEveryLetter = true;
}

async function install(core: Core, names: string[], read: (name: string) => Promise<Uint8Array>): Promise<boolean> {
  try {
    const files = await Promise.all(names.map(async (name) => [name, await read(name)] as const));
    if (files.every(([name, contents]) => core.call("install_language_file", name, contents))) return true;
  } catch {
    // The program goes on in English.
  }
  failedAt = performance.now();
  return false;
}

/** Gives whether anything was installed, and so needs drawing. It is cheap when nothing is missing, and never rejects. */
export async function loadLanguage(core: Core, read: (name: string) => Promise<Uint8Array>): Promise<boolean> {
  speaker = core;
  if (loading) return loading;
  const names = core.ask("missing_language_files") as string[];
  const isNeeded = names.some((name) => wantsEveryLetter || name.endsWith(".mo"));
  if (!isNeeded || performance.now() - failedAt < RETRY_MILLISECONDS) return false;
  loading = install(core, names, read).finally(() => (loading = null));
  return loading;
}

/** Marks a constant for the catalogues. It is translated when it is given to `say`. */
export const phrase = (pattern: string): string => pattern;

/** A whole sentence in the current language. `{}` takes the next value, and `{1}` the second. */
export function say(pattern: string, ...values: (string | number)[]): string {
  let translation = pattern;
  try {
    if (speaker) translation = speaker.ask("translate", pattern) as string;
  } catch {
    // A program that has trapped can translate nothing.
  }
  let next = 0;
  return translation.replace(/\{(\d*)\}/g, (_, index: string) => String(values[index === "" ? next++ : Number(index)]));
}
