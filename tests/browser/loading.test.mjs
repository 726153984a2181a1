// The time between the first picture and the arrival of the rest of the program.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { assertWorks, firstPicture, newPage, siteFiles, startHost, until } from "./host.mjs";
import { launchChromium } from "./site.mjs";

const isRest = (name) => name.startsWith("stridescope-rest");
const skip = ![...siteFiles().keys()].some(isRest) && "only an optimised build is split";

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser?.close());

/** Gives the function that lets it through. */
function holdRest(host) {
  let release;
  const released = new Promise((resolve) => (release = () => resolve(true)));
  host.admit = (name) => !isRest(name) || released;
  return release;
}

test("800 KB play the opening lesson, and keys and typing wait for the rest", { skip }, async (t) => {
  const host = await startHost(t);
  const release = holdRest(host);
  const page = await newPage(t, browser, { serviceWorkers: "block" });
  await page.goto(host.address);
  await firstPicture(page);
  await until(page, () => window.lastFrame.place.beat > 0);
  const weight = host.sent.reduce((total, name) => total + gzipSync(host.files.get(name)).length, 0);
  assert.ok(weight <= 800_000, `${weight} bytes`);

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

test("while the rest cannot be had the page says so, and loses no code, not even to a reload", { skip }, async (t) => {
  const host = await startHost(t);
  holdRest(host);
  const page = await newPage(t, browser, { serviceWorkers: "block" });
  await page.goto(host.address);
  await firstPicture(page);
  await page.locator(".cm-content").fill("import math\nprint(math.comb(5, 2))");

  host.admit = (name) => !isRest(name);
  await page.reload();
  await page.locator("#notice", { hasText: "has not loaded yet" }).waitFor();
  host.admit = () => true;
  await firstPicture(page);
  assert.equal((await page.locator("#output").innerText()).trim(), "10");
  assert.ok(await page.locator("#notice").isHidden());
});
