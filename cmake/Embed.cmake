set(generated ${PROJECT_BINARY_DIR}/generated)
configure_file(${CMAKE_CURRENT_LIST_DIR}/support/embedded_file.hpp ${generated}/embedded/file.hpp COPYONLY)

# Compiles files into `target`. The header "embedded/<table>.hpp" declares `embedded::<table>()`, which lists them in
# the order given, each named by its path below `base`.
function(stridescope_embed target table base)
  file(CONFIGURE OUTPUT ${generated}/embedded/${table}.hpp @ONLY CONTENT [[
#pragma once

#include "embedded/file.hpp"

namespace stridescope::embedded {

std::span<const File> @table@();

}  // namespace stridescope::embedded
]])
  set(source ${generated}/embedded/${table}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  add_custom_command(OUTPUT ${source} DEPENDS ${ARGN} ${script} VERBATIM COMMENT "Embedding ${table}"
    COMMAND ${CMAKE_COMMAND} -DTABLE=${table} -DBASE=${base} "-DFILES=${ARGN}" -DOUTPUT=${source} -P ${script})
  add_library(stridescope_embedded_${table} STATIC EXCLUDE_FROM_ALL ${source})
  target_include_directories(stridescope_embedded_${table} PUBLIC ${generated})
  target_link_libraries(${target} PUBLIC stridescope_embedded_${table})
endfunction()

# Embeds every Python file below `folder`.
function(stridescope_embed_python target table folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.py)
  stridescope_embed(${target} ${table} ${folder} ${files})
endfunction()

# Gives the page the files that follow, which it fetches by base name (web/src/site-files.ts). `target` builds them.
function(stridescope_site_files target)
  if(EMSCRIPTEN)
    add_custom_target(${target} DEPENDS ${ARGN})
    set_property(GLOBAL APPEND PROPERTY STRIDESCOPE_SITE_TARGETS ${target})
    set_property(GLOBAL APPEND PROPERTY STRIDESCOPE_SITE_FILES ${ARGN})
  endif()
endfunction()
