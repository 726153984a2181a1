import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";

import { root, useSite } from "./site.mjs";

const visit = useSite();

const says = (site, text) => site.page.getByText(text).first().waitFor({ state: "attached" });

test("a lesson is chosen in the gallery, its question follows the controls, and a teacher's file is kept", async (t) => {
  const site = await visit(t);
  await site.click("lessons");
  await site.frame((frame) => frame.targets["lesson packing"]?.[3] > 0);
  await site.click("lesson padding");
  await site.frame((frame) => frame.title === "Padding ragged sequences");

  // Nine columns for each of four rows, less their 13 words.
  await site.click("question 1");
  await site.click("choice 1");
  await says(site, "The answer is 23.");
  await site.click("lengths[0] up");
  await site.frame((frame) => !frame.targets.answer);
  await site.click("reveal");
  await says(site, "The answer is 22.");
  await site.click("next lesson");
  await site.frame((frame) => frame.title === "Packing a padded batch");

  const manual = await readFile(path.join(root, "docs/lessons.md"), "utf8");
  await site.pasteOverCode(manual.match(/```python\n(.*?)```/s)[1]);
  await site.frame((frame) => frame.title === "Every second column" && frame.place.op === "getitem");
  await site.page.locator(".cm-line", { hasText: "markdown" }).first().waitFor({ state: "detached" });
  await site.page.reload();
  await site.click("question 1");
  await says(site, "What are the strides of part[:, ::2]?");
  await site.click("reveal");
  await says(site, "The answer is (6, 4).");
  assert.match(await site.code(), /^import torch\n/);
});
