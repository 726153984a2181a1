import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Desktop, program, scratchFolder, until } from "./desktop.mjs";

const DANGER_WASH = "fbe0da";
const ACCENT = "2156d6";
const DARK_PAPER = "12151e";
const TRANSPOSING = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t()\n";

const differs = (desktop, box, before) => until(() => !desktop.pixels(box).equals(before));
const returnsTo = (desktop, box, before) => until(() => desktop.pixels(box).equals(before));

test("it opens playing the packing example, obeys the keys and rests when paused", async (t) => {
  const desktop = await Desktop.start(t, scratchFolder());
  assert.match(desktop.title(), /^Packing a padded batch/);
  const [stage, output] = [await desktop.box("stage"), await desktop.box("output field")];
  await differs(desktop, stage, desktop.pixels(stage));

  desktop.press("End");
  await desktop.rest();
  const [end, printed] = [desktop.pixels(stage), desktop.pixels(output)];
  desktop.press("Left");
  await differs(desktop, stage, end);
  await differs(desktop, output, printed);
  desktop.press("Right");
  await returnsTo(desktop, stage, end);

  desktop.press("shift+Right");
  await differs(desktop, stage, end);
  desktop.press("Escape");
  await returnsTo(desktop, stage, end);
  await desktop.click("stage", 4);
  await differs(desktop, stage, end);
  desktop.move(900, 4);
  desktop.press("0");
  // The glide's many font sizes repack the atlas, and a letter's edge rounds differently with its place there.
  await until(() => desktop.pixels(stage).every((level, place) => Math.abs(level - end[place]) < 3));

  desktop.press("Home");
  await desktop.rest();
  const start = desktop.pixels(stage);
  desktop.press("space");
  await differs(desktop, stage, start);
});

test("the editor types, copies, pastes and undoes, and the draft survives a restart", async (t) => {
  const folder = scratchFolder();
  const desktop = await Desktop.start(t, folder, "--step", "0");
  const holds = (source) => until(() => desktop.drafts()[0] === source);
  await desktop.click("editor");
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
  await again.click("programs");
  await again.click("programs: Transposing swaps the strides");
  await until(() => !again.title().startsWith("Your code"));
  assert.equal(again.drafts()[0], "if 1:\n    x = 1\n");
});

test("it opens a file, marks a refused call, and stacks when narrow", async (t) => {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "a.py"), `${TRANSPOSING}y.view(6)\n`);
  const desktop = await Desktop.start(t, folder, "a.py", "--step", "2");
  const failed = await desktop.box("step 3");
  await until(() => desktop.has(failed, DANGER_WASH));
  desktop.resize(390, 844);
  const { targets } = await desktop.frame((frame) => frame.targets["tab Code"]);
  assert.ok(targets["tab Code"][1] > targets.stage[1] + targets.stage[3]);
  await until(async () => desktop.has(await desktop.box("play"), ACCENT));
});

test("a pasted error message becomes a program that raises it", async (t) => {
  const desktop = await Desktop.start(t, scratchFolder(), "--step", "0");
  await desktop.click("editor");
  await desktop.rest();
  desktop.press("ctrl+a");
  desktop.type("RuntimeError: mat1 and mat2 shapes cannot be multiplied (4x5 and 6x7)");
  desktop.press("ctrl+a", "ctrl+x", "ctrl+v");
  await until(() => desktop.drafts()[0]?.includes("nn.Linear(6, 7)"));
});

test("Open lists folders and programs", async (t) => {
  const folder = scratchFolder();
  mkdirSync(path.join(folder, "inner"));
  writeFileSync(path.join(folder, "inner/b.py"), TRANSPOSING);
  const desktop = await Desktop.start(t, folder, "--step", "0");
  for (const target of ["open", "files: inner/", "files: b.py"]) await desktop.click(target);
  await until(() => desktop.drafts()[0] === TRANSPOSING);
});

test("the keyboard alone chooses a theme, which is kept, and presents", async (t) => {
  const folder = scratchFolder();
  const desktop = await Desktop.start(t, folder, "--step", "0");
  const moveTo = async (target, key) => {
    for (let { focus } = await desktop.frame(); focus !== target; ) {
      const before = focus;
      desktop.press(key);
      ({ focus } = await desktop.frame((frame) => frame.focus !== before));
    }
    desktop.press("Return");
    await desktop.frame((frame) => frame.focus !== target);
  };
  await moveTo("settings", "Tab");
  await moveTo("theme-dark", "Down");
  const stage = await desktop.box("stage");
  await until(() => desktop.has(stage, DARK_PAPER));

  const size = desktop.size();
  desktop.press("p");
  await until(() => desktop.size() === desktop.screenSize());
  desktop.press("Escape");
  await until(() => desktop.size() === size);
  await desktop.stop();

  const again = await Desktop.start(t, folder, "--step", "0");
  await until(() => again.has(stage, DARK_PAPER));
});

test("without a display it says so", () => {
  const { status, stderr } = spawnSync(program, [], { env: {}, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /no display/);
});

test("the Paste button of an empty program reads the clipboard", async (t) => {
  const desktop = await Desktop.start(t, scratchFolder(), "--step", "0");
  await desktop.click("editor");
  await desktop.rest();
  desktop.press("ctrl+a");
  desktop.type("torch.eye(2)");
  await desktop.frame(({ place }) => place.op === "eye");
  desktop.press("ctrl+a", "ctrl+x");
  await desktop.frame(({ place }) => place.op !== "eye");
  await desktop.click("start paste");
  await desktop.frame(({ place }) => place.op === "eye");
});
