"""The real libraries load what we write, with the contents that they found in the file it came from.

`./dev interop` builds the programs and runs this.
"""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from real_leaves import leaves
from sparse_checkpoint import write_checkpoint

TESTS = Path(__file__).parents[1]
PROGRAMS = Path(os.environ["STRIDESCOPE_INTEROP"])
FILES = {
    manifest.parent / name: found
    for manifest in TESTS.glob("archive/*/manifest.json")
    for name, found in json.loads(manifest.read_text(encoding="utf-8")).items()
}
ORDINARY = {path: found for path, found in FILES.items() if not path.name.startswith("rare_dtypes")}


def read_archive(*words):
    return [json.loads(line) for line in subprocess.check_output([PROGRAMS / "read_archive", *words]).splitlines()]


def tensors(found, *fields, widened=None):
    """The chosen fields of each tensor, as JSON text, in which 1, 1.0, true, 0.0 and -0.0 all differ."""
    rows = [leaf | {"dtype": (widened or {}).get(leaf["dtype"], leaf["dtype"])} for leaf in found if "dtype" in leaf]
    return [json.dumps([leaf.get(field) for field in ("dtype", "shape", "values", *fields)]) for leaf in rows]


def texts(found):
    return [json.dumps(leaf) for leaf in found]


class Interop(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def convert(self, source, name, *options):
        command = [os.environ["STRIDESCOPE_CLI"], "convert", source, self.folder / name, *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.folder / name

    def test_torch_load(self):
        for path, found in FILES.items():
            with self.subTest(path.name):
                converted = self.convert(path, "out.pt")
                for mmap in (False, True):
                    self.assertEqual(texts(leaves(torch.load(converted, weights_only=True, mmap=mmap))), texts(found))

    def test_input_archive(self):
        layout = ("stride", "storage_offset", "storage")
        for path, found in ORDINARY.items():
            with self.subTest(path.name):
                read = read_archive(self.convert(path, "out.pt", "--as", "libtorch"))
                self.assertEqual(len(read), len(found))
                for ours, theirs in zip(read, found):
                    self.assertEqual(json.dumps(ours.get("value")), json.dumps(theirs.get("value")))
                    if theirs["path"] and isinstance(theirs["path"][0], str):
                        self.assertEqual(list(map(str, ours["path"])), list(map(str, theirs["path"])))
                fields = () if any(leaf.get("dtype") in ("uint16", "uint32") for leaf in found) else layout
                widened = {"uint16": "int32", "uint32": "int64"}
                self.assertEqual(tensors(read, *fields), tensors(found, *fields, widened=widened))

    def test_pickle_load(self):
        for name in ("py_pairs.pt", "py_views.pt", "py_dtypes.pt"):
            with self.subTest(name):
                path = TESTS / "archive/files" / name
                self.assertEqual(texts(read_archive("--pickle", self.convert(path, "out.pt"))), texts(FILES[path]))

    def test_safetensors(self):
        for path, found in ORDINARY.items():
            with self.subTest(path.name):
                loaded = safetensors.torch.load_file(self.convert(path, "out.safetensors"))
                # The library orders empty tensors, which share an offset, as it pleases.
                ours, theirs = tensors(leaves(loaded)), tensors(found)
                self.assertCountEqual(ours, theirs)
                self.assertEqual([row for row in ours if "[]]" not in row], [row for row in theirs if "[]]" not in row])

    def test_numpy(self):
        for path, found in ORDINARY.items():
            with self.subTest(path.name), np.load(self.convert(path, "out.npz")) as loaded:
                numbers = {".".join(map(str, leaf["path"])): leaf["value"] for leaf in found if "value" in leaf}
                arrays = [loaded[name] for name in loaded if name not in numbers]
                self.assertEqual(tensors(leaves(arrays)), tensors(found, widened={"bfloat16": "float32"}))
                for name in numbers.keys() & loaded.keys():
                    self.assertEqual(loaded[name].item(), numbers[name])
                if len(found) == 1:
                    array = np.load(self.convert(path, "out.npy"))
                    self.assertEqual(tensors(leaves(array), "stride"), tensors(found, "stride"))

    def test_dtypes_that_we_only_copy(self):
        path = TESTS / "archive/made/rare_dtypes.safetensors"
        there = self.convert(path, "out.pt")
        for loaded in (torch.load(there), safetensors.torch.load_file(self.convert(there, "out.safetensors"))):
            for name, tensor in safetensors.torch.load_file(path).items():
                self.assertEqual((loaded[name].dtype, loaded[name].tolist()), (tensor.dtype, tensor.tolist()))
        strided = torch.load(TESTS / "archive/made/rare_dtypes.pt")["complex128"]
        torch.save(strided, self.folder / "in.pt")
        self.assertEqual(np.load(self.convert(self.folder / "in.pt", "out.npy")).tolist(), strided.tolist())

    def test_the_two_examples_read_one_anothers_pairs(self):
        subprocess.run([PROGRAMS / "pairs/pairs"], cwd=self.folder, check=True, capture_output=True)
        subprocess.run([PROGRAMS / "libtorch_pairs", "pairs.pt", "copy.pt"], cwd=self.folder, check=True)
        grid = torch.arange(6).view(2, 3)
        values = ["weight", grid, "weight", grid.t(), "смещение", torch.ones(2)]
        expected = leaves({str(key): value for key, value in enumerate(values)})
        self.assertEqual(read_archive(self.folder / "pairs.pt"), expected)
        self.assertEqual(leaves(torch.load(self.convert(self.folder / "copy.pt", "out.pt"))), expected)

    @unittest.skipUnless(os.environ.get("STRIDESCOPE_LARGE"), "writes 5 GB: set STRIDESCOPE_LARGE=1")
    def test_a_file_past_4_gb(self):
        count = write_checkpoint(self.folder / "in.pt", gigabytes=5)
        loaded = torch.load(self.convert(self.folder / "in.pt", "out.pt"), weights_only=True, mmap=True)
        self.assertEqual((len(loaded), loaded["last"].tolist()), (count, [[1.5]]))
