// The compiled program. In an optimised site it comes in two parts, which web/tools/split.js makes: the first draws the
// opening lesson, and the rest is fetched afterwards.
import { compileSiteFile, hasSiteFile } from "./site-files";

const FIRST = "stridescope.wasm";
const REST = "stridescope-rest.wasm";
const RETRY_MILLISECONDS = 2000;

declare global {
  interface Window {
    /** The first part, which boot.ts has begun to fetch and compile. */
    earlyProgram?: Promise<WebAssembly.Module>;
  }
}

let first: Promise<WebAssembly.Module> | undefined;
let rest: WebAssembly.Module | undefined;

export const isSplit = hasSiteFile(REST);

/** The first part traps when it calls a function of the rest. */
export function isForLackOfRest(fault: unknown): boolean {
  return isSplit && !rest && fault instanceof WebAssembly.RuntimeError;
}

/** Tries until it succeeds. */
export async function fetchRest(onFailure: () => void): Promise<void> {
  while (!rest) {
    try {
      rest = await compileSiteFile(REST);
    } catch {
      onFailure();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

/** Puts the rest's functions and data into a running first part, if the rest has been fetched. */
export async function addRest(instance: WebAssembly.Instance): Promise<void> {
  if (rest) await WebAssembly.instantiate(rest, { primary: instance.exports });
}

export async function instantiate(imports: WebAssembly.Imports): Promise<WebAssembly.Instance> {
  first ??= window.earlyProgram ?? compileSiteFile(FIRST);
  const instance = await WebAssembly.instantiate(await first, imports);
  await addRest(instance);
  return instance;
}
