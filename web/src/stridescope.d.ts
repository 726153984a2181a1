// The module that Emscripten writes beside the page.
import type { Services } from "./services";

export interface Module {
  HEAPU8: Uint8Array;
  UTF8ToString(address: number): string;
  _malloc(size: number): number;
  _free(address: number): void;
  [name: `_page_${string}`]: (...numbers: number[]) => number;
}

export default function createModule(options: {
  services: Services;
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}): Promise<Module>;
