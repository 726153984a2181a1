// A smoke test in the system's own Firefox, driven through WebDriver BiDi.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertWorks, keepLastFrame, siteFolder, startHost } from "./host.mjs";
import { onPath, root } from "./site.mjs";

// Playwright drives only a Firefox of its own making, or one newer than Debian's.
const puppeteer = createRequire(path.join(root, "web/package.json"))("puppeteer-core");

const PREFERENCES = {
  "webgl.force-enabled": true,
  "security.fileuri.strict_origin_policy": true, // As users have it; Puppeteer turns it off.
  // With no names and no proxy, Firefox reaches nothing but the test's host.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "dom.push.connection.enabled": false,
};

let screen, browser;
before(async () => {
  // Firefox has WebGL only on a display, even when it is headless.
  screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(screen.stdout, "data");
  browser = await puppeteer.launch({
    browser: "firefox",
    timeout: 120_000,
    executablePath: onPath("firefox-esr", "firefox"),
    extraPrefsFirefox: PREFERENCES,
    env: { ...process.env, DISPLAY: `:${Number(number)}` },
  });
});
after(async () => {
  await browser?.close();
  screen?.kill();
});

function countColors() {
  const pen = new OffscreenCanvas(200, 140).getContext("2d");
  pen.drawImage(document.querySelector("canvas"), 0, 0, 200, 140);
  return new Set(new Uint32Array(pen.getImageData(0, 0, 200, 140).data.buffer)).size;
}

test("Firefox draws a lesson, runs a program and seeks: in the site, offline and in the single file", async (t) => {
  const host = await startHost(t);
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  await page.evaluateOnNewDocument(keepLastFrame);
  const tryOut = async (address) => {
    await page.goto(address);
    await page.evaluate(() => window.stridescope.ready);
    assert.ok((await page.evaluate(countColors)) > 50);
    await assertWorks(page);
  };
  await tryOut(host.address);
  await page.evaluate(async () => void (await navigator.serviceWorker.ready));
  host.admit = () => false;
  await tryOut(`${host.address}index.html#lesson=transpose`);
  await tryOut(pathToFileURL(path.join(siteFolder, "stridescope.html")).href);
  assert.deepEqual(faults, []);
});
