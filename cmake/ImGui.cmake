stridescope_find_source(imgui "Dear ImGui" imgui.cpp)

file(STRINGS ${imgui_SOURCE_DIR}/imgui.h imgui_version REGEX "^#define IMGUI_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+" imgui_version "${imgui_version}")
if(NOT imgui_version VERSION_GREATER_EQUAL PINNED_IMGUI_MINIMUM)
  message(FATAL_ERROR "${imgui_SOURCE_DIR} holds Dear ImGui ${imgui_version}; ${PINNED_IMGUI_MINIMUM} or later is needed.")
endif()

set(imgui_sources imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp misc/cpp/imgui_stdlib.cpp)
list(TRANSFORM imgui_sources PREPEND ${imgui_SOURCE_DIR}/)
add_library(imgui STATIC EXCLUDE_FROM_ALL ${imgui_sources})
target_include_directories(imgui SYSTEM PUBLIC ${imgui_SOURCE_DIR} ${imgui_SOURCE_DIR}/misc/cpp)
target_compile_definitions(imgui PUBLIC ImDrawIdx=ImU32 IMGUI_USE_WCHAR32 IMGUI_DISABLE_DEMO_WINDOWS
                           IMGUI_DISABLE_DEBUG_TOOLS IMGUI_DISABLE_DEFAULT_FONT IMGUI_DISABLE_OBSOLETE_FUNCTIONS)

# One copy of stb_truetype serves the screen and the exports.
target_compile_definitions(imgui PRIVATE IMGUI_DISABLE_STB_TRUETYPE_IMPLEMENTATION
                           "IMGUI_STB_TRUETYPE_FILENAME=<stb/stb_truetype.h>")
target_link_libraries(imgui PRIVATE stridescope_stb)

add_library(imgui_backends STATIC EXCLUDE_FROM_ALL ${imgui_SOURCE_DIR}/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui_backends SYSTEM PUBLIC ${imgui_SOURCE_DIR}/backends)
target_link_libraries(imgui_backends PUBLIC imgui)

if(EMSCRIPTEN)
  target_compile_definitions(imgui PUBLIC IMGUI_DISABLE_FILE_FUNCTIONS IMGUI_DISABLE_DEFAULT_SHELL_FUNCTIONS)
  target_compile_definitions(imgui_backends PUBLIC IMGUI_IMPL_OPENGL_ES3)
  target_link_options(imgui_backends INTERFACE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)
else()
  find_package(glfw3 3.3 REQUIRED HINTS ${STRIDESCOPE_CACHE}/tools)
  find_package(OpenGL REQUIRED)
  target_sources(imgui_backends PRIVATE ${imgui_SOURCE_DIR}/backends/imgui_impl_glfw.cpp)
  target_link_libraries(imgui_backends PUBLIC glfw OpenGL::GL ${CMAKE_DL_LIBS})
endif()
