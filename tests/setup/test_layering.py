"""Each folder of src/ includes only the layers that come before it."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROWS = ["message", "tensor", "sequence nest", "archive", "trace", "flow", "python recording", "bindings"]
ROWS += ["text", "scene", "advice", "player", "engine ui export", "app"]
ROW_OF = {layer: row for row, layers in enumerate(ROWS) for layer in layers.split()}
SELF_CONTAINED = {"python"}  # The evaluator knows nothing of tensors.
VIEWER = {"recording", "text", "scene", "player", "ui", "export"}
ENGINE = {"python", "bindings", "advice", "engine"}
DISPLAY_HEADER = re.compile(r"imgui|GLFW/|GL/|GLES|emscripten")
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^">]+)', re.MULTILINE)


def may_include(file, header):
    layer = file.parts[0]
    if DISPLAY_HEADER.match(header):
        return layer in ("ui", "app") and file.parts[:2] != ("app", "cli")
    other = header.split("/")[0] if "/" in header else None
    if other == ".." or (layer in VIEWER and other in ENGINE):
        return False
    if other in (layer, "message") or other not in ROW_OF:
        return True
    return layer not in SELF_CONTAINED and ROW_OF[other] < ROW_OF[layer]


def violations(src):
    found = []
    for path in sorted(src.rglob("*.[ch]pp")):
        file = path.relative_to(src)
        if file.parts[0] not in ROW_OF:
            found.append(f"{file} is in no layer")
            continue
        headers = INCLUDE.findall(path.read_text(encoding="utf-8"))
        found += [f"{file} includes {header}" for header in headers if not may_include(file, header)]
    return found


class Layering(unittest.TestCase):
    def test_the_sources_keep_to_their_layers(self):
        src = Path(__file__).parents[2] / "src"
        self.assertTrue(any(src.rglob("*.cpp")))
        self.assertEqual(violations(src), [])

    def test_no_scene_catches_an_exception_since_the_page_could_not(self):
        scenes = (Path(__file__).parents[2] / "src/scene").rglob("*.[ch]pp")
        self.assertEqual([path.name for path in scenes if "catch (" in path.read_text(encoding="utf-8")], [])

    def test_each_kind_of_breach_is_found(self):
        breaches = {
            "app/cli/a.cpp": "GLFW/glfw3.h",
            "nest/a.hpp": "sequence/packing.hpp",
            "player/a.cpp": "imgui.h",
            "player/b.cpp": "bindings/run.hpp",
            "python/a.cpp": "tensor/tensor.hpp",
            "tensor/a.cpp": "trace/step.hpp",
            "trace/a.cpp": "../scene/scene.hpp",
        }
        allowed = {"scene/a.cpp": "trace/step.hpp", "ui/a.cpp": "imgui.h", "utilities/a.cpp": "vector"}
        with tempfile.TemporaryDirectory() as src:
            for file, header in (breaches | allowed).items():
                Path(src, file).parent.mkdir(parents=True, exist_ok=True)
                Path(src, file).write_text(f'#include "{header}"\n')
            expected = [f"{file} includes {header}" for file, header in breaches.items()]
            self.assertEqual(violations(Path(src)), [*expected, "utilities/a.cpp is in no layer"])

    @unittest.skipUnless(Path("/usr/bin/ldd").exists(), "needs ldd")
    def test_the_command_line_needs_no_display_library(self):
        program = os.environ["STRIDESCOPE_CLI"]
        libraries = subprocess.run(["ldd", program], check=True, capture_output=True, text=True).stdout
        self.assertIn("libc.so", libraries)
        self.assertNotRegex(libraries, r"lib(E?GL|OpenGL|glfw|X11|xcb|wayland)")
        self.assertFalse(b"ImGui" in Path(program).read_bytes())
