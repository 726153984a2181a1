import assert from "node:assert/strict";
import { test } from "node:test";

import { TRANSPOSING, useSite } from "./site.mjs";

const visit = useSite();

test("one click applies a fix, and undo takes it back", async (t) => {
  const site = await visit(t);
  const broken = `${TRANSPOSING}print(y.view(6))`;
  await site.pasteOverCode(broken);
  await site.shows(".cm-error-line", "print(y.view(6))");
  await site.click("fix 0");
  await site.shows(".cm-line", "print(y.reshape(6))");
  await site.page.locator(".cm-error-line").waitFor({ state: "detached" });

  await site.page.keyboard.press("Control+Z");
  await site.shows(".cm-error-line", "print(y.view(6))");
  assert.equal(await site.code(), broken);
});

test("a switch compares a recurrent layer with the same layer on the padded batch", async (t) => {
  const site = await visit(t);
  const source = [
    "import torch",
    "from torch.nn.utils.rnn import pack_padded_sequence",
    "packed = pack_padded_sequence(torch.ones(4, 3, 2), [4, 2, 1])",
    "out, h_n = torch.nn.GRU(2, 3)(packed)",
  ];
  await site.pausedOn(source.join("\n"), 2);
  await site.click("compare");
  await site.shows("[aria-live]", "the padding changes the final states of sequences 1 and 2");
});

test("a pasted error message becomes a program that raises it", async (t) => {
  const site = await visit(t);
  await site.pasteOverCode("RuntimeError: mat1 and mat2 shapes cannot be multiplied (4x5 and 6x7)");
  await site.shows(".cm-error-line", "y = layer(x)");
  await site.shows(".cm-content", "nn.Linear(6, 7)");
});
