"""What a DataLoader's workers do reaches the recording of the process that asks for their batches."""

import json
import sys
import tempfile
import unittest.mock

import stridescope
import torch
from recorded import RecorderTest
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, Dataset


class Sentences(Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return torch.randint(9, [index + 1])


def loader(**options):
    return DataLoader(Sentences(), 2, num_workers=2, **{"multiprocessing_context": "fork", **options})


class Workers(RecorderTest):
    def test_a_batch_comes_with_the_calls_that_made_it(self):
        torch.manual_seed(0)
        plain = [batch.t().tolist() for batch in loader(collate_fn=pad_sequence)]
        torch.manual_seed(0)
        with stridescope.record() as run:
            self.assertEqual([batch.t().tolist() for batch in loader(collate_fn=pad_sequence)], plain)
        steps = self.trace(run)["steps"]
        self.assertEqual([step["op"] for step in steps], ["randint", "randint", "pad_sequence", "t"] * 2)
        storages = [step["outputs"][0]["storage"] for step in steps]
        self.assertEqual((len(set(storages)), storages[2], storages[6]), (6, storages[3], storages[7]))
        self.assertEqual(steps[0]["scope"][-1]["name"].rpartition(".")[2], "__getitem__")

    @unittest.skipUnless(hasattr(sys, "monitoring"), "needs Python 3.12")
    def test_a_function_in_a_worker_has_the_shapes_that_it_gave(self):
        with stridescope.record() as run:
            next(iter(loader(collate_fn=pad_sequence)))
        returns = json.loads(self.members(run)["calls.json"])["returns"]
        self.assertEqual([(each["end_call"], each["returned"][0]["sizes"]) for each in returns], [(1, [1]), (2, [2])])

    def test_a_workers_error_is_the_last_step(self):
        with self.assertRaisesRegex(RuntimeError, "worker process 0"), stridescope.record() as run:
            next(iter(loader()))
        last = self.trace(run)["steps"][-1]
        self.assertEqual((last["op"], last["kind"]), ("stack", "fail"))
        self.assertEqual([each["shape"] for each in last["inputs"]], [[1], [2]])

    def test_workers_go_on_after_the_recording_and_leave_no_file(self):
        lasting = loader(collate_fn=pad_sequence, persistent_workers=True)
        with unittest.mock.patch.object(tempfile, "tempdir", str(self.folder)), stridescope.record():
            next(iter(lasting))
        self.assertEqual([batch.shape for batch in lasting], [(2, 2), (4, 2)])
        self.assertEqual(list(self.folder.glob("stridescope-*")), [])

    def test_workers_that_began_before_the_recording_are_said_to_be_missing(self):
        batches = iter(loader(collate_fn=pad_sequence))
        with stridescope.record() as run:
            next(batches).t()
        self.assertEqual(self.ops(run), ["t"])
        self.assertNoted(self.trace(run), "num_workers=0")
