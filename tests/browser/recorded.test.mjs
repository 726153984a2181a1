// The pages of the Python package, with a recording that real PyTorch made. `./dev viewer` makes them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { root, useSite } from "./site.mjs";

const visit = useSite();
const RECORDING = path.join(root, "tests/recorder/programs/tagger.strides");
const viewerFolder = process.env.STRIDESCOPE_VIEWER ?? path.join(root, "build/viewer");

test("a file of calls opens in the page", async (t) => {
  const { page } = await visit(t);
  await page.setInputFiles("#file", RECORDING);
  await page.locator(".cm-content", { hasText: "class Tagger" }).waitFor();
  await page.locator("#caption", { hasText: /\w/ }).waitFor({ state: "attached" });
});

test("one with a fused encoder, a saved file and a tree opens too", async (t) => {
  const { page } = await visit(t);
  await page.setInputFiles("#file", path.join(root, "tests/recorder/programs/wholes.strides"));
  await page.locator(".cm-content", { hasText: "tree_leaves" }).waitFor();
  await page.evaluate(() => window.stridescope.seek(25, 1));
  await page.locator("#caption", { hasText: "4 leaves" }).waitFor({ state: "attached" });
});

for (const name of ["page.html", "notebook.html"]) {
  test(`${name} plays the recording that it holds, in a frame with no origin`, async (t) => {
    const { page } = await visit(t);
    const packed = gzipSync(readFileSync(RECORDING)).toString("base64");
    const element = `<script type="application/gzip" id="file:recorded.strides">${packed}</script>`;
    const srcdoc = readFileSync(path.join(viewerFolder, name), "utf8").replace("<body>", `<body>${element}`);
    const host = await page.context().newPage();
    const requests = [];
    host.on("request", (request) => /^(blob|data|about):/.test(request.url()) || requests.push(request.url()));
    await host.setContent('<iframe sandbox="allow-scripts" width="1000" height="620"></iframe>');
    await host.locator("iframe").evaluate((frame, text) => void (frame.srcdoc = text), srcdoc);
    const viewer = host.frameLocator("iframe");
    await viewer.locator(".cm-content", { hasText: "class Tagger" }).waitFor();
    await viewer.locator("#caption", { hasText: /\w/ }).waitFor({ state: "attached" });
    assert.deepEqual(requests, []);
  });
}
