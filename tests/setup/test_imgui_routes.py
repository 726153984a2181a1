"""Where cmake/ImGui.cmake takes Dear ImGui from. Empty files stand in for its source."""

from sandbox import PINNED, ROOT, Sandbox

SOURCES = ["imgui", "imgui_draw", "imgui_tables", "imgui_widgets", "misc/cpp/imgui_stdlib"]
SOURCES += ["backends/imgui_impl_glfw", "backends/imgui_impl_opengl3"]
PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(Routes LANGUAGES CXX)
include("{ROOT}/cmake/Cache.cmake")
include("{ROOT}/cmake/ImGui.cmake")
message(STATUS "Source: ${{imgui_SOURCE_DIR}}")
"""


class ImGuiRoutes(Sandbox):
    def imgui(self, name, version="1.92.9"):
        for source in SOURCES:
            self.write(f"{name}/{source}.cpp")
        return self.write(f"{name}/imgui.h", f'#define IMGUI_VERSION       "{version}"\n').parent

    def configure(self, *options, status=0):
        project = self.write("project/CMakeLists.txt", PROJECT).parent
        return self.call("cmake", "-GNinja", "-S", project, "-B", self.folder / "build", *options, status=status)

    def test_with_no_source_at_hand_the_pinned_tag_is_cloned(self):
        self.imgui("upstream")
        self.configure(f"-DSTRIDESCOPE_IMGUI_REPOSITORY={self.repository('upstream', PINNED['IMGUI_TAG'])}")
        self.call("cmake", "--build", self.folder / "build", "--target", "imgui")
        self.assertTrue((self.folder / "build/_deps/imgui-src/imgui.cpp").exists())

    def test_a_named_folder_comes_before_the_cache(self):
        self.assertIn(f"Source: {self.imgui('cache/stridescope/imgui')}\n", self.configure().stdout)
        self.env["STRIDESCOPE_IMGUI_DIR"] = str(self.imgui("mine", "1.100.0"))
        self.assertIn(f"Source: {self.folder}/mine\n", self.configure().stdout)

    def test_an_old_version_is_refused(self):
        result = self.configure(f"-DSTRIDESCOPE_IMGUI_DIR={self.imgui('old', '1.86')}", status=1)
        self.assertIn("Dear ImGui 1.86; 1.92 or later is needed", " ".join(result.stderr.split()))
