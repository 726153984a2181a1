"""What the recorder notes, and that the program cannot tell."""

import contextlib
import gc
import inspect
import io
import json
import struct
import subprocess
import sys
import threading
import unittest
import weakref
from pathlib import Path

import stridescope
import torch
from recorded import RecorderTest
from torch import nn
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.utils.rnn import pack_padded_sequence, pack_sequence, pad_packed_sequence
from torch.utils import _pytree as pytree
from torch.utils.checkpoint import checkpoint

HAS_COLUMNS = sys.version_info >= (3, 11)


class Mixer(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.GRU(4, 4, num_layers=2, dropout=0.5, batch_first=True)
        self.attention = nn.MultiheadAttention(4, 2, dropout=0.1, batch_first=True)
        self.norm = nn.BatchNorm1d(3)

    def forward(self, x):
        packed, _ = self.rnn(pack_padded_sequence(x, [3, 2], batch_first=True))
        y, _ = pad_packed_sequence(packed, batch_first=True)
        y = self.attention(y, y, y)[0]
        return self.norm(nn.functional.dropout(y + torch.randn_like(y)))


class Scriptable(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn, self.norm = nn.LSTM(2, 3), nn.BatchNorm1d(1)

    def forward(self, x):
        return self.norm(pad_packed_sequence(self.rnn(pack_padded_sequence(x, torch.tensor([4])))[0])[0])


def train():
    torch.manual_seed(1)
    model = Mixer()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(2):
        loss = (model(torch.rand(2, 3, 4)) ** 2).mean()
        loss.backward()
        optimizer.step()
    gradients = [each.grad for each in model.parameters()]
    return [loss, *gradients, *model.state_dict().values(), torch.get_rng_state()]


class ChangesNothing(RecorderTest):
    def test_results_gradients_and_random_state_are_the_same(self):
        plain = train()
        with stridescope.record() as run:
            recorded = train()
        for one, other in zip(plain, recorded):
            self.assertTrue(torch.equal(one, other))
        steps = self.trace(run)["steps"]
        wanted = ["rand", "pack_padded_sequence", "gru", "pad_packed_sequence", "multi_head_attention"]
        self.assertEqual([step["op"] for step in steps[:5]], wanted)
        self.assertEqual([step["kind"] for step in steps[1:4]], ["pack", "recur", "pack"])

    def test_inference_keeps_its_fused_paths(self):
        attention = nn.MultiheadAttention(8, 2, batch_first=True).eval()
        encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), 2).eval()
        x, padding = torch.rand(2, 5, 8), torch.arange(5) >= torch.tensor([[5], [3]])

        def infer():
            return attention(x, x, x)[0], encoder(x), encoder(x, src_key_padding_mask=padding)

        with torch.no_grad():
            plain = infer()
            with stridescope.record(values=False) as run:
                recorded = infer()
        for one, other in zip(plain, recorded):
            self.assertTrue(torch.equal(one, other))
        layer = ["multi_head_attention", "add", "layer_norm", "linear", "relu", "linear", "add", "layer_norm"]
        self.assertEqual(self.ops(run), ["multi_head_attention", *layer * 4, "masked_fill"])

    def test_an_encoder_with_hooks_keeps_its_path_as_one_step(self):
        encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), 2).eval()
        encoder.layers[1].register_forward_hook(lambda *_: None)
        x, padding = torch.rand(2, 5, 8), torch.arange(5) >= torch.tensor([[5], [3]])
        with torch.no_grad():
            plain = encoder(x, src_key_padding_mask=padding)
            with stridescope.record() as run:
                recorded = encoder(x, src_key_padding_mask=padding)
        self.assertTrue(torch.equal(plain, recorded))
        self.assertEqual(self.ops(run), ["TransformerEncoder"])
        self.assertNoted(self.trace(run), "so it is one step")

    def test_a_checkpointed_pass_gives_the_same_gradients(self):
        def gradient():
            torch.manual_seed(0)
            net = nn.Sequential(nn.Linear(3, 4), nn.Dropout(), nn.Linear(4, 2))
            checkpoint(net, torch.ones(2, 3), use_reentrant=False).sum().backward()
            return net[0].weight.grad

        plain = gradient()
        with stridescope.record() as run:
            self.assertTrue(torch.equal(gradient(), plain))
        self.assertEqual(self.ops(run)[-4:], ["sum", "linear", "dropout", "backward"])

    def test_no_tensor_is_kept_alive(self):
        def work():
            x = torch.ones(3)
            y = x + 1
            tensor, storage = weakref.ref(x), torch.multiprocessing.reductions.StorageWeakRef(x.untyped_storage())
            del x
            self.assertIsNone(tensor())
            self.assertTrue(storage.expired())
            with contextlib.suppress(RuntimeError):
                y.view(2)
            return weakref.ref(y)

        gc.disable()
        self.addCleanup(gc.enable)
        with stridescope.record():
            self.assertIsNone(work()())

    def test_pytorch_is_as_it_was_afterwards(self):
        def state():
            scripted = vars(torch._C.ScriptFunction)["__call__"]
            return (
                pack_sequence.__code__,
                inspect.signature(pack_sequence),
                nn.LSTM.forward.__code__,
                sys.stdout,
                scripted,
            )

        before = state()
        with contextlib.suppress(RuntimeError), stridescope.record():
            self.assertEqual(inspect.signature(pack_sequence), before[1])
            pack_sequence([torch.ones(1), torch.ones(2)])
        self.assertEqual(state(), before)
        self.assertEqual(torch._C._len_torch_function_stack(), 0)

    def test_other_threads_run_unrecorded(self):
        packed = []
        with stridescope.record() as run:
            thread = threading.Thread(target=lambda: packed.append(pack_sequence([torch.ones(2)])))
            thread.start()
            thread.join()
            torch.zeros(1)
        self.assertEqual((len(packed), self.ops(run)), (1, ["zeros"]))

    def test_a_compiled_function_runs_uncompiled(self):
        with stridescope.record() as run:
            y = torch.compile(lambda x: x.t().exp(), backend="eager")(torch.zeros(2, 3))
        self.assertEqual((y.tolist(), self.ops(run)), ([[1, 1]] * 3, ["zeros", "t", "exp"]))
        self.assertNoted(self.trace(run), "run uncompiled")

    def test_tracers_see_only_the_program(self):
        layer, x = nn.Sequential(nn.Linear(2, 3), nn.ReLU()), torch.ones(4, 2)

        def graphs():
            traced = torch.jit.trace(layer, x, check_trace=False).inlined_graph
            symbolic = make_fx(lambda each: each.t() * 2, tracing_mode="symbolic")(x)
            return [node.kind() for node in traced.nodes()], symbolic.code, torch.fx.symbolic_trace(layer).code

        plain = graphs()
        with stridescope.record() as run:
            self.assertEqual(graphs(), plain)
            x.t()
        self.assertEqual(self.ops(run)[-1], "t")

    def test_a_module_may_be_filed_under_any_key(self):
        outer, inner = nn.Sequential(), nn.ReLU()
        outer._modules[inner] = inner
        with stridescope.record() as run:
            outer(torch.ones(1))
        self.assertEqual(self.ops(run), ["ones", "relu"])

    def test_torchscript_and_vmap_work(self):
        with stridescope.record() as run:
            self.assertEqual(torch.jit.script(Scriptable())(torch.ones(4, 1, 2)).shape, (4, 1, 3))
            self.assertEqual(torch.vmap(torch.dot)(torch.ones(2, 3), torch.ones(2, 3)).tolist(), [3, 3])
        self.assertEqual(self.ops(run)[:2], ["ones", "scripted"])


class Notes(RecorderTest):
    def test_an_exception_is_the_last_step_and_is_raised(self):
        with self.assertRaisesRegex(RuntimeError, "view size is not compatible"), stridescope.record() as run:
            x = torch.arange(6).view(2, 3)
            x.t().view(-1)
        last = self.trace(run)["steps"][-1]
        self.assertEqual((last["op"], last["kind"], last["inputs"][0]["strides"]), ("view", "fail", [1, 3]))

    def test_a_check_that_a_layer_makes_in_python_is_a_failing_step(self):
        with self.assertRaises(RuntimeError), stridescope.record() as run:
            nn.LSTM(4, 3)(torch.ones(2, 1, 5))
        last = self.trace(run)["steps"][-1]
        self.assertEqual((last["op"], last["kind"], last["inputs"][0]["shape"]), ("lstm", "fail", [2, 1, 5]))

    def test_a_failed_load_lines_up_the_keys(self):
        model = nn.Sequential(nn.Linear(2, 3), nn.Linear(3, 1))
        with self.assertRaises(RuntimeError), stridescope.record() as run:
            saved = nn.ModuleDict({"0": nn.Linear(2, 4), "head": nn.Linear(3, 1, bias=False)}).state_dict()
            model.load_state_dict(saved)
        self.assertEqual([step["kind"] for step in self.trace(run)["steps"]], ["state", "fail"])
        listing = json.loads(self.members(run)["calls.json"])["calls"][-1]["listing"]
        self.assertEqual(
            {each["name"]: each["fate"] for each in listing["tensors"]},
            {
                **dict.fromkeys(["0.weight", "0.bias"], "other_shape"),
                **dict.fromkeys(["1.weight", "1.bias"], "missing"),
                "head.weight": "unexpected",
            },
        )
        self.assertEqual((listing["module"], listing["source"]), ("model", "saved"))

    @unittest.skipUnless(hasattr(sys, "monitoring"), "needs Python 3.12")
    def test_refused_arguments_are_a_step_even_if_the_program_goes_on(self):
        with stridescope.record() as run:
            x = torch.ones(2, 3)
            with contextlib.suppress(TypeError):
                x.view(6.0)
            x.t()
        steps = [(step["op"], step["kind"]) for step in self.trace(run)["steps"]]
        self.assertEqual(steps, [("ones", "create"), ("view", "fail"), ("t", "view")])
        self.assertEqual([sys.monitoring.get_tool(tool) for tool in (3, 4)], [None, None])

    def test_a_decorator_records_the_latest_call(self):
        @stridescope.record
        def flip(x):
            return x.t()

        for rows in (2, 5):
            self.assertEqual(flip(torch.ones(rows, 3)).shape, (3, rows))
        (step,) = self.trace(flip.run)["steps"]
        self.assertEqual((step["inputs"][0]["name"], step["outputs"][0]["shape"]), ("x", [3, 5]))

    def test_a_backward_pass_is_one_step_from_the_loss_to_the_gradients(self):
        layer = nn.Linear(3, 2)
        with stridescope.record() as run:
            loss = layer(torch.ones(4, 3)).sum()
            loss.backward()
        last = self.trace(run)["steps"][-1]
        self.assertEqual([each["name"] for each in last["inputs"]], ["loss", "layer.weight", "layer.bias"])
        self.assertEqual([(each["shape"], each["known"]) for each in last["outputs"]], [([2, 3], True), ([2], True)])

    def test_what_a_hook_calls_comes_before_its_pass(self):
        x = torch.ones(2, 3, requires_grad=True)
        x.register_hook(lambda gradient: gradient.t().t())
        with stridescope.record() as run:
            x.sum().backward()
        self.assertEqual(self.ops(run), ["sum", "t", "t", "backward"])

    @unittest.skipUnless(hasattr(torch._C._autograd.SavedTensor, "data"), "needs a newer PyTorch")
    def test_a_failed_pass_shows_the_tensor_that_was_written_to(self):
        with self.assertRaises(RuntimeError), stridescope.record() as run:
            hidden = torch.ones(2, 3, requires_grad=True).exp()
            hidden += 1
            other = (hidden * 2).relu_()
            (other * other).sum().backward()
        self.assertEqual(self.trace(run)["steps"][-1]["inputs"][1]["name"], "hidden")

    @unittest.skipUnless(hasattr(sys, "monitoring"), "needs Python 3.12")
    def test_a_scope_has_the_shapes_that_it_was_given_and_gave(self):
        def halves(x, unused):
            first, second = x.chunk(2)
            x.sum()
            return first, second.t()

        with stridescope.record() as run:
            halves(torch.ones(4, 3), torch.ones(7))
        (shapes,) = json.loads(self.members(run)["calls.json"])["returns"]
        sizes = [[each["sizes"] for each in shapes[side]] for side in ("given", "returned")]
        self.assertEqual(sizes, [[[4, 3], [7]], [[2, 3], [3, 2]]])

    def test_a_saved_file_is_mapped_where_its_bytes_lie(self):
        grid, path = torch.arange(600.0).view(20, 30), self.folder / "saved.pt"
        with stridescope.record() as run:
            torch.save({"row": grid[3], "pairs": [("turned", grid.t())], "layer": nn.Linear(2, 3), "epoch": 3}, path)
        (file,) = [call["file"] for call in json.loads(self.members(run)["calls.json"])["calls"] if "file" in call]
        first = file["records"][file["storages"][0]["record"]]
        self.assertEqual(path.read_bytes()[first["begin"] : first["end"]], struct.pack("<600f", *range(600)))
        self.assertEqual((file["name"], file["size"], len(file["storages"])), ("saved.pt", path.stat().st_size, 3))
        self.assertEqual(self.trace(run)["steps"][-1]["kind"], "file")

    def test_only_the_programs_own_pytree_calls_are_steps(self):
        with self.assertRaises(ValueError), stridescope.record() as run:
            batch = {"x": torch.ones(2), "rest": [torch.ones(3)]}
            torch.vmap(lambda each: each)(batch["x"])
            pytree.tree_map(lambda each: each[None], batch)
            pytree.tree_map(max, batch, {"x": 1})
        steps = [(step["op"], step["kind"]) for step in self.trace(run)["steps"] if step["op"].startswith("tree")]
        self.assertEqual(steps, [("tree_map", "nest"), ("tree_map", "fail")])

    def test_recordings_nest(self):
        with stridescope.record() as outer:
            x = torch.ones(2, 2)
            with stridescope.record() as inner:
                pack_sequence([x.t()])
        self.assertEqual(self.ops(inner), ["t", "pack_sequence"])
        self.assertEqual(self.ops(outer), ["ones", "t", "pack_sequence"])

    def test_show_gives_a_view_of_the_whole_storage_or_an_unpacking(self):
        column = torch.arange(12).view(3, 4)[1:, 2]
        (step,) = self.trace(stridescope.show(column))["steps"]
        shown = step["outputs"][0]
        self.assertEqual((step["kind"], step["inputs"][0]["shape"]), ("view", [12]))
        self.assertEqual((shown["name"], shown["strides"], shown["offset"]), ("column", [4], 6))
        (step,) = self.trace(stridescope.show(pack_sequence([torch.ones(2), torch.ones(1)])))["steps"]
        self.assertEqual(step["kind"], "pack")
        with self.assertRaisesRegex(TypeError, "not list"):
            stridescope.show([1])

    def test_meta_tensors_have_layouts_and_sharing(self):
        with stridescope.record() as run:
            x = torch.empty(10**6, 10**6, device="meta")
            x.t().contiguous()
        made, view, copy = (step["outputs"][0] for step in self.trace(run)["steps"])
        self.assertEqual((view["strides"], view["storage"], view["known"]), ([1, 10**6], made["storage"], False))
        self.assertNotEqual(copy["storage"], made["storage"])

    @unittest.skipUnless(torch.cuda.is_available(), "needs a GPU")
    def test_tensors_on_a_gpu_have_their_values(self):
        with stridescope.record() as run:
            torch.arange(6).cuda().view(2, 3)
        steps = self.trace(run)["steps"]
        self.assertEqual([step["kind"] for step in steps], ["create", "copy", "view"])
        self.assertTrue(steps[-1]["outputs"][0]["known"])

    def test_autocast_keeps_the_meaning_of_a_call(self):
        layer = nn.Linear(3, 2)
        with stridescope.record() as run, torch.autocast("cpu", torch.bfloat16):
            layer(torch.ones(4, 3, dtype=torch.bfloat16))
        last = self.trace(run)["steps"][-1]
        self.assertIn("weight", last["args"])
        self.assertIn("bfloat16", last["outputs"][0]["dtype"])

    def test_nested_loops_count_their_passes(self):
        with stridescope.record() as run:
            for row in range(2):
                for column in range(2):
                    torch.full([1], row + column)
        passes = [[scope["iteration"] for scope in step["scope"]] for step in self.trace(run)["steps"]]
        self.assertEqual(passes, [[0, 0], [0, 1], [1, 0], [1, 1]])

    def test_a_loop_over_a_loader_counts_its_passes_and_is_cut(self):
        loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(torch.ones(1500, 2)))
        with stridescope.record() as run:
            for _ in range(2):
                for (batch,) in loader:
                    batch.t()
            torch.zeros(1)
        trace = self.trace(run)
        passes = [[scope["iteration"] for scope in step["scope"]] for step in trace["steps"] if step["op"] == "t"]
        self.assertEqual(
            (passes[:2], passes[len(passes) // 2], trace["steps"][-1]["op"]), ([[0, 0], [0, 1]], [1, 0], "zeros")
        )
        self.assertNoted(trace, "Only the first 1000 passes")

    def test_a_long_loop_keeps_its_first_passes_and_its_failure(self):
        with self.assertRaises(RuntimeError), stridescope.record() as run:
            for count in range(5000):
                x = torch.ones(2 if count < 4999 else 3)
                x.view(2)
        trace = self.trace(run)
        self.assertEqual((len(trace["steps"]), trace["unrecorded_steps"]), (2001, 7999))
        self.assertEqual((trace["steps"][-1]["kind"], trace["steps"][-1]["scope"][0]["iteration"]), ("fail", 4999))
        self.assertNoted(trace, "Only the first 1000 passes")

    @unittest.skipUnless(HAS_COLUMNS, "Python tells columns from 3.11 on")
    def test_a_step_has_its_own_part_of_the_line(self):
        with stridescope.record() as run:
            größe = torch.ones(2, 3).t()[0]
        source = json.loads(self.members(run)["calls.json"])["source"].encode()
        steps = self.trace(run)["steps"]
        self.assertEqual([source[slice(*step["span"])] for step in steps], [b"torch.ones(2, 3)", b"t()", b"[0]"])
        self.assertEqual((steps[-1]["outputs"][0]["name"], len(größe)), ("größe", 2))


class Privacy(RecorderTest):
    def test_without_values_only_lengths_are_kept(self):
        secret = 4321 * 1000 + 987
        with stridescope.record(values=False) as run, contextlib.redirect_stdout(io.StringIO()):
            x = torch.tensor([[secret, 0], [secret, secret]])
            pack_padded_sequence(x, torch.tensor([1, 2]), batch_first=True, enforce_sorted=False)
            print(x)
        held = b"".join(self.members(run).values())
        self.assertNotIn(struct.pack("<q", secret), held)
        self.assertNotIn(str(secret).encode(), held)
        last = self.trace(run)["steps"][-1]
        self.assertEqual((last["kind"], last["outputs"][0]["known"]), ("pack", False))

    def test_no_folder_and_no_untouched_tensor_is_held(self):
        untouched = torch.tensor([4321 * 1000 + 987])
        with (
            self.assertRaises(FileNotFoundError),
            contextlib.redirect_stdout(io.StringIO()),
            stridescope.record() as run,
        ):
            torch.ones(1)
            print(__file__)
            (self.folder / "missing").read_text()
        held = b"".join(self.members(run).values())
        for unwanted in (str(self.folder), str(Path(__file__).parent), sys.prefix):
            self.assertNotIn(unwanted.encode(), held)
        self.assertNotIn(struct.pack("<q", untouched.item()), held)

    def test_of_a_file_or_a_tree_only_the_tensors_places_are_held(self):
        secret = 4321 * 1000 + 987
        with stridescope.record(values=False) as run:
            saved = {"weight": torch.full([2], 1) * torch.tensor(secret), "token": f"a{secret}", "seed": secret}
            torch.save(saved, self.folder / "saved.pt")
            pytree.tree_leaves(torch.load(self.folder / "saved.pt", weights_only=True))
        self.assertEqual(self.ops(run)[-3:], ["save", "load", "tree_leaves"])
        held = b"".join(self.members(run).values())
        for unwanted in (str(secret), str(self.folder), ",".join(map(str, struct.pack("<q", secret)))):
            self.assertNotIn(unwanted.encode(), held)

    def test_uninitialized_memory_is_not_held(self):
        with stridescope.record() as run:
            x = torch.empty(4)
            x.view(2, 2)
            x.fill_(1)
        self.assertEqual([step["outputs"][0]["known"] for step in self.trace(run)["steps"]], [False, False, True])

    def test_neither_is_what_a_write_leaves_of_it(self):
        torch.use_deterministic_algorithms(True)  # New integers are then all the largest one.
        self.addCleanup(torch.use_deterministic_algorithms, False)
        with stridescope.record() as run:
            x = torch.empty(2, 3, dtype=torch.long)
            x[0] = 7
            torch.save(x, self.folder / "saved.pt")
            x[1] = 8
        members, largest = self.members(run), struct.pack("<q", 2**63 - 1)
        self.assertNotIn(largest, members["bytes"])
        self.assertNotIn(",".join(map(str, largest)).encode(), members["calls.json"])
        self.assertIn(struct.pack("<6q", 7, 7, 7, 0, 0, 0), members["bytes"])
        self.assertTrue(self.trace(run)["steps"][-1]["outputs"][0]["known"])


class Scripts(RecorderTest):
    def call(self, *arguments):
        command = [sys.executable, "-m", "stridescope", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def test_a_script_runs_unchanged_with_its_arguments_and_its_modules(self):
        (self.folder / "code").mkdir()
        (self.folder / "code/parts.py").write_text("def flip(x):\n    return x.t()\n")
        (self.folder / "code/unused.py").write_text("never_run = 1\n")
        script = "import os, sys, torch, parts\nprint(__name__, sys.argv)\nos.chdir('code')\n"
        (self.folder / "code/main.py").write_text(script + "parts.flip(torch.ones(2, 3)).view(6)\n")
        done = self.call("-o", "out.strides", "code/main.py", "-o", "7")
        self.assertEqual((done.returncode, done.stdout), (1, "__main__ ['code/main.py', '-o', '7']\n"))
        self.assertIn("RuntimeError: view size", done.stderr)
        self.assertIn("It holds source text", done.stderr)
        self.assertNotIn("_recorder.py", done.stderr)
        steps = self.trace(self.folder / "out.strides")["steps"]
        self.assertEqual([(step["op"], step["line"]) for step in steps], [("ones", 4), ("t", 9), ("view", 4)])

    def test_a_bad_output_is_refused_before_the_script_runs(self):
        (self.folder / "main.py").write_text("print('ran')\n")
        done = self.call("-o", "main.py", "main.py")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("must end in .strides or .html", done.stderr)
