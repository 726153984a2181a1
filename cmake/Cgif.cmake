# cgif, which encodes GIFs, built from source because the page needs it too.
stridescope_find_source(cgif cgif inc/cgif.h)

add_library(stridescope_cgif STATIC EXCLUDE_FROM_ALL ${cgif_SOURCE_DIR}/src/cgif.c ${cgif_SOURCE_DIR}/src/cgif_raw.c)
target_include_directories(stridescope_cgif SYSTEM PUBLIC ${cgif_SOURCE_DIR}/inc)
target_compile_options(stridescope_cgif PRIVATE -O2)
