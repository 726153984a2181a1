"""How `dev` obtains things. Scripts stand in for the package managers, so nothing is downloaded or installed."""

import shutil

from sandbox import PINNED, Sandbox

UTILITIES = "bash chmod cat dirname echo env getconf git grep ln mkdir rm sed sort touch xargs"
LOAD = "set -euo pipefail; source cmake/versions.env; for part in cmake/dev/*.sh; do source $part; done"
EMSCRIPTEN = PINNED["EMSCRIPTEN_VERSION"]


class Dev(Sandbox):
    def setUp(self):
        super().setUp()
        self.log = self.write("log")
        (self.folder / "bin").mkdir()
        for utility in UTILITIES.split():
            (self.folder / "bin" / utility).symlink_to(shutil.which(utility))
        self.env["PATH"] = str(self.folder / "bin")

    def conda(self, action, name="micromamba"):
        """A conda that makes the prefix, enters it and then runs `action`."""
        self.script(f"bin/{name}", f'echo "$*" >>{self.log}; mkdir -p "$5/bin"; cd "$5"; {action}')

    def function(self, command, status=0):
        return self.call("bash", "-c", f"{LOAD}; exclusively {command}", status=status)

    def test_wrong_usage_is_named(self):
        self.assertIn("no command 'wbe'", self.call("./dev", "wbe", status=2).stderr)
        self.assertIn("no part 'nativ'", self.call("./dev", "test", "nativ", status=2).stderr)
        self.assertIn("no file", self.call("./dev", "lint", "absent.cpp", status=2).stderr)

    def test_an_interrupted_download_starts_again_and_a_complete_one_is_kept(self):
        self.conda("touch half; kill -KILL $PPID")
        self.call("./dev", "reference", status=-9)
        self.conda("""printf '#!/bin/sh\\necho python "$@"' >bin/python; chmod +x bin/python""")
        for _ in range(2):
            self.assertEqual(self.call("./dev", "reference", "-V").stdout, "python -V\n")
        self.assertFalse((self.cache / "reference-torch/half").exists())
        self.assertEqual([line.split()[0] for line in self.log.read_text().splitlines()], ["create", "create"])

    def test_a_failed_part_fails_the_run_without_stopping_the_others(self):
        parts = "try_a() { false; echo unreachable; }; try_b() { echo b; }; run_parts try a b"
        result = self.call("bash", "-c", f"{LOAD}; {parts}", status=1)
        self.assertEqual(result.stdout, "b\n")
        self.assertIn("try: a FAILED", result.stderr)

    def test_a_system_package_is_named_before_it_is_installed(self):
        self.script("bin/sudo", '[ "$1" = -n ] || exec "$@"')
        self.script("bin/apt-cache", "true")
        self.script("bin/apt-get", f'echo "apt-get $*"; [ $1 = update ] || ln -s bash {self.folder}/bin/ninja')
        self.assertRegex(
            self.function("need ninja git").stderr, r"(?s)packages: ninja-build\n.*install .* ninja-build\n"
        )

    def test_without_apt_a_package_comes_from_conda_forge(self):
        self.conda("touch bin/ninja; chmod +x bin/ninja", name="conda")
        self.function("need ninja git")
        self.assertRegex(self.log.read_text(), r"/tools --override-channels -c conda-forge ninja\n$")

    def test_what_cannot_be_obtained_is_named(self):
        self.assertIn("apt-get install chromium", self.function("need chromium", status=1).stderr)

    def emcc(self, version):
        self.script("bin/emcc", f"echo 'emcc (Emscripten gcc/clang-like replacement) {version}'")
        self.script("bin/em-config", f"echo {self.folder}/own")

    def test_a_recent_emcc_on_the_path_is_used(self):
        self.emcc("4.0.1")
        self.conda("false")
        self.function("obtain_emscripten")
        self.assertEqual((self.cache / "emscripten").readlink(), self.folder / "own")

    def test_an_old_emcc_gives_way_to_conda_forge_with_a_second_binaryen(self):
        self.emcc("3.1.6")
        self.conda(f"mkdir -p lib/emscripten-{EMSCRIPTEN}; touch lib/emscripten-{EMSCRIPTEN}/.emscripten")
        for _ in range(2):
            self.function("obtain_emscripten")
        settings = (self.cache / "emscripten/.emscripten").read_text()
        self.assertEqual(settings.count(f'BINARYEN_ROOT = "{self.cache}/binaryen-{PINNED["BINARYEN_VERSION"]}"'), 1)

    def test_without_conda_emsdk_is_used(self):
        self.script("emsdk/emsdk", f'echo "$*" >>{self.log}; mkdir -p "$(dirname "$0")/upstream/emscripten"')
        self.env["STRIDESCOPE_EMSDK_REPOSITORY"] = self.repository("emsdk")
        self.function("obtain_emscripten")
        self.assertEqual(self.log.read_text(), f"install {EMSCRIPTEN}\nactivate {EMSCRIPTEN}\n")
        self.assertTrue((self.cache / "emscripten").is_dir())
