import assert from "node:assert/strict";
import test from "node:test";

import { useSite } from "./site.mjs";

const visit = useSite();

const program = (batchFirst) => `import torch
from torch.nn.utils import rnn
lengths = [1, 3, 2, 4]  #@param {max:4}
order = (0, 1, 2)  #@param {type:"axes", names:["batch", "time", "feature"]}
words = "_abcdefgh"  #@words x
x = torch.arange(32).view(4, 4, 2)
pack = rnn.pack_padded_sequence(x, lengths, ${batchFirst}, False)
y = x.permute(order)
`;
const [PACKING, PERMUTING] = [2, 3];

test("dragging with a mouse edits the code as it goes, keeps the picture, and is undone at once", async (t) => {
  const site = await visit(t);
  const { mouse, keyboard } = site.page;
  const pressOn = async (target) => {
    await mouse.move(...(await site.place(target)));
    await site.rest();
    await mouse.down();
    await site.rest();
  };
  const dragTo = async (place, code) => {
    await mouse.move(...place);
    await site.shows(".cm-line", code);
  };

  await site.pausedOn(program("True"), PACKING, 0.5);
  const [, y] = await site.place("row end 0");
  const [[two], [three]] = [await site.place("row end 2"), await site.place("row end 1")];
  await pressOn("row end 0");
  await dragTo([two, y], "lengths = [2, 3, 2, 4]");
  await dragTo([three, y], "lengths = [3, 3, 2, 4]");
  await mouse.up();
  const { step, at } = (await site.rest()).place;
  assert.deepEqual([step, at], [PACKING, 0.5]);
  await keyboard.press("Control+Z");
  await site.shows(".cm-line", "lengths = [1, 3, 2, 4]");

  await site.pausedOn(program("True"), PERMUTING, 1);
  const last = await site.place("axis 2");
  await pressOn("axis 0");
  await dragTo(last, "order = (1, 2, 0)");
  await mouse.up();
  await site.rest();
  const first = await site.place("order axis 1");
  await pressOn("order axis 2");
  await dragTo(first, "order = (2, 1, 0)");
  await mouse.up();

  await site.page.getByRole("slider", { name: "batch in order" }).focus();
  await keyboard.press("ArrowLeft");
  await site.shows(".cm-line", "order = (2, 0, 1)");
});

test("keys that are quicker than a frame go to the control that had the focus", async (t) => {
  const site = await visit(t);
  await site.pausedOn(program("True"), PERMUTING, 1);
  // A made-up Tab does not move the focus, so that is done for it.
  const tabAndPress = (strokes) => {
    const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    for (const [target, ...keys] of strokes) {
      press("Tab");
      document.querySelector(`[data-target="${target}"]`).focus();
      keys.forEach(press);
    }
  };
  await site.page.evaluate(tabAndPress, [
    ["lengths[0]", "ArrowRight", "ArrowRight"],
    ["lengths[1]", "ArrowLeft"],
  ]);
  await site.shows(".cm-line", "lengths = [3, 2, 2, 4]");
});

test("a finger drags a sequence's end down its column", async (t) => {
  const site = await visit(t, { viewport: { width: 390, height: 844 }, hasTouch: true });
  const screen = await site.page.context().newCDPSession(site.page);
  const touch = async (type, ...places) => {
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y]) => ({ x, y })) });
    await site.rest();
  };
  await site.pausedOn(program("False"), PACKING, 1);
  const [x, y] = await site.place("row end 0");
  const [, lower] = await site.place("row end 1");
  await touch("touchStart", [x, y]);
  await touch("touchMove", [x, lower]);
  await touch("touchEnd");
  await site.frame(({ targets }) => targets["row end 0"]?.[1] === targets["row end 1"]?.[1]);
  await site.shows(".cm-line", "lengths = [3, 3, 2, 4]");
});
