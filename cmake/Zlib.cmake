# zlib and its minizip, built from source because the page needs them too.
stridescope_find_source(zlib zlib contrib/minizip/unzip.c)

set(zlib_sources adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
    contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c)
list(TRANSFORM zlib_sources PREPEND ${zlib_SOURCE_DIR}/)
add_library(stridescope_zlib STATIC EXCLUDE_FROM_ALL ${zlib_sources})
target_include_directories(stridescope_zlib SYSTEM PUBLIC ${zlib_SOURCE_DIR} ${zlib_SOURCE_DIR}/contrib)
# The prefix lets a program link another zlib beside this one.
target_compile_definitions(stridescope_zlib PUBLIC Z_PREFIX PRIVATE NOCRYPT NOUNCRYPT NO_GZIP USE_FILE32API)
if(EMSCRIPTEN)
  # Tables of checksums are computed, which saves the page 9 KB that would not compress.
  target_compile_definitions(stridescope_zlib PRIVATE DYNAMIC_CRC_TABLE)
  target_compile_options(stridescope_zlib PRIVATE -Oz)
else()
  target_compile_options(stridescope_zlib PRIVATE -O2)
endif()
