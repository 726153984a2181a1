// Runs at the end of index.html, before the page's script has arrived.
import { compile } from "./compiling";

declare const PROGRAM_ADDRESS: string;

const NOT_LOADED = "Stridescope could not load its program. Reload the page, or try a newer browser.";
const QUIET_MILLISECONDS = 1000;

window.earlyProgram = compile(fetch(PROGRAM_ADDRESS));
window.earlyProgram.catch(() => null); // Whoever takes it reports its failure.

// Painting "Loading" would delay a quick load by a third, and only flash.
const notice = document.querySelector<HTMLElement>("#notice");
const showNotice = () => notice?.removeAttribute("hidden");
notice?.setAttribute("hidden", "");
setTimeout(() => document.querySelector("canvas[hidden]") && showNotice(), QUIET_MILLISECONDS);

function recoverFromMissingScript(): void {
  const { pathname, search, hash } = location;
  // A host that serves a folder without adding its slash leaves relative addresses pointing outside it.
  if (!/(\/|\.html?)$/.test(pathname)) return location.replace(`${pathname}/${search}${hash}`);
  // A page from the disk or in a sandbox may not read its neighbours.
  if (location.protocol === "file:" || origin === "null") return location.replace(`stridescope.html${search}${hash}`);
  notice?.replaceChildren(NOT_LOADED);
  showNotice();
}

addEventListener(
  "error",
  ({ target }) => {
    if (target instanceof HTMLScriptElement && target.type === "module") recoverFromMissingScript();
  },
  true,
);
