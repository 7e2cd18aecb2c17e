# shellcheck shell=bash

# Any release will do, so these tests have builds of their own.
use_cuda() {
  has nvidia-smi || skip "there is no CUDA device"
  export PYTHON=${CUDA_PYTHON:-python3} PYTHONDONTWRITEBYTECODE=1 ATB_DEVICE=cuda OMP_NUM_THREADS=1
  "$PYTHON" -c 'import sys, torch; sys.exit(not torch.cuda.is_available())' 2>/dev/null ||
    skip "$PYTHON has no PyTorch that sees a CUDA device; CUDA_PYTHON names another"
  LIBTORCH=$("$PYTHON" -c 'import torch; print(torch.__path__[0])')
  [ -f "$LIBTORCH/include/ATen/Operators.h" ] || LIBTORCH=$("$PYTHON" -c 'import sys; print(sys.prefix)')
  export LIBTORCH HAS_LIBTORCH=yes WORK=$BUILD/test/gpu
  use_shim
}

shim_tests_pass() {
  use_cuda
  "$PYTHON" -m unittest discover -s tests/shim
}

plans_run() {
  local file names=()
  use_cuda
  for file in tests/plans/[!_]*.py; do names+=("$(basename "$file" .py)"); done
  "$PYTHON" tests/shim/support/plans.py run "${names[@]}"
}

memory_comes_back() {
  use_cuda
  locked device "$PYTHON" tests/gpu/test_memory.py
}

# Some of them fill the device's memory.
cases_pass_on_cuda() {
  use_cuda
  use_fixtures
  use_package
  locked device run_cases "$PACKAGE" "$PACKAGE_WORK" "$FIXTURES"
}

# Of the operators that this libtorch declares as the binding does.
record_on_cuda() {
  "$ATENBIND" conform --libtorch "$LIBTORCH" -o "$WORK/kit" --no-samples
  "$PYTHON" -c 'import json, sys; print(*(fn["schema"] for fn in json.load(sys.stdin)["operators"]), sep="\n")' <"$ATB_IR" |
    LC_ALL=C sort | LC_ALL=C comm -12 - "$WORK/kit/operators.txt" >"$WORK/kit/shared.txt"
  "$PYTHON" targets/conformance/record.py "$WORK"/kit/{shared.txt,recording.bin,unrun.txt}
}

samples_replay() {
  use_cuda
  once recording record_on_cuda
  use_package
  "$ATENBIND" generate --no-config --target "$HERE/conformance" -o "$PACKAGE_WORK"
  build_program "$PACKAGE_WORK/conformance" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/driver"
  ATB_CONFORMANCE=replay:$WORK/kit/recording.bin "$PACKAGE_WORK/driver" "$WORK/kit/atenbind-library/libconformance.so" |
    tee "$SCRATCH/log"
  grep -E '^[0-9]{4} overloads replayed bit for bit' "$SCRATCH/log" | sed 's/^/# /'
}
