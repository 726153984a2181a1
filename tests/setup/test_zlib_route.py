"""cmake/Zlib.cmake clones zlib when no source is at hand. Empty files stand in for it."""

import re

from sandbox import PINNED, ROOT, Sandbox

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(Route LANGUAGES C)
include("{ROOT}/cmake/Cache.cmake")
include("{ROOT}/cmake/Zlib.cmake")
"""


class ZlibRoute(Sandbox):
    def test_the_pinned_tag_is_cloned_and_its_own_build_is_left_out(self):
        for source in re.findall(r"[\w/]+\.c\b", (ROOT / "cmake/Zlib.cmake").read_text()):
            self.write(f"upstream/{source}")
        self.write("upstream/CMakeLists.txt", "message(FATAL_ERROR Reached)")
        repository = f"-DSTRIDESCOPE_ZLIB_REPOSITORY={self.repository('upstream', PINNED['ZLIB_TAG'])}"
        project = self.write("project/CMakeLists.txt", PROJECT).parent
        self.call("cmake", "-GNinja", "-S", project, "-B", self.folder / "build", repository)
        self.call("cmake", "--build", self.folder / "build", "--target", "stridescope_zlib")
        self.assertTrue((self.folder / "build/libstridescope_zlib.a").exists())
