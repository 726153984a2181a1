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

# Sets <name>_SOURCE_DIR to a library's source, known by the file `landmark`: the folder that the user names, else the
# one that `dev` obtained, else a clone of its repository.
function(stridescope_find_source name title landmark)
  string(TOUPPER ${name} upper)
  set(named STRIDESCOPE_${upper}_DIR)
  set(repository STRIDESCOPE_${upper}_REPOSITORY)
  set(${named} "" CACHE PATH "A folder that holds the source of ${title}")
  set(${repository} ${PINNED_${upper}_REPOSITORY} CACHE STRING "Where to clone ${title} from")
  if(NOT ${named} AND NOT "$ENV{${named}}" STREQUAL "")
    set(${named} "$ENV{${named}}" CACHE PATH "" FORCE)
  endif()

  if(${named})
    set(folder ${${named}})
  elseif(EXISTS ${STRIDESCOPE_CACHE}/${name}/${landmark})
    set(folder ${STRIDESCOPE_CACHE}/${name})
  else()
    message(STATUS "Cloning ${title} ${PINNED_${upper}_TAG} from ${${repository}}")
    include(FetchContent)
    # A subfolder that does not exist keeps the library's own CMake files out of the build.
    FetchContent_Declare(${name} GIT_REPOSITORY ${${repository}} GIT_TAG ${PINNED_${upper}_TAG} GIT_SHALLOW ON
                         SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(folder ${${name}_SOURCE_DIR})
  endif()

  if(NOT EXISTS ${folder}/${landmark})
    message(FATAL_ERROR "${folder} does not hold the source of ${title}: ${landmark} is missing.")
  endif()
  set(${name}_SOURCE_DIR ${folder} PARENT_SCOPE)
endfunction()
