# shellcheck shell=bash
# The checks that take too long, or need too much, for `./dev test`.

# The files that each fuzz target starts from, in tests/archive/files and tests/archive/made.
fuzz_seeds() {
  case $1 in
    zip) echo '*.pt *.npz' ;;
    legacy) echo '*legacy*' ;;
    safetensors | npy) echo "*.$1" ;;
    *) wrong_usage "there is no fuzz target '$1'" ;;
  esac
}

# Its limit counts processor time, where libFuzzer's own would count the clock.
fuzz_target() {
  local target=$1 seconds=$2 folder=build/fuzz/$1 patterns pattern status=0
  read -ra patterns <<<"$(fuzz_seeds "$target")"
  mkdir -p "$folder/corpus"
  for pattern in "${patterns[@]}"; do
    find tests/archive -type f -name "$pattern" -exec cp {} "$folder/corpus" \;
  done
  say "Fuzzing $target for $seconds s of processor time; its log is $folder/log"
  (
    ulimit -c 0 && ulimit -S -t "$seconds"
    STRIDESCOPE_FUZZ_TARGET=$target build/fuzz/tests/fuzz_archive -max_len=8192 -timeout=120 \
      -artifact_prefix="$folder/" "$folder/corpus" || exit
  ) &>"$folder/log" || status=$?
  if ((status <= 128)) || [[ $(kill -l "$status") != XCPU ]]; then
    tail -n 40 "$folder/log" >&2
    fail "fuzzing $target found a fault; once it is fixed, keep the input in tests/archive/findings"
  fi
  say "No fault in $target: $(grep '^#' "$folder/log" | tail -n 1)"
}

# run_fuzzers [--seconds N] [TARGETS...]
run_fuzzers() {
  local seconds=600 target
  if [[ ${1:-} == --seconds ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || wrong_usage "--seconds needs a number"
    seconds=$2
    shift 2
  fi
  if (($# == 0)); then set -- zip legacy safetensors npy; fi
  for target in "$@"; do fuzz_seeds "$target" >/dev/null; done
  build fuzz fuzz_archive
  for target in "$@"; do fuzz_target "$target" "$seconds"; done
}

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
