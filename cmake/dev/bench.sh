# shellcheck shell=bash
# `./dev bench`.

run_bench() {
  exclusively need chromium test-node
  build native stridescope
  build web
  STRIDESCOPE_CLI=$root/build/native/stridescope PYTHONPATH=tests/support python3 -B tests/bench/bench.py
}
