# Flags that every target shares, third-party ones included, and the compiler cache.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128)
  add_link_options(-fwasm-exceptions -msimd128 -Wno-version-check)  # The pinned Binaryen is older, and works.
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A precompiled header records absolute paths, so such builds cannot share a cache.
find_program(CCACHE ccache HINTS ${STRIDESCOPE_CACHE}/tools/bin)
if(CCACHE AND NOT STRIDESCOPE_PRECOMPILE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Paths are made relative to the checkout, so a clone in another folder finds the same objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DIR=${STRIDESCOPE_CACHE}/ccache CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 CCACHE_MAXSIZE=2G ${CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
