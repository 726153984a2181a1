// The page's own files by name, whether they lie beside it or inside it. web/tools/site.js is the other side.

/** Each file's address in the site, which holds a hash of its contents. Empty in the single file. */
declare const FILE_ADDRESSES: Record<string, string>;

declare global {
  interface Window {
    /** Requests that the page made before its script arrived, by address. */
    earlyRequests?: Map<string, Promise<Response>>;
  }
}

function packedElement(name: string): HTMLElement | null {
  return document.getElementById(`file:${name}`);
}

/** Its text is base64 of gzip. */
function unpack(element: HTMLElement): Response {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

async function open(name: string): Promise<Response> {
  const packed = packedElement(name);
  if (packed) return unpack(packed);
  const address = FILE_ADDRESSES[name];
  if (!address) throw new Error(`The page has no file "${name}".`);
  const request = window.earlyRequests?.get(address) ?? fetch(address);
  window.earlyRequests?.delete(address);
  const response = await request;
  if (!response.ok) throw new Error(`${address}: status ${response.status}`);
  return response;
}

export function hasSiteFile(name: string): boolean {
  return name in FILE_ADDRESSES || packedElement(name) !== null;
}

export async function siteFile(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await open(name)).arrayBuffer());
}

/** Compiles while it downloads, unless the host gives it a type with which browsers refuse that. */
export async function compileSiteFile(name: string): Promise<WebAssembly.Module> {
  const response = await open(name);
  if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
