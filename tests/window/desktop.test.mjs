import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Desktop, program, scratchFolder, until } from "./desktop.mjs";

// Places in a window of 1440 by 860.
const STAGE = [440, 60, 990, 570];
const OUTPUT = [0, 740, 410, 120];
const EDITOR = [200, 420];
const MENU = [400, 26];
const OPEN = [970, 26];
const DANGER_WASH = "fbe0da";
const ACCENT = "2156d6";
const DARK_PAPER = "12151e";
const TRANSPOSING = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t()\n";

const differs = (desktop, box, before) => until(() => !desktop.pixels(box).equals(before));
const returnsTo = (desktop, box, before) => until(() => desktop.pixels(box).equals(before));

test("it opens playing the packing example, obeys the keys and rests when paused", async (t) => {
  const desktop = await Desktop.start(t, scratchFolder(t));
  assert.match(desktop.title(), /^Packing a padded batch/);
  await differs(desktop, STAGE, desktop.pixels(STAGE));

  desktop.press("End");
  await desktop.rest();
  const [end, printed] = [desktop.pixels(STAGE), desktop.pixels(OUTPUT)];
  desktop.press("Left");
  await differs(desktop, STAGE, end);
  await differs(desktop, OUTPUT, printed);
  desktop.press("Right");
  await returnsTo(desktop, STAGE, end);

  desktop.press("shift+Right");
  await differs(desktop, STAGE, end);
  desktop.press("Escape");
  await returnsTo(desktop, STAGE, end);
  desktop.click(900, 300, 4);
  await differs(desktop, STAGE, end);
  desktop.move(900, 4);
  desktop.press("0");
  // The glide's many font sizes repack the atlas, and a letter's edge rounds differently with its place there.
  await until(() => desktop.pixels(STAGE).every((level, place) => Math.abs(level - end[place]) < 3));

  desktop.press("Home");
  await desktop.rest();
  const start = desktop.pixels(STAGE);
  desktop.press("space");
  await differs(desktop, STAGE, start);
});

test("the editor types, copies, pastes and undoes, and the draft survives a restart", async (t) => {
  const folder = scratchFolder(t);
  const desktop = await Desktop.start(t, folder, "--step", "0");
  const holds = (source) => until(() => desktop.drafts()[0] === source);
  desktop.click(...EDITOR);
  await desktop.rest();
  desktop.press("ctrl+a");
  desktop.type("if 1:");
  desktop.press("Return");
  desktop.type("x = 12");
  desktop.press("BackSpace");
  await holds("if 1:\n    x = 1");
  desktop.press("shift+Home", "ctrl+c", "End", "Return", "shift+Tab", "ctrl+v");
  await holds("if 1:\n    x = 1\n    x = 1");
  desktop.press("ctrl+z");
  await holds("if 1:\n    x = 1\n");
  await desktop.stop();

  const again = await Desktop.start(t, folder);
  assert.match(again.title(), /^Your code/);
  again.click(...MENU);
  await again.rest();
  again.click(400, 220); // The first lesson.
  await until(() => !again.title().startsWith("Your code"));
  assert.equal(again.drafts()[0], "if 1:\n    x = 1\n");
});

test("it opens a file, marks a refused call, and stacks when narrow", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(path.join(folder, "a.py"), `${TRANSPOSING}y.view(6)\n`);
  const desktop = await Desktop.start(t, folder, "a.py", "--step", "2");
  await until(() => desktop.has([420, 745, 1000, 50], DANGER_WASH));
  desktop.resize(390, 844);
  await until(() => desktop.has([0, 560, 130, 40], ACCENT));
});

test("Open lists folders and programs", async (t) => {
  const folder = scratchFolder(t);
  mkdirSync(path.join(folder, "inner"));
  writeFileSync(path.join(folder, "inner/b.py"), TRANSPOSING);
  const desktop = await Desktop.start(t, folder, "--step", "0");
  const firstEntry = [1200, 133];
  for (const place of [OPEN, firstEntry, firstEntry]) {
    desktop.click(...place);
    await desktop.rest();
  }
  await until(() => desktop.drafts()[0] === TRANSPOSING);
});

test("the keyboard alone chooses a theme, which is kept, and presents", async (t) => {
  const folder = scratchFolder(t);
  const desktop = await Desktop.start(t, folder, "--step", "0");
  // Settings is the seventh stop of the top bar, and Dark the third item of its menu.
  for (const keys of [Array(7).fill("Tab"), ["Return"], ["Down", "Down", "Return"]]) {
    desktop.press(...keys);
    await desktop.rest();
  }
  await until(() => desktop.has(STAGE, DARK_PAPER));

  const size = desktop.size();
  desktop.press("p");
  await until(() => desktop.size() === desktop.screenSize());
  desktop.press("Escape");
  await until(() => desktop.size() === size);
  await desktop.stop();

  const again = await Desktop.start(t, folder, "--step", "0");
  await until(() => again.has(STAGE, DARK_PAPER));
});

test("without a display it says so", () => {
  const { status, stderr } = spawnSync(program, [], { env: {}, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /no display/);
});
