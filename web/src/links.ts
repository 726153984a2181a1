import type { Core } from "./core";
import { elements } from "./elements";
import type { Session } from "./session";

declare module "./core" {
  interface Calls {
    adopt_link_settings: [fragment: string];
    follow_link: [fragment: string];
  }
}

/** The last link that was followed. Its settings outlast its place in the address bar. */
let fragment = location.hash;

/** For each new program, before it opens anything. */
export function adoptLinkSettings(core: Core): void {
  if (fragment !== "") core.call("adopt_link_settings", fragment);
}

/** Opens what the address names after its #. */
export function openLink(session: Session): void {
  if (fragment === "" && location.hash === "") return;
  fragment = location.hash;
  session.send("follow_link", fragment);
}

/** Once the code is no longer the link's, a reload must bring back the draft instead. An embedded page keeps none. */
export function forgetLink(): void {
  if (location.hash === "" || elements.main.dataset.mode === "embedded") return;
  history.replaceState(null, "", location.href.slice(0, location.href.indexOf("#")));
}
