# shellcheck shell=bash

docs_build() {
  declare -F build_docs >/dev/null || die "${HERE#"$ROOT"/}/toolchain.sh has no build_docs"
  use_package
  build_docs "$PACKAGE" "$PACKAGE_WORK"
}
