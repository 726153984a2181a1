// Measures the page in headless Chromium: `node page.mjs TASK JSON` prints the answer of one of `tasks` as JSON.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { cpus } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { launchChromium } from "../browser/site.mjs";

const MEDIA_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const PYODIDE_PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module">
  import { loadPyodide } from "./pyodide.mjs";
  (await loadPyodide({ stdout: (line) => line === "2" && markArrival() })).runPython("print(1+1)");
</script>`;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Serves a folder gzipped, as a static host does, and lists what it sends. */
async function serve(folder, extraFiles = {}) {
  const files = new Map(Object.entries(extraFiles).map(([name, text]) => [name, gzipSync(text)]));
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(path.relative(folder, file), gzipSync(readFileSync(file)));
  }
  const sent = [];
  const server = createServer((request, response) => {
    const name = request.url.slice(1).replace(/\?.*/, "") || "index.html";
    const body = files.get(name);
    if (!body) return response.writeHead(404).end();
    sent.push({ name, bytes: body.length, time: Date.now() });
    const type = MEDIA_TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return { address: `http://127.0.0.1:${server.address().port}/`, sent };
}

/** Runs in the page before its own scripts. */
function watchPage() {
  window.arrival = new Promise((resolve) => {
    window.markArrival = () => resolve({ seconds: performance.now() / 1000, time: Date.now() });
  });
  Object.defineProperty(window, "stridescope", {
    configurable: true,
    set(value) {
      Object.defineProperty(window, "stridescope", { value });
      value.ready.then(window.markArrival);
    },
  });
  window.frameCount = 0;
  addEventListener("stridescope:frame", (event) => {
    window.lastFrame = event.detail;
    window.frameCount++;
  });
}

/** Closing the last window and opening this one keep Chromium busy for a while, and are no part of a page's load. */
async function untilIdle() {
  const [INTERVAL, MOST_TRIES] = [250, 40];
  const busyTime = () => cpus().reduce((total, { times }) => total + times.user + times.nice + times.sys, 0);
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const before = busyTime();
    await sleep(INTERVAL);
    if (busyTime() - before < INTERVAL / 5) return;
  }
}

/** A first visit: a new context has its own process and an empty cache. */
async function visit(site) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 860 }, locale: "en-US" });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  await page.addInitScript(watchPage);
  await untilIdle();
  site.sent.length = 0;
  await page.goto(site.address, { waitUntil: "commit" });
  return { page, ...costOf(site, await page.evaluate(() => window.arrival)) };
}

/** What had been asked for by a moment that the page noted. */
function costOf(site, { seconds, time }) {
  const files = site.sent.filter((file) => file.time <= time);
  return { seconds, files, bytes: files.reduce((total, file) => total + file.bytes, 0) };
}

/** The first picture needs only part of the program, and `run` needs all of it. */
async function firstRun(site) {
  const { page } = await visit(site);
  const moment = await page.evaluate(async () => {
    await window.stridescope.run("print(1+1)");
    return { seconds: performance.now() / 1000, time: Date.now() };
  });
  return costOf(site, moment);
}

/** Gives a function that tells how much processor time the page's thread spends on some work. */
async function stopwatch(page) {
  const inspector = await page.context().newCDPSession(page);
  await inspector.send("Performance.enable", { timeDomain: "threadTicks" });
  const now = async () =>
    (await inspector.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  return async (work) => {
    const start = await now();
    await work();
    return (await now()) - start;
  };
}

/** Gives the number of steps. */
async function run(page, source) {
  const { error, count } = await page.evaluate(async (text) => {
    const result = await window.stridescope.run(text);
    await window.stridescope.seek(0, 0);
    return { error: result.error, count: result.steps.length };
  }, source);
  assert.equal(error, null);
  return count;
}

function seekAll(page, places) {
  return page.evaluate(async (list) => {
    for (const place of list) await window.stridescope.seek(...place);
  }, places);
}

/** The median of each measurement, over rounds in which they alternate. The first round only warms up. */
async function alternate(roundCount, measurements) {
  const results = measurements.map(() => []);
  for (let round = 0; round <= roundCount; round++) {
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  }
  return results.map((values) => median(values.slice(1)));
}

const tasks = {
  async loads(pyodideFolder) {
    const sites = [ours, await serve(pyodideFolder, { "index.html": PYODIDE_PAGE })];
    const visits = [];
    const load = (site, index) => async () => {
      visits[index] = await visit(site);
      await visits[index].page.context().close();
      return visits[index].seconds;
    };
    const times = await alternate(9, sites.map(load));
    console.error(`To the first picture: ${visits[0].files.map(({ name, bytes }) => `${name} ${bytes}`).join(", ")}`);
    return [...times.map((seconds, index) => ({ seconds, bytes: visits[index].bytes })), await firstRun(ours)];
  },

  /** For each pair of programs, the mean time of a frame over the last step of each. Each has its own page. */
  async frames(pairs) {
    const pages = [(await visit(ours)).page, (await visit(ours)).page];
    const watches = await Promise.all(pages.map(stopwatch));
    const moments = [0.1, 0.3, 0.5, 0.7, 0.9, 1];
    const results = [];
    for (const sources of pairs) {
      const measurements = [];
      for (const [index, page] of pages.entries()) {
        const step = (await run(page, sources[index])) - 1;
        const places = moments.map((at) => [step, at]);
        measurements.push(async () => (await watches[index](() => seekAll(page, places))) / places.length);
      }
      results.push(await alternate(3, measurements));
    }
    return results;
  },

  /** The time of a seek to each step, and then the frames that the paused page draws. */
  async seeks({ source, steps }) {
    const { page } = await visit(ours);
    const watch = await stopwatch(page);
    assert.ok((await run(page, source)) > Math.max(...steps), "Too few steps were recorded.");
    // Each seek enters another step than the last, and several share the cost of calling into the page.
    const seekCount = 8;
    const placesNear = (step) => Array.from({ length: seekCount }, (_, turn) => [step - (turn % 2), 0.5]);
    const seekTo = (step) => async () => (await watch(() => seekAll(page, placesNear(step)))) / seekCount;
    const times = await alternate(7, steps.map(seekTo));
    await page.waitForFunction(() => !window.lastFrame.wantsFrame, null, { polling: 50 });
    const before = await page.evaluate(() => window.frameCount);
    await sleep(3000);
    return [...times, (await page.evaluate(() => window.frameCount)) - before];
  },

  async runs(sources) {
    const { page } = await visit(ours);
    const watch = await stopwatch(page);
    return alternate(
      3,
      sources.map((source) => () => watch(() => run(page, source))),
    );
  },
};

const ours = await serve(process.env.STRIDESCOPE_SITE);
const browser = await launchChromium();
try {
  console.log(JSON.stringify(await tasks[process.argv[2]](JSON.parse(process.argv[3]))));
} finally {
  await browser.close();
}
