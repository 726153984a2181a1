# shellcheck shell=bash
# `./dev interop`, which needs too much for `./dev test`.

# build_with_libtorch SOURCE
build_with_libtorch() {
  local program include=$reference_prefix/include libraries=$reference_prefix/lib
  program=build/interop/$(basename "$1" .cpp)
  if [[ $program -nt $1 ]]; then return 0; fi
  say "Compiling $1 against libtorch"
  c++ -std=c++20 "$1" -o "$program" -I"$include" -I"$include/torch/csrc/api/include" -L"$libraries" \
    -Wl,-rpath,"$libraries" -ltorch -ltorch_cpu -lc10
}

run_interop() {
  local folder=$root/build/interop
  exclusively obtain_reference
  build native stridescope
  cmake --install build/native --prefix "$folder/installed" >/dev/null
  cmake -GNinja -S docs/examples/pairs -B "$folder/pairs" "-DCMAKE_PREFIX_PATH=$folder/installed" >/dev/null
  cmake --build "$folder/pairs" >&2
  build_with_libtorch docs/examples/libtorch_pairs.cpp
  build_with_libtorch tests/interop/read_archive.cpp
  STRIDESCOPE_CLI=$root/build/native/stridescope STRIDESCOPE_INTEROP=$folder PYTHONPATH=tests/support \
    "$reference_prefix/bin/python" -B -m unittest discover -s tests/interop "$@"
}
