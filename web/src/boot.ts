// Runs inside index.html, before the page's script has arrived.

declare const PROGRAM_ADDRESS: string;

const NOT_LOADED = "Stridescope could not load its program. Reload the page, or try a newer browser.";

const program = fetch(PROGRAM_ADDRESS);
program.catch(() => null); // Whoever takes the request reports its failure.
window.earlyRequests = new Map([[PROGRAM_ADDRESS, program]]);

function recoverFromMissingScript(): void {
  const { pathname, search, hash } = location;
  // A host that serves a folder without adding its slash leaves relative addresses pointing outside it.
  if (!/(\/|\.html?)$/.test(pathname)) return location.replace(`${pathname}/${search}${hash}`);
  // A page from the disk or in a sandbox may not read its neighbours.
  if (location.protocol === "file:" || origin === "null") return location.replace(`stridescope.html${search}${hash}`);
  const explain = () => document.getElementById("notice")?.replaceChildren(NOT_LOADED);
  addEventListener("DOMContentLoaded", explain);
  explain();
}

addEventListener(
  "error",
  ({ target }) => {
    if (target instanceof HTMLScriptElement && target.type === "module") recoverFromMissingScript();
  },
  true,
);

export {};
