import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { useSite } from "./site.mjs";

const visit = useSite();

async function save(site, ...choices) {
  for (const choice of choices) {
    await site.click(choice);
    await site.rest();
  }
  const downloading = site.page.waitForEvent("download");
  await site.click("export save");
  const download = await downloading;
  await site.rest();
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** What the browser's own decoder makes of a file, down to its last frame. */
function decode(site, { bytes }, type) {
  return site.page.evaluate(
    async ([base64, mediaType]) => {
      const data = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const decoder = new ImageDecoder({ data, type: mediaType });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      const frames = decoder.tracks.selectedTrack.frameCount;
      const { image } = await decoder.decode({ frameIndex: frames - 1 });
      const size = [image.displayWidth, image.displayHeight];
      image.close();
      return { size, frames };
    },
    [bytes.toString("base64"), type],
  );
}

test("a frame downloads as PNG and SVG, a step as a GIF, and a whole run can be cancelled", async (t) => {
  const site = await visit(t, { viewport: { width: 1100, height: 540 } });
  const source = `import torch\n한 = torch.arange(6)\n${"한 = 한.t()\n".repeat(20)}`;
  const { steps } = await site.run(source);
  await site.seek(0, 1);
  await site.click("export");

  const png = await save(site, "export size 1");
  assert.equal(png.name, "stridescope-arange.png");
  assert.deepEqual(await decode(site, png, "image/png"), { size: [900, 600], frames: 1 });

  const svg = await save(site, "export format 1");
  assert.equal(svg.name, "stridescope-arange.svg");
  const titleOf = (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelector("title").textContent;
  assert.equal(await site.page.evaluate(titleOf, svg.bytes.toString()), steps[0].beats.at(-1));

  const gif = await save(site, "export extent 1");
  assert.equal(gif.name, "stridescope-arange.gif");
  const { size, frames } = await decode(site, gif, "image/gif");
  assert.deepEqual(size, [900, 600]);
  assert.ok(frames > 2);

  const late = [];
  site.page.on("download", (download) => late.push(download.suggestedFilename()));
  await site.click("export extent 2");
  await site.rest();
  await site.click("export save");
  const progress = site.page.locator("[role=progressbar]");
  await progress.waitFor({ state: "attached" });
  await site.click("export save");
  await site.rest();
  assert.equal(await progress.count(), 0);
  await site.shows("[aria-live]", "Cancelled");
  assert.deepEqual(late, []);
});
