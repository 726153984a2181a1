# Cuts the fonts down to the characters that the interface draws.
set(STRIDESCOPE_FONT_DIR "" CACHE PATH "A folder that holds Inter, JetBrains Mono and Noto Sans CJK")

set(signs
    20-7E A0 AB B2 B7 BB D7 F7                    # ASCII, a space that does not break, and « ² · » × ÷
    2013-2014 2018-2019 201C-201D 2022 2026       # – — ‘ ’ “ ” • …
    2039-203A 2190-2194 2212 2248 2260 2264-2265  # ‹ › ← ↑ → ↓ ↔ − ≈ ≠ ≤ ≥
    2713 FFFD)                                    # ✓ and the replacement character
list(JOIN signs , signs)
set(letters A0-FF,386-3CE,400-45F,490-491)        # Latin-1, Greek and Cyrillic
set(font_subsets ${PROJECT_BINARY_DIR}/fonts)
file(MAKE_DIRECTORY ${font_subsets})

# The command line alone builds without the fonts and gettext. It then draws with the system's fonts, and in English.
if(STRIDESCOPE_GRAPHICS)
  set(required_for_graphics REQUIRED)
endif()

function(stridescope_has_fonttools result python)
  execute_process(COMMAND ${python} -c "import brotli, fontTools.subset" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(FONTTOOLS_PYTHON python3 ${required_for_graphics} VALIDATOR stridescope_has_fonttools
             HINTS ${STRIDESCOPE_CACHE}/tools/bin PATHS /usr/bin)

# Makes `output` from the first font that is found of NAMES, and adds it to the list `made`. OPTIONS are those of
# subset_font.py.
function(stridescope_subset_font made output)
  cmake_parse_arguments(PARSE_ARGV 2 font "" "" "NAMES;OPTIONS;DEPENDS")
  list(GET font_NAMES 0 face)
  cmake_path(GET face STEM face)
  find_file(${face}_FILE NAMES ${font_NAMES} ${required_for_graphics} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
            PATHS ${STRIDESCOPE_FONT_DIR} /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/jetbrains-mono
                  /usr/share/fonts/opentype/noto ${STRIDESCOPE_CACHE}/fonts ${STRIDESCOPE_CACHE}/tools/fonts)
  if(NOT ${face}_FILE OR NOT FONTTOOLS_PYTHON)
    return()
  endif()
  set(${made} ${${made}} ${output} PARENT_SCOPE)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/subset_font.py)
  add_custom_command(OUTPUT ${output} DEPENDS ${${face}_FILE} ${script} ${font_DEPENDS} VERBATIM
    COMMENT "Subsetting ${face}"
    COMMAND ${FONTTOOLS_PYTHON} ${script} ${${face}_FILE} ${output} --cache ${STRIDESCOPE_CACHE}/font-subsets
            ${font_OPTIONS})
endfunction()

# The same for Noto Sans CJK, with the forms of one region: sc or jp. Debian has all regions in one collection,
# and conda-forge has all weights in one variable font.
function(stridescope_subset_cjk_font made output region weight)
  set(index_of_jp 0)
  set(index_of_sc 2)
  set(weight_of_Regular 400)
  set(weight_of_Bold 700)
  stridescope_subset_font(${made} ${output}
    NAMES NotoSansCJK${region}-${weight}.otf NotoSansCJK-${weight}.ttc NotoSansCJK${region}-VF.ttf
    OPTIONS --index ${index_of_${region}} --weight ${weight_of_${weight}} ${ARGN})
  return(PROPAGATE ${made})
endfunction()

set(whole_fonts "")
set(first_fonts "")
foreach(file Inter-Regular.otf Inter-Medium.otf Inter-SemiBold.otf JetBrainsMono-Regular.ttf JetBrainsMono-Bold.ttf)
  cmake_path(GET file STEM face)
  set(names NAMES ${face}.otf ${face}.ttf ${face}.woff2)
  stridescope_subset_font(whole_fonts ${font_subsets}/${file} ${names} OPTIONS --unicodes ${signs},${letters})
  if(EMSCRIPTEN)
    stridescope_subset_font(first_fonts ${font_subsets}/first-${file} ${names} OPTIONS --unicodes ${signs})
  endif()
endforeach()

if(EMSCRIPTEN)
  # The first picture in English needs no other letters, and they are three fifths of each font.
  set(embedded_fonts ${first_fonts})
  stridescope_site_files(whole_fonts ${whole_fonts})
else()
  set(embedded_fonts ${whole_fonts})
endif()

# The menu names every language in its own script, before any language's fonts have been fetched.
set(language_names ${PROJECT_SOURCE_DIR}/src/text/language.cpp)
stridescope_subset_cjk_font(embedded_fonts ${font_subsets}/LanguageNames.otf sc Regular
                            --characters-of ${language_names} DEPENDS ${language_names})

stridescope_embed(stridescope_text fonts ${font_subsets} ${embedded_fonts})

if(NOT EMSCRIPTEN)
  stridescope_find_headers(stb stb_image.h)
  add_library(stridescope_png_reader STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/support/stb_image.c)
  target_include_directories(stridescope_png_reader SYSTEM PUBLIC ${library_headers})
  target_link_libraries(stridescope_text PRIVATE stridescope_png_reader)
endif()
