# shellcheck shell=bash

FINETUNE=$WORK/finetune

prepare_finetuning() {
  mkdir -p "$FINETUNE"
  "$PYTHON" tests/nn/judge_finetune.py prepare "$FINETUNE" "$CACHE/resnet18.a1_in1k.safetensors"
}

# One epoch, and then a second from its checkpoint, must equal Python's two in one run.
finetuning_resumes_with_pythons_bits() {
  local files=("$FINETUNE/weights.safetensors" "$FINETUNE/data.safetensors" "$SCRATCH/checkpoint.pt")
  needs_folder "examples/$TARGET/finetune"
  use_libtorch
  once finetune prepare_finetuning
  use_package
  run_program "$ROOT/examples/$TARGET/finetune" finetune "${files[@]}" 1 >"$SCRATCH/progress"
  "$PACKAGE_WORK/finetune" "${files[@]}" 2 >>"$SCRATCH/progress"
  "$PYTHON" tests/nn/judge_finetune.py judge "$FINETUNE" "$SCRATCH/checkpoint.pt" "$SCRATCH/progress"
  rm "$SCRATCH/checkpoint.pt" # 90 MB
}

record_training_losses() {
  local model
  for model in cnn transformer; do
    "$PYTHON" tests/benchmarks/training_step.py $model 2
  done >"$WORK/training-losses"
}

# The benchmark compares like with like only if each program does Python's work.
training_benchmark_has_pythons_losses() {
  needs_folder "$HERE/train-bench"
  use_libtorch
  once training-losses record_training_losses
  use_package
  run_program "$HERE/train-bench" train-bench cnn 2 >"$SCRATCH/losses"
  "$PACKAGE_WORK/train-bench" transformer 2 >>"$SCRATCH/losses"
  paste -d ' ' "$SCRATCH/losses" "$WORK/training-losses" |
    awk '{ print; if (NF == 4 && $1 > 0 && ($2 / $4 - 1) ^ 2 < 1e-12) agreed++ } END { exit agreed != 2 }'
}
