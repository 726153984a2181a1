import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Desktop, scratchFolder, until } from "./desktop.mjs";

// Places in a window of 1440 by 860.
const EXPORT = [1118, 26];
const THIS_STEP = [770, 473];
const WHOLE_RUN = [910, 473];
const SMALL = [790, 565];
const SAVE = [925, 616];

test("Export saves a frame and a step, and closing it cancels a whole run", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(path.join(folder, "a.py"), `import torch\nx = torch.arange(6).view(2, 3)\n${"x = x.t()\n".repeat(25)}`);
  const desktop = await Desktop.start(t, folder, "a.py", "--step", "0");
  const pictures = () => readdirSync(folder).filter((name) => /\.(png|gif)$/.test(name));
  const framesOf = (name) => execFileSync("identify", ["-format", "%m %Wx%H,", path.join(folder, name)], { encoding: "utf8" });
  const clickInTurn = async (...places) => {
    for (const place of places) {
      await desktop.rest();
      desktop.click(...place);
    }
  };

  await clickInTurn(EXPORT, SMALL, SAVE);
  await until(() => pictures().length === 1);
  assert.equal(framesOf("stridescope-arange.png"), "PNG 900x600,");

  await clickInTurn(THIS_STEP, SAVE);
  await until(() => pictures().length === 2);
  assert.match(framesOf("stridescope-arange.gif"), /^(GIF 900x600,){3,}$/);

  await clickInTurn(WHOLE_RUN, SAVE);
  await until(() => !desktop.has([880, 604, 20, 20], "2156d6")); // Save has become Cancel.
  desktop.press("Escape");
  await desktop.rest();
  assert.equal(pictures().length, 2);
});
