// Keeps one version of the site, whole, for use without a network. Every file but the page has a hash of its contents
// in its name, so a page can only ever get the files of its own version.

declare const self: ServiceWorkerGlobalScope;
declare const VERSION: string;
declare const ADDRESSES: string[];

const PAGE = "index.html";
const PATIENCE_MILLISECONDS = 3000;

const { scope } = self.registration;
// Other sites on this host share the caches, and so may other copies of this one.
const cachePrefix = `stridescope ${scope} `;
const cacheName = cachePrefix + VERSION;

function isPage(address: string): boolean {
  const { origin, pathname } = new URL(address);
  return [scope, scope + PAGE].includes(origin + pathname);
}

/** Says whether the page was of this version, and so was kept. */
async function keepPage(response: Response): Promise<boolean> {
  const text = await response.text();
  if (!text.includes(VERSION)) return false;
  const cache = await caches.open(cacheName);
  await cache.put(PAGE, new Response(text, { headers: { "content-type": "text/html; charset=utf-8" } }));
  return true;
}

async function keepFile(address: string): Promise<void> {
  const response = (await caches.match(address)) ?? (await fetch(address));
  // Some hosts answer with a page for a file that they do not have.
  const isFile = response.ok && !(await response.clone().text()).toLowerCase().startsWith("<!doctype");
  if (!isFile) throw new Error(`${address} is missing.`);
  await (await caches.open(cacheName)).put(address, response);
}

/** If this fails, the version before stays in use, and the browser tries again on the next visit. */
async function install(): Promise<void> {
  await Promise.all(ADDRESSES.map(keepFile));
  if (!(await keepPage(await fetch(PAGE, { cache: "no-cache" })))) throw new Error("The site has changed again.");
  await self.skipWaiting();
}

/** The host's page, which may be of a newer version, unless the host fails or is slow. */
async function newestPage(event: FetchEvent): Promise<Response> {
  const fresh = fetch(event.request.url, { cache: "no-cache", redirect: "manual" });
  const timeout = new Promise<null>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, null));
  const response = await Promise.race([fresh.catch(() => null), timeout]);
  if (response?.ok) event.waitUntil(keepPage(response.clone()));
  if (response?.ok || response?.type === "opaqueredirect") return response;
  return (await caches.match(PAGE, { cacheName })) ?? fresh;
}

/** Called by a page of this version. Any other open page may still need the files of an older one. */
async function dropOtherVersions(): Promise<void> {
  const pages = (await self.clients.matchAll()).filter((client) => isPage(client.url));
  if (pages.length > 1) return;
  for (const name of await caches.keys()) {
    const hasSuccessor = self.registration.installing ?? self.registration.waiting;
    if (name.startsWith(cachePrefix) && name !== cacheName && !hasSuccessor) await caches.delete(name);
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  if (event.data === VERSION) event.waitUntil(dropOtherVersions());
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  if (isPage(request.url)) return event.respondWith(newestPage(event));
  if (!/-[0-9a-f]{10}\.\w+$/.test(request.url)) return;
  event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
});

export {};
