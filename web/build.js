// Writes the site: node build.js SITE_FOLDER PROGRAM_FOLDER FILES...
// The program's folder holds what Emscripten wrote and, in an optimised build, the two parts that tools/split.js made.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { singleFileOf, siteOf } from "./tools/site.js";

const [siteFolder, programFolder, ...paths] = process.argv.slice(2);
const inProgram = (name) => path.join(programFolder, name);

const files = new Map(paths.map((file) => [path.basename(file), readFileSync(file)]));
files.set("stridescope.wasm", readFileSync(inProgram("stridescope.wasm")));
const singleFile = await singleFileOf(files, programFolder);

if (existsSync(inProgram("rest.wasm"))) {
  files.set("stridescope.wasm", readFileSync(inProgram("first.wasm")));
  files.set("stridescope-rest.wasm", readFileSync(inProgram("rest.wasm")));
}
const site = await siteOf(files, programFolder);
site.set("stridescope.html", singleFile);

rmSync(siteFolder, { recursive: true, force: true });
mkdirSync(siteFolder, { recursive: true });
for (const [name, contents] of site) writeFileSync(path.join(siteFolder, name), contents);
