# Groups sources into unity batches of about `files_per_batch`, so that the standard headers are parsed less often.
#
# CMake's own batches suit a compiler cache badly: a new file shifts every later batch, and they name their files by
# absolute path. Here a file's batch follows from a hash of its name, and changes only when the batches double.
set(files_per_batch 10)

function(stridescope_unity_batches result target)
  list(LENGTH ARGN file_count)
  set(batch_count 1)
  set(capacity ${files_per_batch})
  while(capacity LESS file_count)
    math(EXPR batch_count "${batch_count} * 2")
    math(EXPR capacity "${capacity} * 2")
  endwhile()

  set(batches "")
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MD5 hash ${name})
    string(SUBSTRING ${hash} 0 6 hash)
    math(EXPR batch "0x${hash} % ${batch_count}")
    list(APPEND batches ${batch})
    file(RELATIVE_PATH name ${PROJECT_BINARY_DIR}/unity ${source})
    string(APPEND text_${batch} "#include \"${name}\"\n")
  endforeach()

  list(REMOVE_DUPLICATES batches)
  set(files "")
  foreach(batch IN LISTS batches)
    set(file ${PROJECT_BINARY_DIR}/unity/${target}_${batch}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_${batch}}")
    list(APPEND files ${file})
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()
