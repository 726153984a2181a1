add_library(stridescope_options INTERFACE)
target_include_directories(stridescope_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
# Contraction would fuse multiplies and adds on some processors only, and seeded numbers must not vary.
target_compile_options(stridescope_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                       -ffp-contract=off $<$<BOOL:${STRIDESCOPE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # When it optimises, GCC reports these inside the standard library's own strings, vectors and optionals.
  target_compile_options(stridescope_options INTERFACE -Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds
                         -Wno-stringop-overflow -Wno-stringop-overread -Wno-free-nonheap-object)
  # GCC also counts a scoped enumerator that shares a type's name. The Clang builds keep this warning.
  target_compile_options(stridescope_options INTERFACE -Wno-shadow)
endif()
target_link_libraries(stridescope_options INTERFACE stridescope_libraries)

set(empty_source ${PROJECT_BINARY_DIR}/empty.cpp)
file(CONFIGURE OUTPUT ${empty_source} CONTENT "")
if(STRIDESCOPE_PRECOMPILE)
  add_library(stridescope_headers OBJECT ${empty_source})
  target_link_libraries(stridescope_headers PRIVATE stridescope_options)
  target_precompile_headers(stridescope_headers PRIVATE <algorithm> <array> <cmath> <functional> <map> <memory>
    <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
endif()

# Gives `target` the sources that follow, and the project's flags.
function(stridescope_sources target)
  set(sources ${ARGN})
  if(NOT sources)
    set(sources ${empty_source})
  elseif(STRIDESCOPE_UNITY)
    stridescope_unity_batches(sources ${target} ${sources})
    # GCC takes any included file for a header, where types of an anonymous namespace would be a mistake.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  target_sources(${target} PRIVATE ${sources})
  target_link_libraries(${target} PUBLIC stridescope_options)
  if(STRIDESCOPE_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM stridescope_headers)
  endif()
endfunction()

# A folder of src/ as a library; the other arguments are the layers that it uses.
function(stridescope_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(stridescope_${name} STATIC EXCLUDE_FROM_ALL)
  stridescope_sources(stridescope_${name} ${sources})
  list(TRANSFORM ARGN PREPEND stridescope_ OUTPUT_VARIABLE used)
  target_link_libraries(stridescope_${name} PUBLIC ${used})
endfunction()
