import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";

import { root, TRANSPOSING, useSite } from "./site.mjs";

const visit = useSite();
const DECODER = readFileSync(path.join(root, "tests/conformance/models/decoder_124m.py"), "utf8");
const restsAt = (frame, step) => frame.place.step === step && frame.place.at === 1;

async function openFile(site, button, file) {
  const choosing = site.page.waitForEvent("filechooser");
  await site.click(button);
  await (await choosing).setFiles(file);
  await site.frame((frame) => frame.targets["filter field"]);
}

test("a line's axes are no part of the code, and a click on them goes to its step", async (t) => {
  const site = await visit(t);
  await site.pausedOn(TRANSPOSING);
  const chips = site.page.locator('.cm-axes[data-line="3"] > *');
  await chips.first().waitFor({ state: "attached" });
  assert.deepEqual(await chips.evaluateAll((all) => all.map((chip) => chip.dataset.text)), ["3", "2"]);
  assert.equal(await site.code(), TRANSPOSING);
  const { x, y } = await chips.first().evaluate((chip) => chip.getBoundingClientRect().toJSON());
  await site.page.mouse.click(x + 8, y + 8);
  await site.frame((frame) => frame.place.op === "t");
});

test("a long program opens at its error, and the keys and the chooser move through its outline", async (t) => {
  const site = await visit(t, { reducedMotion: "reduce" });
  const { steps } = await site.run(DECODER);
  await site.frame(restsAt, steps.length - 1);
  const inBlock = (number) => (step) => step.scope.some((scope) => scope.path === `blocks.${number}`);
  await site.seek(steps.findIndex(inBlock(0)), 1);
  await site.click("tree 3 next");
  await site.frame(restsAt, steps.findIndex(inBlock(1)));
  await site.shows(".mirror", "model › blocks[1] › norm1");
  await site.page.keyboard.press("u");
  await site.frame(restsAt, steps.findLastIndex(inBlock(1)));
  await site.page.keyboard.press("o");
  await site.frame(restsAt, steps.findLastIndex(inBlock(2)));
});

test("a newcomer opens a checkpoint, filters its tensors and sees one", async (t) => {
  const site = await visit(t);
  await openFile(site, "start file", path.join(root, "tests/archive/checkpoints/long_names.safetensors"));
  await site.page.fill("#filter", "3.mlp.up");
  await site.shows(".mirror", "Found: 1 of 33");
  await site.click("tree 4");
  const { targets } = await site.frame((frame) => frame.caption.startsWith("model.layers.3.mlp.up_proj.weight has shape"));
  assert.equal(targets["start file"], undefined);
});

test("a tensor that stayed in its large file gets its values when it is chosen", async (t) => {
  const folder = mkdtempSync(path.join(tmpdir(), "stridescope-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, "large.pt");
  execFileSync("python3", ["-B", path.join(root, "tests/support/sparse_checkpoint.py"), file, "1"]);
  const site = await visit(t);
  await openFile(site, "open", file);
  await site.page.fill("#filter", "7");
  await site.shows(".mirror", "Found:");
  await site.page.locator("button.mirror", { hasText: "float32" }).first().press("Enter");
  await site.shows("#tables td", /^0/);
});

test("a phone on its side gives the stage most of its height", async (t) => {
  const site = await visit(t, { viewport: { width: 667, height: 375 } });
  await site.pausedOn(TRANSPOSING, 2);
  const [, , width, height] = await site.box("stage");
  assert.ok(width > 350 && height > 250, `${width} × ${height}`);
});

test("a newcomer's Paste button takes the program from the clipboard", async (t) => {
  const site = await visit(t);
  await site.page.evaluate((copied) => navigator.clipboard.writeText(copied), TRANSPOSING);
  await site.click("start paste");
  await site.shows("#output", "(1, 3)");
  assert.equal(await site.code(), TRANSPOSING);
});
