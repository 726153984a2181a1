# Writes OUTPUT, the source of one table of embedded FILES. See Embed.cmake.
set(rows "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name ${BASE} ${path})
  file(SIZE ${path} size)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND rows "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
list(LENGTH FILES count)

file(WRITE ${OUTPUT} "#include \"embedded/${TABLE}.hpp\"

#include <array>

std::span<const stridescope::embedded::File> stridescope::embedded::${TABLE}() {
  static constexpr std::array<File, ${count}> files{{
${rows}  }};
  return files;
}
")
