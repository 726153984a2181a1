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

interop_files() {
  local folder=$root/build/interop
  exclusively obtain_reference
  build native stridescope
  cmake --install build/native --prefix "$folder/installed" >/dev/null
  cmake -GNinja -S docs/examples/pairs -B "$folder/pairs" "-DCMAKE_PREFIX_PATH=$folder/installed" >/dev/null
  cmake --build "$folder/pairs" >&2
  build_with_libtorch docs/examples/libtorch_pairs.cpp
  build_with_libtorch tests/interop/read_archive.cpp
  STRIDESCOPE_CLI=$root/build/native/stridescope STRIDESCOPE_INTEROP=$folder PYTHONPATH=tests/support \
    "$reference_prefix/bin/python" -B -m unittest discover -s tests/interop
}

# The recorder is tested as pip installs it, away from the checkout's sources.
install_wheel() {
  exclusively obtain_reference
  build native stridescope
  run_viewer
  rm -rf build/interop/{wheel,site}
  mkdir -p build/interop/wheel
  STRIDESCOPE_VIEWER=build/viewer "$reference_prefix/bin/python" -B cmake/support/wheel_backend.py build/interop/wheel
  "$reference_prefix/bin/python" -m pip install --quiet --no-index --no-deps --no-compile --target build/interop/site \
    build/interop/wheel/*.whl
  export PYTHONPATH=$root/build/interop/site PYTHONDONTWRITEBYTECODE=1 STRIDESCOPE_CLI=$root/build/native/stridescope
}

# test_recorder_with PREFIX MODULES...
test_recorder_with() {
  install_wheel
  (cd tests/recorder && "$1/bin/python" -m unittest "${@:2}")
}

interop_recorder() { test_recorder_with "$reference_prefix" test_recorder test_workers test_agreement; }

interop_oldest() {
  local prefix=$cache/torch-$OLDEST_PYTORCH_VERSION
  exclusively conda_prefix "$prefix" "python=$OLDEST_PYTHON_VERSION" "pytorch-cpu=$OLDEST_PYTORCH_VERSION" numpy
  test_recorder_with "$prefix" test_recorder test_workers
}

# timm needs torchvision, which lags behind the reference PyTorch.
models_prefix=$cache/torch-$MODELS_PYTORCH_VERSION-models
obtain_models() {
  conda_prefix "$models_prefix" "python=$PYTHON_VERSION" "pytorch-cpu=$MODELS_PYTORCH_VERSION" \
    "transformers=$TRANSFORMERS_VERSION" "timm=$TIMM_VERSION" "jupyterlab=$JUPYTERLAB_VERSION"
}

interop_models() {
  exclusively obtain_models
  HF_HUB_OFFLINE=1 test_recorder_with "$models_prefix" test_models
}

interop_notebook() {
  exclusively obtain_models
  exclusively need chromium test-node
  install_wheel
  STRIDESCOPE_JUPYTER=$models_prefix/bin/python node --test --test-reporter=spec tests/recorder/notebook.test.mjs
}

run_interop() {
  local part
  if (($# == 0)); then set -- files recorder oldest models notebook; fi
  for part in "$@"; do
    declare -F "interop_$part" >/dev/null || wrong_usage "interop has no part '$part'"
  done
  run_parts interop "$@"
}
