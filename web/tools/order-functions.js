// node order-functions.js WASM_OPT PROGRAM.wasm
// Puts like functions next to each other, where gzip's short memory finds what they share. That saves a twentieth.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const SAMPLE_BYTES = 7;
const MOST_SHARERS = 40; // What more functions have is near at hand anyway.
const HALF_LIFE_BYTES = 6000;
const CODE_SECTION = 10;
const FEATURES = ["exception-handling", "simd", "bulk-memory", "sign-ext", "nontrapping-float-to-int", "mutable-globals"];

/** Splits bytes into the items that each follow their size, and `skipped` other bytes before that. */
function* sizedItems(bytes, at, skipped = 0) {
  while (at < bytes.length) {
    const kind = bytes[at];
    let size = 0;
    at += skipped;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) size |= ((byte = bytes[at++]) & 127) << shift;
    yield { kind, contents: bytes.subarray(at, (at += size)) };
  }
}

const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
const sized = (bytes) => [...number(bytes.length), ...bytes];

function samplesOf(body) {
  const samples = new Set();
  for (let at = 0; at + SAMPLE_BYTES <= body.length; at++) samples.add(body.toString("latin1", at, at + SAMPLE_BYTES));
  return samples;
}

/** Each next function is the one that shares the most with those just before it. */
function likeTogether(bodies) {
  const samples = bodies.map(samplesOf);
  const sharers = new Map();
  samples.forEach((own, index) => own.forEach((sample) => sharers.get(sample)?.push(index) ?? sharers.set(sample, [index])));
  const scores = new Float64Array(bodies.length);
  let weight = 1;
  return bodies.map(() => {
    let best = 0;
    for (let index = 1; index < scores.length; index++) if (scores[index] > scores[best]) best = index;
    scores[best] = -Infinity;
    weight *= 2 ** (bodies[best].length / HALF_LIFE_BYTES);
    for (const sample of samples[best]) {
      const others = sharers.get(sample);
      if (others.length > MOST_SHARERS) continue;
      for (const other of others) scores[other] += weight / samples[other].size / Math.sqrt(others.length);
    }
    return best;
  });
}

const [wasmOpt, file] = process.argv.slice(2);
const program = readFileSync(file);
const code = [...sizedItems(program, 8, 1)].find(({ kind }) => kind === CODE_SECTION).contents;
const bodies = [...sizedItems(code, code.findIndex((byte) => byte < 128) + 1)].map(({ contents }) => contents);
const imported = WebAssembly.Module.imports(new WebAssembly.Module(program)).filter(({ kind }) => kind === "function").length;

// Binaryen renumbers the functions in the order of their names, so each is named after its place.
const places = [];
likeTogether(bodies).forEach((index, place) => (places[index] = `f${String(place).padStart(6, "0")}`));
const names = places.flatMap((name, index) => [...number(imported + index), ...sized(Buffer.from(name))]);
const section = [0, ...sized([...sized(Buffer.from("name")), 1, ...sized([...number(places.length), ...names])])];
writeFileSync(file, Buffer.concat([program, Buffer.from(section)]));
const features = FEATURES.map((feature) => `--enable-${feature}`);
execFileSync(wasmOpt, [file, "-o", file, ...features, "--no-validation", "--reorder-functions-by-name", "--strip-debug"]);
