# The pinned versions, and the folder into which `dev` obtains things.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/versions.env pins REGEX "^[A-Z_]+=")
foreach(pin IN LISTS pins)
  string(REGEX MATCH "^([A-Z_]+)=(.*)$" pin "${pin}")
  set(PINNED_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()

if("$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(STRIDESCOPE_CACHE "$ENV{HOME}/.cache/stridescope")
else()
  set(STRIDESCOPE_CACHE "$ENV{XDG_CACHE_HOME}/stridescope")
endif()
