option(STRIDESCOPE_PRECOMPILE "Precompile the standard headers, for quick edit-and-test builds" OFF)

find_package(fmt REQUIRED)

add_library(stridescope_options INTERFACE)
target_include_directories(stridescope_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
# Contraction would fuse multiplies and adds on some processors only, and seeded numbers must not vary.
target_compile_options(stridescope_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Werror
                       -Wno-missing-field-initializers -ffp-contract=off)
target_link_libraries(stridescope_options INTERFACE fmt::fmt)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
if(STRIDESCOPE_PRECOMPILE)
  add_library(stridescope_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(stridescope_headers PRIVATE stridescope_options)
  target_precompile_headers(stridescope_headers PRIVATE <algorithm> <array> <cmath> <functional> <map> <memory>
    <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
endif()

function(stridescope_configure target)
  target_link_libraries(${target} PUBLIC stridescope_options)
  if(STRIDESCOPE_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM stridescope_headers)
  endif()
endfunction()

# A folder of src/ as a library; the other arguments are the layers that it uses.
function(stridescope_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(stridescope_${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/empty.cpp)
  stridescope_configure(stridescope_${name})
  list(TRANSFORM ARGN PREPEND stridescope_ OUTPUT_VARIABLE used)
  target_link_libraries(stridescope_${name} PUBLIC ${used})
endfunction()
