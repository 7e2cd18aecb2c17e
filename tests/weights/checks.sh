# shellcheck shell=bash

TRANSFORMERS=$CACHE/transformers

# Beside the environment of libtorch, which other tests share as it is.
install_transformers() {
  local wanted
  wanted="transformers==5.27.1 for $("$PYTHON" --version)"
  [ "$(cat "$TRANSFORMERS/.atenbind-specs" 2>/dev/null)" != "$wanted" ] || return 0
  rm -rf "$TRANSFORMERS"
  quietly "$PYTHON" -m pip install --retries 1 --no-compile --target "$TRANSFORMERS" "${wanted%% *}" &&
    echo "$wanted" >"$TRANSFORMERS/.atenbind-specs"
}

gpt2_equals_pytorch() {
  use_libtorch
  alone install_transformers || skip "the reference is transformers, which pip could not install"
  use_package
  build_program "$ROOT/examples/go/gpt2" "$PACKAGE" "$PACKAGE_WORK" "$SCRATCH/gpt2"
  PYTHONPATH=$TRANSFORMERS "$PYTHON" tests/weights/gpt2.py "$SCRATCH/gpt2" "$SCRATCH" "$CACHE/hub"
}

models_in_use() {
  use_fixtures
  with_shim_python tests/weights/models.py
}
