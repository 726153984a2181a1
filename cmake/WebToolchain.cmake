# The Emscripten that `dev` chose. `emcmake cmake --preset web` replaces this file with its own.
include(${CMAKE_CURRENT_LIST_DIR}/Cache.cmake)

if(NOT EXISTS ${STRIDESCOPE_CACHE}/emscripten/emcc)
  message(FATAL_ERROR "Emscripten is missing: run `./dev setup`, or use your own with `emcmake cmake --preset web`.")
endif()
file(REAL_PATH ${STRIDESCOPE_CACHE}/emscripten emscripten_root)
include(${emscripten_root}/cmake/Modules/Platform/Emscripten.cmake)
