# shellcheck shell=bash

summaries_match_python() {
  use_libtorch
  "$ATENBIND" ir --no-config >"$SCRATCH/ir.json"
  ATB_IR=$SCRATCH/ir.json "$PYTHON" tests/hover/test_summaries.py
}
