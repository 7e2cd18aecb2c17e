# shellcheck shell=bash

PLANS=$WORK/plans

plans() { "$PYTHON" tests/shim/support/plans.py "$@"; }

write_plans() {
  rm -rf "$PLANS"
  mkdir -p "$PLANS"
  plans write "$PLANS"
}

plans_replay() {
  local plan name results=()
  needs_folder "$HERE/plans"
  use_shim
  once plans write_plans
  use_package
  "$ATENBIND" generate --no-config --target "$HERE/plans" -o "$PACKAGE_WORK"
  build_program "$PACKAGE_WORK/plans" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/plans-driver"
  for plan in "$PLANS"/*.plan; do
    name=$(basename "$plan" .plan)
    mkdir "$SCRATCH/$name"
    (cd "$SCRATCH/$name" && "$PACKAGE_WORK/plans-driver" "$plan" "$PWD/results.pt") || die "the driver stopped in the plan $name"
    results+=("$name" "$SCRATCH/$name/results.pt")
  done
  plans judge "$PLANS" "${results[@]}"
}
