cmake_minimum_required(VERSION 3.25)
project(Stridescope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/Layers.cmake)

# Each layer may use only the layers that it names, and theirs.
stridescope_layer(tensor)
stridescope_layer(sequence tensor)
stridescope_layer(trace sequence)
stridescope_layer(python)
stridescope_layer(bindings python trace)
stridescope_layer(text)
stridescope_layer(scene text trace)
stridescope_layer(player scene bindings)

if(EXISTS ${PROJECT_SOURCE_DIR}/src/app/CMakeLists.txt)
  add_subdirectory(src/app)
endif()

enable_testing()
add_subdirectory(tests)
