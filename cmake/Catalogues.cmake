# The files of each language: its catalogue from assets/locales, and fonts for the characters in that catalogue.
include(${CMAKE_CURRENT_LIST_DIR}/Fonts.cmake)
find_program(MSGFMT msgfmt ${required_for_graphics} HINTS ${STRIDESCOPE_CACHE}/tools/bin)

set(language_folder ${PROJECT_BINARY_DIR}/languages)
set(language_files "")

# A further argument is the region of Noto Sans CJK that the language needs. src/text/language.cpp names the same files.
function(stridescope_language tag locale)
  if(NOT MSGFMT)
    return()
  endif()
  set(source ${PROJECT_SOURCE_DIR}/assets/locales/${locale}.po)
  set(files ${language_folder}/${tag}.mo)
  add_custom_command(OUTPUT ${files} DEPENDS ${source} VERBATIM COMMENT "Compiling ${locale}.po"
    COMMAND ${MSGFMT} --endianness=little --no-hash --output-file=${files} ${source})
  foreach(region IN LISTS ARGN)
    foreach(weight Regular Bold)
      stridescope_subset_cjk_font(files ${language_folder}/${tag}-${weight}.otf ${region} ${weight}
                                  --characters-of ${source} DEPENDS ${source})
    endforeach()
  endforeach()
  set(language_files ${language_files} ${files} PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${language_folder})
stridescope_language(zh zh_CN sc)
stridescope_language(ja ja jp)
stridescope_language(ru ru)

if(EMSCRIPTEN)
  # The page fetches a language when it is chosen, so English pays nothing for the others.
  stridescope_site_files(languages ${language_files})
else()
  stridescope_embed(stridescope_text language_files ${language_folder} ${language_files})
endif()
