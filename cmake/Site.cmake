# Makes the site, and the single file in it, from the viewer and the engine. docs/hosting.md tells how they load.
find_program(NODE node REQUIRED HINTS ${STRIDESCOPE_CACHE}/tools/bin)
set(site ${PROJECT_BINARY_DIR}/site)
set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB page_sources CONFIGURE_DEPENDS ${web}/*.* ${web}/src/* ${web}/tools/* ${web}/worker/*)
get_property(site_files GLOBAL PROPERTY STRIDESCOPE_SITE_FILES)
get_property(site_targets GLOBAL PROPERTY STRIDESCOPE_SITE_TARGETS)

# The page never fetches the licences, so they keep their plain name and are no part of the offline copy.
set(licences ${PROJECT_BINARY_DIR}/THIRD-PARTY-LICENCES.txt)
add_custom_command(OUTPUT ${site}/index.html VERBATIM COMMENT "Bundling the page"
  DEPENDS stridescope-web stridescope-engine ${page_sources} ${site_targets} ${site_files} licences ${licences}
  COMMAND ${NODE} ${web}/build.js ${site} ${program} ${site_files}
  COMMAND ${CMAKE_COMMAND} -E copy ${licences} ${site})
add_custom_target(page ALL DEPENDS ${site}/index.html)
