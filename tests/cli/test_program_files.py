"""What a program may read and write on the command line."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SAMPLE = Path(__file__).parent.parent / "archive/files/py_tensor.pt"


class WorkingFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.outer = Path(scratch.name)
        self.work = self.outer / "work"
        (self.work / "inner").mkdir(parents=True)
        (self.outer / "work2").mkdir()
        for name in ["work/inner/in.pt", "out.pt", "work2/out.pt"]:
            shutil.copy(SAMPLE, self.outer / name)

    def run_program(self, source):
        command = [os.environ["STRIDESCOPE_CLI"], "run", "-"]
        source = "import os, torch\n" + source
        return subprocess.run(command, input=source, cwd=self.work, capture_output=True, text=True, check=False)

    def test_files_under_it_are_read(self):
        (self.work / "near.pt").symlink_to("inner/in.pt")
        for path in ["inner/in.pt", "./inner/../inner/in.pt", "near.pt", self.work / "inner/in.pt"]:
            self.assertEqual(self.run_program(f"torch.load('{path}')").returncode, 0, path)

    def test_no_path_leads_out_of_it(self):
        (self.work / "link.pt").symlink_to(self.outer / "out.pt")
        (self.work / "up").symlink_to(self.outer)
        paths = ["../out.pt", "../none.pt", "../work2/out.pt", "link.pt", "up/out.pt", self.outer / "out.pt"]
        for path in paths:
            for call in ["torch.load('{}')", "open('{}', 'rb')", "os.path.getsize('{}')"]:
                done = self.run_program(call.format(path))
                self.assertEqual(done.returncode, 3, path)
                self.assertIn("outside the working folder", done.stderr)
        self.assertNotEqual(self.run_program("torch.load('none/../link.pt')").returncode, 0)

    def test_nothing_is_written_to_the_disk_or_removed_from_it(self):
        before = {path: path.read_bytes() for path in self.outer.rglob("*.pt")}
        done = self.run_program(
            "os.remove('inner/in.pt')\n"
            "for path in ['new.pt', '../out.pt', 'inner/in.pt']:\n"
            "    torch.save(7, path)\n"
            "    print(torch.load(path))\n"
        )
        self.assertEqual(done.stdout, "7\n7\n7\n")
        self.assertEqual({path: path.read_bytes() for path in self.outer.rglob("*.pt")}, before)
