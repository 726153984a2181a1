"""A temporary folder for each test, with ways to put stand-ins for downloads into it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PINNED = dict(
    line.split("=", 1) for line in (ROOT / "cmake/versions.env").read_text().splitlines() if line[:1].isupper()
)


class Sandbox(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.cache = self.folder / "cache/stridescope"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("STRIDESCOPE_", "GIT_"))}
        self.env["XDG_CACHE_HOME"] = str(self.cache.parent)

    def write(self, name, text=""):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def script(self, name, body):
        self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)

    def call(self, *command, status=0):
        result = subprocess.run(command, cwd=ROOT, env=self.env, check=False, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def repository(self, name, tag="v1"):
        """Turns a folder into a git repository, and gives its URL."""
        git = ["git", "-C", self.folder / name, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add"], ["tag", "--no-sign", tag]):
            self.call(*git, *step)
        return (self.folder / name).as_uri()
