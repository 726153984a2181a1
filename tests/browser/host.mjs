// A static host that a test can slow down, cut off or give a new version, and pages that visit it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

import { root } from "./site.mjs";

export const siteFolder = process.env.STRIDESCOPE_SITE ?? path.join(root, "build/web/site");
export const BASE = "/class/room";

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript" }; // WebAssembly gets a wrong one.

export const siteFiles = () =>
  new Map(readdirSync(siteFolder).map((name) => [name, readFileSync(path.join(siteFolder, name))]));

/** It serves `files` below BASE, and does not add a missing slash. `admit(name)` may wait, or refuse with false. */
export async function startHost(test) {
  const host = { files: siteFiles(), sent: [], admit: () => true };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const name = pathname.slice(BASE.length + 1) || "index.html";
    if (!(await host.admit(name))) return response.destroy();
    const body = pathname.startsWith(BASE) && host.files.get(name);
    if (!body) return response.writeHead(404).end();
    host.sent.push(name);
    response.writeHead(200, { "content-type": MEDIA_TYPES[path.extname(name)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  test.after(() => server.close().closeAllConnections());
  return Object.assign(host, { address: `http://127.0.0.1:${server.address().port}${BASE}/` });
}

/** It runs in the page. */
export function keepLastFrame() {
  addEventListener("stridescope:frame", (event) => (window.lastFrame = event.detail));
}

/** A page with empty storage, which keeps its last frame in `lastFrame`. An uncaught error fails the test. */
export async function newPage(test, browser, settings = {}) {
  const context = await browser.newContext({ viewport: { width: 1000, height: 700 }, ...settings });
  context.setDefaultTimeout(120_000);
  const faults = [];
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await context.addInitScript(keepLastFrame);
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  return page;
}

export function until(page, condition, argument = null) {
  return page.waitForFunction(condition, argument, { polling: 50 });
}

/** It outlasts a page that sends the browser on to another. */
export async function firstPicture(page) {
  await until(page, () => window.lastFrame);
  await page.evaluate(() => window.stridescope.ready);
}

/** Runs a program that needs embedded Python, and draws its last step. */
export async function assertWorks(page) {
  const source = "import numpy as np, torch\nx = torch.from_numpy(np.arange(6)).view(2, 3).t()\nprint(x.stride())\n";
  const { stdout, place } = await page.evaluate(async (text) => {
    const { stdout, steps } = await window.stridescope.run(text);
    await window.stridescope.seek(steps.length - 1, 1);
    return { stdout, place: window.lastFrame.place };
  }, source);
  assert.deepEqual([stdout, place.op, place.at], ["(1, 3)\n", "t", 1]);
}
