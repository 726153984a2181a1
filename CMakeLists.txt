cmake_minimum_required(VERSION 3.25)
project(Stridescope VERSION 0.1.0 LANGUAGES C CXX)

option(STRIDESCOPE_GRAPHICS "Build the interface, which needs Dear ImGui and GLFW" ON)
option(STRIDESCOPE_PRECOMPILE "Precompile the standard headers, for quick edit-and-test builds" OFF)
option(STRIDESCOPE_UNITY "Compile sources in batches, for quick whole builds" OFF)
option(STRIDESCOPE_FUZZ "Instrument the code for libFuzzer" OFF)
option(STRIDESCOPE_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Cache.cmake)
include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Zlib.cmake)
include(cmake/Unity.cmake)
include(cmake/Layers.cmake)

# Each layer may use only the layers that it names, and theirs.
stridescope_layer(message)
stridescope_layer(tensor message)
stridescope_layer(sequence tensor)
stridescope_layer(nest tensor)
stridescope_layer(archive nest)
target_link_libraries(stridescope_archive PRIVATE stridescope_zlib)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Subproject.cmake)
  return()
endif()

stridescope_layer(trace sequence archive)
stridescope_layer(flow trace)
stridescope_layer(python message)
stridescope_layer(bindings python flow)
stridescope_layer(text message)
stridescope_layer(scene text flow)
stridescope_layer(advice scene python)
stridescope_layer(recording trace)
stridescope_layer(player scene recording)
stridescope_layer(engine advice bindings player)

include(cmake/Embed.cmake)
include(cmake/Md4c.cmake)
target_link_libraries(stridescope_player PRIVATE stridescope_md4c stridescope_zlib)
stridescope_embed_python(stridescope_python python_sources ${PROJECT_SOURCE_DIR}/src/python)
stridescope_embed_python(stridescope_bindings bindings_sources ${PROJECT_SOURCE_DIR}/src/bindings)
stridescope_embed_python(stridescope_engine engine_sources ${PROJECT_SOURCE_DIR}/src/engine)
stridescope_embed_python(stridescope_player lessons ${PROJECT_SOURCE_DIR}/assets/lessons)

include(cmake/Catalogues.cmake)
include(cmake/Export.cmake)

if(EMSCRIPTEN AND CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
  # The page is built for size, except where its time goes.
  target_compile_options(stridescope_tensor PRIVATE -O2)
  target_compile_options(stridescope_sequence PRIVATE -O2)
  # Nothing that a scene throws is caught, and the code that would clean up behind it is an eighth of a scene.
  target_compile_options(stridescope_scene PRIVATE -fignore-exceptions)
endif()

if(STRIDESCOPE_GRAPHICS)
  include(cmake/ImGui.cmake)
  stridescope_layer(ui player)
  target_link_libraries(stridescope_ui PUBLIC imgui)
endif()

add_subdirectory(src/app)
add_subdirectory(tests/bench)

if(NOT EMSCRIPTEN)
  include(cmake/Install.cmake)
  enable_testing()
  add_subdirectory(tests)
endif()

if(STRIDESCOPE_GRAPHICS)
  include(cmake/Package.cmake)
endif()
