# The layer that writes SVG, PNG and GIF.
include(${CMAKE_CURRENT_LIST_DIR}/Cgif.cmake)

stridescope_find_headers(stb stb_truetype.h)
add_library(stridescope_truetype STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/support/stb_truetype.c)
target_include_directories(stridescope_truetype SYSTEM PUBLIC ${library_headers})
target_compile_options(stridescope_truetype PRIVATE $<IF:$<BOOL:${EMSCRIPTEN}>,-Oz,-O2>)

stridescope_layer(export player)
target_link_libraries(stridescope_export PRIVATE stridescope_cgif stridescope_truetype stridescope_zlib)
