"""The .deb and the tarball do their job in an empty home, and look at nothing in the checkout."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest

from packages import LICENCES, Packaged, package
from sandbox import ROOT

PROGRAM = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t()\nprint(y.stride())\n"


def until(look):
    deadline = time.monotonic() + 120
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise AssertionError("The window never showed what was expected.")
        time.sleep(0.1)
    return seen


class Installed:
    """The tests that both packages pass. `unpack` gives the prefix."""

    def setUp(self):
        super().setUp()
        self.prefix = self.unpack()
        self.home = self.folder / "home"
        self.write("home/program.py", PROGRAM)
        self.user_env = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
        self.user_env.update(HOME=str(self.home), PATH=f"{self.prefix}/bin:/usr/bin:/bin", LANG="C.UTF-8")

    def start(self, *command, **options):
        """Runs a program as a user would, and logs each path that it asks the system about."""
        tracing = [shutil.which("strace"), "--follow-forks", "--trace=%file", "-A", "-o", self.folder / "paths"]
        return subprocess.Popen([*tracing, *command], cwd=self.home, env=self.user_env, **options)

    def output_of(self, *words):
        with self.start("stridescope", *words, stdout=subprocess.PIPE) as program:
            printed = program.stdout.read().decode()
        self.assertEqual(program.returncode, 0, words)
        return printed

    def check_paths(self):
        paths = (self.folder / "paths").read_text()
        self.assertIn(f"{self.prefix}/bin/stridescope", paths)
        self.assertEqual(re.findall(rf'"(?:{re.escape(str(ROOT))}/|[^"]*\.cache/stridescope/).*', paths), [])

    def test_the_command_line_runs_renders_and_inspects(self):
        self.assertEqual(self.output_of("run", "program.py"), "(1, 3)\n")
        self.output_of("render", "program.py", "-o", "step.png")
        self.assertTrue((self.home / "step.png").read_bytes().startswith(b"\x89PNG"))
        for language, letters in {"ru": "[а-я]", "ja": "[ぁ-ん]", "zh": "[一-龥]"}.items():
            self.output_of("render", "program.py", "-o", "step.svg", "--lang", language)
            self.assertRegex((self.home / "step.svg").read_text(), letters)

        header = json.dumps({"w": {"dtype": "U8", "shape": [2], "data_offsets": [0, 2]}}).encode()
        (self.home / "w.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + bytes([7, 9]))
        self.assertEqual(json.loads(self.output_of("inspect", "w.safetensors", "--json"))[0]["values"], [7, 9])
        self.check_paths()

    def test_an_error_message_and_a_recording_of_real_pytorch_become_steps(self):
        self.write("home/error.txt", "RuntimeError: shape '[4, -1]' is invalid for input of size 30\n")
        steps = json.loads(self.output_of("trace", "error.txt"))["steps"]
        self.assertEqual((steps[-1]["op"], steps[-1]["kind"]), ("view", "fail"))
        shutil.copy(ROOT / "tests/recorder/programs/tagger.strides", self.home)
        steps = json.loads(self.output_of("trace", "tagger.strides"))["steps"]
        self.assertIn("pack", [step["kind"] for step in steps])
        self.check_paths()

    def test_the_window_opens_a_lesson(self):
        def find_window():
            search = ["xdotool", "search", "--onlyvisible", "--name", "(Pack|pack).* Stridescope$"]
            return subprocess.run(search, check=False, capture_output=True, text=True).stdout.strip()

        def colours_in(window):
            return int(subprocess.check_output(["import", "-silent", "-window", window, "-format", "%k", "info:-"]))

        with self.start(
            "stridescope-desktop", "--lesson", "packing", "--step", "99", start_new_session=True
        ) as program:
            try:
                window = until(find_window)
                until(lambda: colours_in(window) > 200)
            finally:
                os.killpg(program.pid, signal.SIGTERM)
                until(lambda: not find_window())
        self.check_paths()

    def test_no_file_names_the_checkout(self):
        for path in self.prefix.rglob("*"):
            self.assertFalse(path.is_symlink(), path)
            if path.is_file():
                self.assertFalse(f"{ROOT}/".encode() in path.read_bytes(), path)

    def test_there_is_a_desktop_entry_an_icon_and_each_licence(self):
        entry = self.prefix / "share/applications/stridescope.desktop"
        self.assertEqual(self.call("desktop-file-validate", entry).stdout, "")
        fields = dict(re.findall(r"^(\w+)=(\S+)", entry.read_text(), re.MULTILINE))
        self.assertTrue(os.access(self.prefix / "bin" / fields["Exec"], os.X_OK))
        self.assertTrue((self.prefix / f"share/icons/hicolor/scalable/apps/{fields['Icon']}.svg").is_file())
        licences = (self.prefix / "share/doc/stridescope" / LICENCES).read_text()
        self.check_licences(licences, {"CLI11": "Cincinnati", "GLFW": "Geelnard"})


class Tarball(Installed, Packaged):
    def unpack(self):
        return self.tarball_prefix()


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "Only Debian's tools make a .deb.")
class Deb(Installed, Packaged):
    def unpack(self):
        self.call("dpkg-deb", "--extract", package("*.deb"), self.folder / "root")
        return self.folder / "root/usr"

    def test_it_depends_on_the_libraries_that_it_loads_and_apt_can_meet_that(self):
        depends = self.call("dpkg-deb", "--field", package("*.deb"), "Depends").stdout
        self.assertLessEqual({"libc6", "libgl1", "libglfw3", "libstdc++6"}, set(re.split(r"[\s,]+", depends)))
        self.assertIn("Inst stridescope", self.call("apt-get", "install", "--simulate", package("*.deb")).stdout)
