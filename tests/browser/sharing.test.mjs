import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { inflateRawSync } from "node:zlib";

import { root, TRANSPOSING, useSite } from "./site.mjs";

const visit = useSite();
const PROGRAM = `${TRANSPOSING}# </script><b>转置</b> & "more"\n`;

async function copiedFromDialog(site) {
  // All of a browser's windows share one clipboard, and the page writes to it a moment after the click.
  await site.page.evaluate(() => navigator.clipboard.writeText("nothing yet"));
  await site.click("copy link");
  await site.rest();
  for (let tries = 0; ; tries++) {
    const copied = await site.page.evaluate(() => navigator.clipboard.readText());
    if (copied !== "nothing yet" || tries === 200) return copied;
    await site.page.waitForTimeout(50);
  }
}

test("a link brings its reader to the same code and moment in the reader's own language, and keeps the draft", async (t) => {
  const sender = await visit(t, { hash: "#lang=ru", viewport: { width: 1400, height: 760 } });
  const sent = await sender.pausedOn(PROGRAM, 2, 0.25);
  await sender.click("share");
  const { hash } = new URL(await copiedFromDialog(sender));
  const code = new URLSearchParams(hash.slice(1)).get("code");
  assert.equal(inflateRawSync(Buffer.from(code, "base64url")).toString(), PROGRAM);

  const reader = await visit(t);
  await reader.pasteOverCode("mine = 1");
  await reader.page.goto("about:blank");
  await reader.page.goto(sender.page.url().split("#")[0] + hash);
  const received = await reader.frame((frame) => !frame.wantsFrame && frame.place.op === "t");
  assert.deepEqual([received.place, received.title], [sent.place, "Shared code"]);
  assert.match(sent.caption, /[а-я]/);
  assert.doesNotMatch(received.caption, /[а-я]/);
  await reader.shows(".cm-line", "</script><b>转置</b>");
  assert.deepEqual(await reader.drafts(), ["mine = 1"]);

  await reader.page.evaluate((cut) => (location.hash = cut), hash.slice(0, 40));
  await reader.shows("#caption", "This link is damaged or cut off.");
  assert.equal(await reader.code(), PROGRAM);
});

test("the HTML for a blog shows the picture alone, and stores nothing", async (t) => {
  const site = await visit(t, { hash: "#lesson=transpose&step=1" });
  await site.click("share");
  await site.click("share as 1");
  const html = await copiedFromDialog(site);
  assert.match(html, /^<iframe src="[^"]*#lesson=transpose&amp;step=1&amp;embed=1"/);

  const blog = new URL("blog.html", site.page.url()).href;
  await site.page.route(blog, (route) => route.fulfill({ contentType: "text/html", body: html }));
  await site.page.goto(blog);
  const [embedded] = site.page.mainFrame().childFrames();
  const stored = () => site.page.evaluate(() => JSON.stringify(localStorage));
  const before = await stored();
  await embedded.evaluate(() => window.stridescope.ready);
  const frame = await embedded.evaluate(() => window.lastFrame);
  assert.deepEqual([frame.editor, frame.place.step, frame.targets.share], [null, 1, undefined]);
  await embedded.evaluate((source) => window.stridescope.run(source), PROGRAM);
  assert.equal(await stored(), before);

  const [x, y, width, height] = await embedded.evaluate(() => window.lastFrame.targets["open in stridescope"]);
  const opening = site.page.context().waitForEvent("page");
  await embedded.click("body", { position: { x: x + width / 2, y: y + height / 2 }, force: true });
  assert.match((await opening).url(), /#v=1&code=(?!.*embed)/);
});

test("a link opens on the beat at which it was shared, and a teacher's lesson on its prose", async (t) => {
  const manual = await readFile(path.join(root, "docs/lessons.md"), "utf8");
  const sender = await visit(t, { reducedMotion: "reduce", viewport: { width: 1400, height: 760 } });
  await sender.pausedOn(`${manual.match(/```python\n(.*?)```/s)[1]}\n# %%\npart.contiguous()`, 3, 0);
  await sender.page.keyboard.press("PageDown");
  const sent = await sender.frame((frame) => frame.place.at > 0 && !frame.wantsFrame);
  assert.ok(sent.place.at < 1);
  await sender.click("share");
  const { hash } = new URL(await copiedFromDialog(sender));

  const reader = await visit(t, { hash, viewport: { width: 390, height: 720 } });
  const received = await reader.rest();
  assert.deepEqual([received.place, received.caption, received.editor], [sent.place, sent.caption, null]);
  await reader.page.getByRole("button", { name: "Lesson", exact: true, pressed: true }).waitFor();
});

test("when the clipboard refuses, Share says so and offers a file", async (t) => {
  const refuse = () => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
    document.execCommand = () => false;
  };
  const site = await visit(t, { hash: "#lesson=transpose&step=1", prepare: (page) => page.addInitScript(refuse) });
  await site.click("share");
  await site.click("copy link");
  await site.shows("#announcement", "Nothing was copied");
  await site.rest();
  const downloading = site.page.waitForEvent("download");
  await site.click("copy link");
  assert.match(await readFile(await (await downloading).path(), "utf8"), /#lesson=transpose&step=1\n$/);
});
