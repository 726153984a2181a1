# Cuts the fonts down to the characters that the interface draws.
set(STRIDESCOPE_FONT_DIR "" CACHE PATH "A folder that holds Inter and JetBrains Mono")

set(font_characters
    20-7E A0-FF                                   # Latin and Latin-1, with × and ·
    386-3CE                                       # Greek
    400-45F 490-491                               # Cyrillic
    2013-2014 2018-2019 201C-201D 2022 2026       # – — ‘ ’ “ ” • …
    2039-203A 2190-2194 2212 2248 2260 2264-2265  # ‹ › ← ↑ → ↓ ↔ − ≈ ≠ ≤ ≥
    2713 FFFD)                                    # ✓ and the replacement character
list(JOIN font_characters , font_characters)
set(font_subsets ${PROJECT_BINARY_DIR}/fonts)
file(MAKE_DIRECTORY ${font_subsets})

function(stridescope_has_fonttools result python)
  execute_process(COMMAND ${python} -c "import brotli, fontTools.subset" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(FONTTOOLS_PYTHON python3 REQUIRED VALIDATOR stridescope_has_fonttools
             HINTS ${STRIDESCOPE_CACHE}/tools/bin PATHS /usr/bin)

# Makes fonts/<file> in the build folder from the font of the same stem. Dear ImGui uses no hints, kerning or
# ligatures, and code must show none, so all are dropped.
function(stridescope_subset_font file)
  cmake_path(GET file STEM face)
  find_file(${face}_FILE NAMES ${face}.otf ${face}.ttf ${face}.woff2 REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
            PATHS ${STRIDESCOPE_FONT_DIR} /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/jetbrains-mono
                  ${STRIDESCOPE_CACHE}/fonts)
  add_custom_command(OUTPUT ${font_subsets}/${file} DEPENDS ${${face}_FILE} VERBATIM COMMENT "Subsetting ${face}"
    COMMAND ${FONTTOOLS_PYTHON} -m fontTools.subset ${${face}_FILE} --output-file=${font_subsets}/${file}
            --unicodes=${font_characters} --layout-features= --no-hinting --desubroutinize --notdef-outline
            --name-IDs+=13,14)  # The licence travels with the font.
endfunction()

function(stridescope_embed_fonts target)
  set(files Inter-Regular.otf Inter-Medium.otf Inter-SemiBold.otf JetBrainsMono-Regular.ttf JetBrainsMono-Bold.ttf)
  foreach(file IN LISTS files)
    stridescope_subset_font(${file})
  endforeach()
  list(TRANSFORM files PREPEND ${font_subsets}/)
  stridescope_embed(${target} fonts ${font_subsets} ${files})
endfunction()
