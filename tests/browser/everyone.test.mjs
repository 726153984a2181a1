import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";

import { root, TRANSPOSING, useSite } from "./site.mjs";

const visit = useSite();
const { source: axeSource } = createRequire(path.join(root, "web/package.json"))("axe-core");
const STILL = { reducedMotion: "reduce" };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const WITH_CONTROLS = "import torch\nn = 3  #@param {min:1, max:6}\nflip = True  #@param\nx = torch.arange(n)\n";

async function assertAccessible(site) {
  await site.rest();
  if (!(await site.page.evaluate(() => "axe" in window))) await site.page.evaluate(axeSource);
  const { violations } = await site.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
}

const focused = (site) => site.page.evaluate(() => document.activeElement.closest("[data-target]")?.dataset.target);
const hasFocus = (site, name) => site.frame((frame, wanted) => frame.focus === wanted && !frame.wantsFrame, name);
const hasScheme = (site, scheme) =>
  site.page.waitForFunction((wanted) => getComputedStyle(document.body).colorScheme === wanted, scheme);

async function tabTo(site, name) {
  for (let presses = 0; presses < 60; presses++) {
    await site.page.keyboard.press("Tab");
    if ((await focused(site)) === name) return hasFocus(site, name);
  }
  return assert.fail(`Tab never reached ${name}`);
}

test("the keyboard alone works menus, dialogs and controls, and passes through the editor", async (t) => {
  const site = await visit(t, STILL);
  const { keyboard } = site.page;
  await site.pausedOn(WITH_CONTROLS);
  await tabTo(site, "settings");
  await keyboard.press("Enter");
  await hasFocus(site, "theme-auto");
  for (const name of ["theme-light", "theme-dark"]) {
    await keyboard.press("ArrowDown");
    await hasFocus(site, name);
  }
  await keyboard.press("Enter");
  await hasScheme(site, "dark");
  await hasFocus(site, "settings");

  await tabTo(site, "keys");
  await keyboard.press("Space");
  await site.page.getByRole("dialog", { name: "Keys" }).getByText("PageDown").waitFor();
  await keyboard.press("Tab");
  await hasFocus(site, "close");
  await keyboard.press("Escape");
  await hasFocus(site, "keys");
  assert.equal(await focused(site), "keys");

  await tabTo(site, "n");
  assert.equal(await site.code(), WITH_CONTROLS);
  await keyboard.press("ArrowUp");
  await site.shows(".cm-line", "n = 4");
  await tabTo(site, "flip");
  await keyboard.press("Space");
  await site.page.getByRole("switch", { name: "flip", checked: false }).waitFor();

  await site.page.reload();
  await hasScheme(site, "dark");
});

test("a screen reader gets the controls and the values, and axe-core finds nothing in any theme", async (t) => {
  const site = await visit(t, STILL);
  const { page } = site;
  const { place } = await site.rest();
  assert.deepEqual([place.isPlaying, place.at], [false, 1]);
  await assertAccessible(site);
  await page.emulateMedia({ colorScheme: "dark" });
  await hasScheme(site, "dark");
  await assertAccessible(site);
  for (const opener of ["lessons", "share", "export", "settings"]) {
    await site.click(opener);
    await page.locator("#overlay[inert]").waitFor({ state: "attached" });
    await assertAccessible(site);
    await page.keyboard.press("Escape");
    await page.locator("#overlay:not([inert])").waitFor({ state: "attached" });
  }

  await page.emulateMedia({ contrast: "more" });
  await hasScheme(site, "light");
  await site.pausedOn(TRANSPOSING, 2, 1);
  await assertAccessible(site);
  const cells = page.getByRole("table", { name: /^y: shape \(3, 2\)/ }).getByRole("cell");
  assert.deepEqual(await cells.allTextContents(), ["0", "3", "1", "4", "2", "5"]);
  await page.getByRole("button", { name: "Next beat" }).evaluate((button) => button.click());
  await site.frame((frame) => frame.place.step === 3 && frame.place.at > 0 && !frame.wantsFrame);
});

test("presenting fills the screen, enlarges the text and obeys a clicker", async (t) => {
  const site = await visit(t, { ...STILL, viewport: { width: 1024, height: 768 } });
  const { page } = site;
  await site.pausedOn(TRANSPOSING, 2, 1);
  await page.getByRole("button", { name: "Present" }).click();
  await page.waitForFunction(() => document.fullscreenElement);
  await site.frame((frame) => frame.codeSize >= 18);

  await page.click(".cm-content");
  await page.keyboard.press("PageDown");
  await site.frame(({ place }) => place.step === 3);
  await page.keyboard.press("PageUp");
  await site.frame(({ place }) => place.step === 2);
  await site.click("code");
  await site.frame((frame) => !frame.editor && frame.targets.stage[2] > 900);
  await page.evaluate(() => (location.hash = "#lesson=packing"));
  const { title } = await site.frame((frame) => frame.title !== "Your code");
  await page.keyboard.press("n");
  await site.frame((frame, before) => frame.title !== before, title);
  await page.keyboard.press("?");
  await site.box("close");
  await assertAccessible(site);
  await page.keyboard.press("Escape");
  assert.equal((await site.frame((frame) => !frame.targets.close)).mode, "presenting");
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => !document.fullscreenElement && window.lastFrame.unit === 1);
});

test("on a phone the lesson comes first, targets suit a finger, and a swipe scrolls", async (t) => {
  const site = await visit(t, { ...STILL, ...PHONE });
  const { targets, editor } = await site.rest();
  assert.equal(editor, null);
  for (const name of ["lessons", "more", "play", "next", "tab Try it"]) {
    assert.ok(Math.min(targets[name][2], targets[name][3]) >= 39.5, name);
  }
  await assertAccessible(site);

  await site.page.touchscreen.tap(...(await site.place("more")));
  await site.page.touchscreen.tap(...(await site.place("keys")));
  const lastRow = site.page.getByText("Show these keys");
  await site.box("close");
  await site.page.setViewportSize({ width: 390, height: 500 });
  await site.frame((frame) => frame.targets["content scroller"] && !frame.wantsFrame);
  assert.ok((await lastRow.boundingBox()).width <= 1);
  const devtools = await site.page.context().newCDPSession(site.page);
  for (const [type, y] of [["touchStart", 480], ["touchMove", 440], ["touchMove", 10], ["touchEnd"]]) {
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 200, y }] : [] });
    await site.rest();
  }
  await site.page.locator("#dialog .mirror:not([style*='width: 1px'])", { hasText: "Show these keys" }).waitFor();
});

test("embedded, it shows only the picture and what plays it", async (t) => {
  const site = await visit(t, { ...STILL, hash: "#lesson=packing&embed=1", viewport: { width: 600, height: 400 } });
  const { targets, editor } = await site.frame((frame) => frame.mode === "embedded" && !frame.wantsFrame);
  assert.deepEqual([editor, targets.lessons], [null, undefined]);
  assert.ok(targets.play && targets["open in stridescope"]);
  await assertAccessible(site);
});
