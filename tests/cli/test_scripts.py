"""What real scripts hold besides tensors: plots, progress bars, trackers, options and files of their own."""

import json
import unittest

from test_command_line import stridescope
from test_file_commands import InFolder

IMPORTS = "import matplotlib.pyplot as plt, numpy as np, torch, wandb\n"


def run(source):
    return stridescope("run", "-", source=(IMPORTS + source).encode())


class Skipped(unittest.TestCase):
    def test_a_script_runs_past_them_with_one_note(self):
        status, out, err = run("""
import logging, seaborn as sns
from matplotlib import ticker
from matplotlib.pyplot import *
from torch.utils.tensorboard import SummaryWriter
from tqdm.auto import tqdm, trange
plt.rcParams["font.size"] = 9
writer = SummaryWriter()
with wandb.init(project="p") as tracked, tqdm(total=2) as bar:
    for step in trange(2, desc="steps"):
        writer.add_scalar("loss", torch.ones(()), step)
        tracked.log({"step": step})
        logging.warning("step %d", step)
        bar.update()
        bar.set_postfix(step=step)
tqdm.write(f"{bar.n} of {len(bar)}")
figure, ((a, b), (c, d)) = plt.subplots(2, 2, figsize=(4, 4))
(line,) = a.plot(torch.arange(3))
a.xaxis.set_major_formatter(ticker.FuncFormatter(lambda value, place: value))
_, axes = plt.subplots(2, 3)
print(axes.shape, len(axes.flatten()), [at for at, _ in zip(range(9), axes.flat)][-1], plt.show())
sns.heatmap(np.eye(2), ax=axes[0, 1])
""")
        self.assertEqual((status, out), (0, "2 of 2\n(2, 3) 6 5 None\n"), err)
        self.assertEqual(len(err.splitlines()), 1)
        self.assertIn("are skipped", err)

    def test_what_they_give_back_is_unknown(self):
        source = "import datetime\nlow, high = plt.xlim()\nprint(low, f'{high - 1:.2f}', datetime.datetime.now().year)"
        self.assertEqual(run(source)[:2], (0, "? ? ?\n"))

    def test_a_time_is_unknown_except_that_it_passes(self):
        status, out, err = run("""
import datetime, math, time
start = time.time()
time.sleep(2)
spent = time.perf_counter() - start
print(spent, f"{spent:.2f}s", "%dm %.1fs" % divmod(spent, 60), math.floor(spent / 60), int(spent), 9 / spent)
print(round(spent, 1), "%.3f" % spent, sum([spent, spent]), datetime.timedelta(seconds=int(spent)), math.floor(spent))
print(spent >= 0, spent > 1.5, spent < 0, time.time() > start, spent > 3)
if spent > 3: pass
""")
        self.assertEqual((status, out), (3, "? ?s ?m ?s ? ? ?\n? ? ? ? ?\nTrue True False True ?\n"), err)
        self.assertIn("depending on a time", err)

    def test_nothing_may_depend_on_it(self):
        uses = ["if lr > 0: pass", "torch.zeros(lr)", "torch.ones(1) * lr", "lr * torch.ones(1)", "range(lr)", "[*lr]"]
        for use in [*uses, "np.array(lr)", "float(lr)", "[1][lr]", "wandb.op(lambda: 1)()", "torch.tensor([lr])"]:
            status, _, err = run(f"lr = wandb.config.lr\ntry:\n    {use}\nexcept Exception: pass")
            self.assertEqual(status, 3, use)
            self.assertIn("unknown", err.splitlines()[-1].lower(), use)

    def test_a_plot_still_refuses_the_tensors_that_it_really_refuses(self):
        self.assertIn("TypeError: Invalid shape (3, 8, 8) for image data", run("plt.imshow(torch.ones(3, 8, 8))")[2])
        self.assertIn("Can't call numpy() on Tensor", run("plt.plot(torch.ones(3, requires_grad=True))")[2])
        self.assertEqual(run("plt.imshow(torch.ones(3, 8, 8).permute(1, 2, 0))")[0], 0)

    def test_a_required_option_is_asked_for(self):
        status, _, err = run("import argparse\np = argparse.ArgumentParser()\np.add_argument('data')\np.parse_args()")
        self.assertEqual(status, 3)
        self.assertIn("give data in a list", err)


class FilesBeside(InFolder):
    def setUp(self):
        super().setUp()
        (self.folder / "nets").mkdir()
        (self.folder / "nets/parts.py").write_text("def halves(x):\n    pairs = x.view(2, -1)\n    return pairs.t()\n")
        (self.folder / "nets/whole.py").write_text("from .parts import halves\n__all__ = ['halves']\nhidden = 1\n")
        (self.folder / "model.py").write_text("from nets.whole import *\nprint(__name__, 'hidden' in globals())\n")

    def run_beside(self, command, source):
        (self.folder / "main.py").write_text("import torch, model, absent\nimport model\n" + source)
        return stridescope(command, self.folder / "main.py")

    def test_a_module_is_found_beside_the_program_and_runs_once(self):
        status, out, _ = self.run_beside(
            "run", "print(model.halves(torch.arange(4)).tolist(), model.__file__, __file__)"
        )
        self.assertEqual(
            (status, out), (0, f"model False\n[[0, 2], [1, 3]] {self.folder}/model.py {self.folder}/main.py\n")
        )

    def test_its_calls_are_steps_at_their_own_lines_and_at_the_one_that_led_there(self):
        steps = json.loads(self.run_beside("trace", "ids = torch.arange(4)\nout = model.halves(ids)")[1])["steps"]
        self.assertEqual([(step["op"], step["line"]) for step in steps], [("arange", 3), ("view", 4), ("t", 4)])
        self.assertEqual([steps[1][side][0]["name"] for side in ("inputs", "outputs")], ["x", "pairs"])
        self.assertNotIn("imported", steps[0])
        self.assertEqual(steps[1]["imported"], {"file": "nets/parts.py", "line": 2, "code": "pairs = x.view(2, -1)"})
        self.assertEqual(steps[2]["imported"]["line"], 3)

    def test_a_picture_of_its_step_quotes_its_line(self):
        self.run_beside("run", "ids = torch.arange(4)\nout = model.halves(ids)")
        for step, is_quoted in (("0", False), ("1", True)):
            stridescope("render", self.folder / "main.py", "-o", self.folder / "a.svg", "--step", step)
            picture = (self.folder / "a.svg").read_text()
            self.assertEqual([">nets/parts.py:2<" in picture, ">pairs = x.view(2, -1)<" in picture], [is_quoted] * 2)

    def test_an_error_in_it_names_its_line(self):
        status, _, err = self.run_beside("run", "model.halves(torch.arange(3))")
        self.assertEqual(status, 1)
        self.assertIn("stopped in nets/parts.py, on line 2: x.view(2, -1)", err)
