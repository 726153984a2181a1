// Cuts the program in two: node split.js BINARYEN_FOLDER PROGRAM_FOLDER SITE_FILES...
// first.wasm keeps the functions and the embedded Python that a rehearsal of the opening lesson used, and rest.wasm
// gets the others. src/program.ts joins them again.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { webFolder } from "./bundle.js";
import { rehearse } from "./rehearsal.js";

const FEATURES = [
  "bulk-memory",
  "exception-handling",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
].map((name) => `--enable-${name}`);

const [binaryenFolder, programFolder, ...siteFiles] = process.argv.slice(2);
const inProgram = (name) => path.join(programFolder, name);

function binaryen(tool, ...words) {
  execFileSync(path.join(binaryenFolder, "bin", tool), [...FEATURES, ...words], { cwd: programFolder });
}

function memoryOf(instance) {
  return Buffer.from(Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory).buffer);
}

/** Which functions have run, in wasm-split's format. It goes over the program's data, which is no longer needed. */
function profileOf(instance) {
  const memory = memoryOf(instance);
  return memory.subarray(0, instance.exports.__write_profile(0, memory.length));
}

function pythonSources(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return pythonSources(file);
    return file.endsWith(".py") ? [readFileSync(file)] : [];
  });
}

/** LEB128, padded to a length at which it reads the same as a signed number. */
function number(value) {
  return Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0)));
}

/** A section that writes each piece's bytes to its address when the module is instantiated. */
function dataSection(pieces) {
  const [ACTIVE, I32_CONST, END, DATA] = [0x00, 0x41, 0x0b, 11].map((code) => Buffer.of(code));
  const segment = ({ address, bytes }) => [ACTIVE, I32_CONST, number(address), END, number(bytes.length), bytes];
  const body = Buffer.concat([number(pieces.length), ...pieces.flatMap(segment)]);
  return Buffer.concat([DATA, number(body.length), body]);
}

binaryen("wasm-split", "--instrument", "stridescope.wasm", "-o", "rehearsed.wasm");
const { instances, sources } = await rehearse(readFileSync(inProgram("rehearsed.wasm")), programFolder, siteFiles);

const memory = memoryOf(instances[0]);
const unread = pythonSources(path.join(webFolder, "../src"))
  .filter((bytes) => !sources.has(bytes.toString()))
  .map((bytes) => ({ bytes, address: memory.indexOf(bytes) }))
  .filter(({ address }) => address >= 0);

const profiles = instances.map((instance, index) => {
  writeFileSync(inProgram(`${index}.profile`), profileOf(instance));
  return `${index}.profile`;
});
binaryen("wasm-split", "--merge-profiles", ...profiles, "-o", "all.profile");
const outputs = ["-o1", "first.wasm", "-o2", "rest.wasm"];
binaryen("wasm-split", "stridescope.wasm", "--profile=all.profile", "--no-placeholders", ...outputs);

const first = readFileSync(inProgram("first.wasm"));
for (const { bytes } of unread) {
  const place = first.indexOf(bytes);
  if (place >= 0) first.fill(0, place, place + bytes.length);
}
writeFileSync(inProgram("first.wasm"), first);
// Browsers compile each function at its first call, at a fixed cost, so the first part is now inlined into fewer.
const inlining = ["--always-inline-max-function-size=12", "-Os"];
binaryen("wasm-opt", "first.wasm", ...inlining, "--memory-packing", "--zero-filled-memory", "-o", "first.wasm");
writeFileSync(inProgram("rest.wasm"), dataSection(unread), { flag: "a" });
