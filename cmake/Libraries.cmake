# Header-only libraries are linked into one folder of the build, because the folder in which they are installed
# also holds the host's C library, which Emscripten must not see.
set(library_headers ${PROJECT_BINARY_DIR}/libraries)
file(MAKE_DIRECTORY ${library_headers})

function(stridescope_find_headers folder header)
  find_path(${folder}_INCLUDE_DIR ${folder}/${header} REQUIRED NO_CMAKE_FIND_ROOT_PATH
            HINTS ${STRIDESCOPE_CACHE}/tools/include PATHS /usr/local/include /usr/include /opt/homebrew/include)
  file(CREATE_LINK ${${folder}_INCLUDE_DIR}/${folder} ${library_headers}/${folder} SYMBOLIC)
endfunction()

stridescope_find_headers(fmt format-inl.h)
stridescope_find_headers(nlohmann json.hpp)
if(PROJECT_IS_TOP_LEVEL AND NOT EMSCRIPTEN)
  stridescope_find_headers(CLI CLI.hpp)
  stridescope_find_headers(doctest doctest.h)
endif()

add_library(stridescope_libraries STATIC ${CMAKE_CURRENT_LIST_DIR}/support/fmt.cpp)
target_include_directories(stridescope_libraries SYSTEM PUBLIC ${library_headers})
# Nothing is formatted by locale, and std::locale would weigh on the page. {fmt} 9 and 11 spell that differently.
target_compile_definitions(stridescope_libraries PUBLIC FMT_STATIC_THOUSANDS_SEPARATOR=44 FMT_USE_LOCALE=0)
if(EMSCRIPTEN)
  target_compile_definitions(stridescope_libraries PUBLIC FMT_USE_INT128=0 FMT_USE_LONG_DOUBLE=0 FMT_USE_FLOAT128=0)
endif()
