// The time between the first picture and the arrival of the engine.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { assertWorks, firstPicture, newPage, startHost, until } from "./host.mjs";
import { launchChromium } from "./site.mjs";

const isEngine = (name) => name.startsWith("engine-");

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser?.close());

/** Gives the function that lets it through. */
function holdEngine(host) {
  let release;
  const released = new Promise((resolve) => (release = () => resolve(true)));
  host.admit = (name) => !isEngine(name) || released;
  return release;
}

test("800 KB draw any lesson, and the lessons and typing need no engine yet", async (t) => {
  const host = await startHost(t);
  const release = holdEngine(host);
  const admitsViewer = host.admit;
  host.admit = (name) => !name.startsWith("editor-") && admitsViewer(name);
  const page = await newPage(t, browser, { serviceWorkers: "block" });
  const weigh = (name) => gzipSync(host.files.get(name)).length;
  const heaviest = [...host.files.keys()].filter((name) => name.endsWith(".strides")).sort((a, b) => weigh(b) - weigh(a))[0];
  await page.goto(`${host.address}#lesson=${heaviest.match(/^(.*?)(\.\w\w)?-\w{10}\./)[1]}`);
  await until(page, () => window.lastFrame?.place.at > 0);
  const weight = host.sent.reduce((total, name) => total + weigh(name), 0);
  t.diagnostic(`bytes: ${weight}`);
  assert.ok(weight <= 800_000, `${weight} bytes`);

  host.admit = admitsViewer;
  await page.evaluate(() => (location.hash = "lesson=transpose"));
  await until(page, () => window.lastFrame.place.op === "t");
  await page.keyboard.press("Space");
  await page.click(".cm-content");
  await page.keyboard.press("Control+A");
  await page.keyboard.type("print(6 * 7)");
  release();
  await page.locator("#output", { hasText: "42" }).waitFor();
  assert.equal(await page.locator(".cm-content").innerText(), "print(6 * 7)");
  await assertWorks(page);
});

test("a slow load says that it is loading, until the picture is there", async (t) => {
  const host = await startHost(t);
  let release;
  const released = new Promise((resolve) => (release = () => resolve(true)));
  host.admit = (name) => name === "index.html" || released;
  const page = await newPage(t, browser, { serviceWorkers: "block" });
  await page.goto(host.address, { waitUntil: "commit" });
  await page.locator("#notice", { hasText: "Loading" }).waitFor();
  release();
  await page.locator(".cm-lit").first().waitFor();
  assert.deepEqual([await page.isVisible("canvas"), await page.isVisible("#notice")], [true, false]);
});

test("while the engine cannot be had the page says so, and loses no code, not even to a reload", async (t) => {
  const host = await startHost(t);
  holdEngine(host);
  const page = await newPage(t, browser, { serviceWorkers: "block" });
  await page.goto(host.address);
  await firstPicture(page);
  await page.locator(".cm-content").fill("import math\nprint(math.comb(5, 2))");

  host.admit = (name) => !isEngine(name);
  await page.reload();
  await page.locator("#announcement", { hasText: "has not loaded yet" }).waitFor({ state: "attached" });
  host.admit = () => true;
  await firstPicture(page);
  assert.equal((await page.locator("#output").innerText()).trim(), "10");
  await until(page, () => !window.lastFrame.announcement.includes("has not loaded yet"));
});
