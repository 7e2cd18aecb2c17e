# shellcheck shell=bash

PLANS=$WORK/plans

plans() { "$PYTHON" tests/shim/support/plans.py "$@"; }

write_plans() {
  rm -rf "$PLANS"
  mkdir -p "$PLANS"
  plans write "$PLANS"
}

plans_replay() {
  local plan name failed=()
  needs_folder "$HERE/plans"
  use_shim
  once plans write_plans
  use_package
  # The driver's sources are named `plans`, after its target.
  "$ATENBIND" generate --no-config --target "$HERE/plans" -o "$PACKAGE_WORK"
  build_program "$PACKAGE_WORK/plans" "$PACKAGE" "$PACKAGE_WORK" "$PACKAGE_WORK/plans-driver"
  for plan in "$PLANS"/*.plan; do
    name=$(basename "$plan" .plan)
    "$PACKAGE_WORK/plans-driver" "$plan" "$SCRATCH/$name.pt" && plans judge "$PLANS" "$name" "$SCRATCH/$name.pt" ||
      failed+=("$name")
  done
  [ ${#failed[@]} -eq 0 ] || die "these plans failed: ${failed[*]}"
}
