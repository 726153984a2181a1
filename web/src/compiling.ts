/** Compiles while it downloads, unless the host gives it a type with which browsers refuse that. */
export async function compile(request: Promise<Response>): Promise<WebAssembly.Module> {
  const response = await request;
  if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
  if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
