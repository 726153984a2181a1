import assert from "node:assert/strict";
import { test } from "node:test";

import { TRANSPOSING, useSite } from "./site.mjs";

const visit = useSite();

/** Moves over the stage until a cell explains itself. */
async function findCell(site, act) {
  for (let down = 0.25; down < 1; down += 0.07) {
    for (const across of [0.2, 0.3, 0.45]) {
      const place = await site.place("stage", across, down);
      const count = await site.page.evaluate(() => window.frameCount);
      await act(...place);
      const { explanation } = await site.frame((frame, seen) => window.frameCount > seen && !frame.wantsFrame, count);
      if (explanation) return explanation;
    }
  }
  return assert.fail("no cell answered");
}

test("it opens on the packing example, playing, and its controls edit the code", async (t) => {
  const site = await visit(t);
  const { place, title } = await site.frame();
  assert.deepEqual([title, place.op, place.isPlaying], ["Packing a padded batch", "pack_padded_sequence", true]);
  assert.equal(await site.page.locator("canvas").count(), 1);
  await site.shows(".cm-lit", "pack_padded_sequence(");

  await site.click("lengths[0] up");
  await site.shows(".cm-line", "lengths = [2, 5, 4, 3]");
  await site.page.keyboard.press("End");
  await site.shows("#output", "batch_sizes=tensor([4, 4, 3, 2, 1])");

  await site.click("enforce_sorted");
  await site.shows("#output .error", "RuntimeError: `lengths` array must be sorted");
  await site.page.keyboard.press("Control+Z");
  await site.shows(".cm-line", "enforce_sorted = False");
  await site.page.locator("#output .error").waitFor({ state: "detached" });
});

test("keys, buttons and the timeline move the playhead", async (t) => {
  const site = await visit(t);
  const { keyboard, mouse } = site.page;
  const { steps } = await site.run(TRANSPOSING);
  await keyboard.press("End");
  await site.frame(({ place }) => place.step === 3 && place.at === 1);
  await site.shows("#caption", steps[3].beats.at(-1));
  await site.shows("#output", "(1, 3)");
  await keyboard.press("Home");
  await site.frame(({ place }) => place.step === 0 && place.at === 0);
  assert.equal(await site.page.textContent("#output"), "");

  await keyboard.press("Space");
  await site.frame(({ place }) => place.isPlaying && place.step > 0);
  await site.click("play");
  await site.frame(({ place }) => !place.isPlaying);

  await site.seek(2, 1);
  await keyboard.press("ArrowRight");
  await site.frame(({ place, wantsFrame }) => place.step === 3 && place.beat === 0 && !wantsFrame);
  await keyboard.press("ArrowLeft");
  await site.frame(({ place }) => place.step === 2 && place.at === 1);
  await site.shows(".cm-lit", "t()");

  await mouse.move(...(await site.place("beat track", 0.9)));
  await mouse.down();
  await mouse.move(...(await site.place("beat track", 0.25)));
  await mouse.up();
  await site.frame(({ place }) => place.step === 2 && Math.abs(place.at - 0.25) < 0.02);
  await site.click("program track", 0.3);
  await site.frame(({ place }) => place.step === 1);
  await site.click("step 3");
  await site.frame(({ place }) => place.step === 3);
  await site.click("speed");
  await site.click("speed: 4×");
  await site.frame(({ place }) => place.at === 1);
});

test("a drag that begins and ends between two frames ends where the pointer did", async (t) => {
  const site = await visit(t);
  await site.pausedOn(TRANSPOSING, 2, 1);
  const drag = ([from, to]) => {
    const canvas = document.querySelector("canvas");
    canvas.setPointerCapture = () => null; // It refuses a pointer that is made up.
    for (const [type, [clientX, clientY]] of Object.entries({ pointerdown: from, pointermove: to, pointerup: to })) {
      canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY, bubbles: true }));
    }
  };
  await site.page.evaluate(drag, [await site.place("beat track", 0.9), await site.place("beat track", 0.25)]);
  const { place } = await site.frame((frame) => frame.place.at < 1 && !frame.wantsFrame);
  assert.ok(Math.abs(place.at - 0.25) < 0.02, `it ended at ${place.at}`);
});

test("a frame is the same however it was reached, and a paused page draws none", async (t) => {
  const site = await visit(t);
  const { targets } = await site.pausedOn(TRANSPOSING, 3, 0.5);
  const looksTheSame = await site.remember(targets.stage);
  await site.seek(2, 1);
  assert.ok(!(await looksTheSame()));
  await site.seek(3, 0.5);
  assert.ok(await looksTheSame());

  const drawn = await site.page.evaluate(async () => {
    const before = window.frameCount;
    for (let turn = 0; turn < 20; turn++) await new Promise(requestAnimationFrame);
    return window.frameCount - before;
  });
  assert.equal(drawn, 0);
});

test("cells answer the mouse and the keys, and the stage zooms and comes back", async (t) => {
  const site = await visit(t);
  const { keyboard, mouse } = site.page;
  const { targets } = await site.pausedOn(TRANSPOSING, 2, 1);
  const looksTheSame = await site.remember(targets.stage);
  assert.match(await findCell(site, (x, y) => mouse.move(x, y)), /\d/);
  assert.ok(!(await looksTheSame()));

  await mouse.wheel(0, -300);
  await site.click("fit");
  await mouse.move(600, 10);
  await site.frame((frame) => !frame.targets.fit && !frame.explanation && !frame.wantsFrame);
  assert.ok(await looksTheSame());

  await keyboard.press("Shift+ArrowRight");
  const { explanation } = await site.frame((frame) => frame.explanation);
  await keyboard.press("Shift+ArrowRight");
  await site.frame((frame, first) => frame.explanation && frame.explanation !== first, explanation);
  await keyboard.press("Escape");
  await site.frame((frame) => !frame.explanation);
});

test("a loop is one entry until it is opened", async (t) => {
  const site = await visit(t);
  const folded = await site.pausedOn("import torch\nx = torch.ones(2, 3)\nfor i in range(300):\n    x = x.t()\n", 1);
  assert.equal(folded.targets["step 2"], undefined);
  await site.click("loop");
  await site.box("step 2");
  await site.box("later steps");
});

test("it follows the window's size and density", async (t) => {
  const site = await visit(t, { deviceScaleFactor: 2, viewport: { width: 900, height: 600 } });
  const hasPixels = (size) => site.page.waitForFunction(([width, height]) => {
    const canvas = document.querySelector("canvas");
    return canvas.width === width && canvas.height === height;
  }, size);
  await site.seek(0, 1);
  await hasPixels([1800, 1200]);
  const devtools = await site.page.context().newCDPSession(site.page);
  await devtools.send("Emulation.setDeviceMetricsOverride", { width: 1000, height: 700, deviceScaleFactor: 1.5, mobile: false });
  await hasPixels([1500, 1050]);
  await site.click("play");
  await site.frame(({ place }) => place.isPlaying);
});

test("on a phone it stacks, and takes taps and a pinch", async (t) => {
  const site = await visit(t, { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  const { touchscreen } = site.page;
  const { editor, targets } = await site.pausedOn(TRANSPOSING, 2, 1);
  assert.ok(editor[1] > targets.play[1] && Math.round(editor[2]) === 390);
  await findCell(site, (x, y) => touchscreen.tap(x, y));
  await touchscreen.tap(...(await site.place("tab Output")));
  await site.page.locator("#output").waitFor();

  const devtools = await site.page.context().newCDPSession(site.page);
  const touch = (type, xs) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
  await touch("touchStart", [170, 220]);
  await touch("touchMove", [120, 270]);
  await touch("touchEnd", []);
  await site.box("fit");
});
