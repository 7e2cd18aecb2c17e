name: atenbind
description: Check that a project's generated libtorch bindings are up to date.
branding:
  icon: check
  color: orange
inputs:
  args:
    description: The command and its flags, split at white space.
    default: check --format github
  working-directory:
    description: A folder at or below the project's atenbind.yaml.
    default: .
runs:
  using: composite
  steps:
    - name: Run atenbind
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a words <<<"$ARGS" || true
        ATENBIND_INSTALL=yes "$GITHUB_ACTION_PATH/scripts/run" "${words[@]}"
