# shellcheck shell=bash
# Completion for atenbind. The commands, flags and targets come from its own help.

_atenbind() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
  if [ "$COMP_CWORD" -eq 1 ] || [ "$previous" = help ]; then
    words="help --version $("$1" --help | sed -n 's/^  \([a-z-]*\) .*/\1/p')"
  elif [ "$previous" = --target ]; then
    words=$("$1" --help | sed -n 's/^Bundled targets: //p' | tr -d ,)
  elif [ "$previous" = --format ]; then
    words="text markdown json"
    [ "${COMP_WORDS[1]}" != check ] || words="text github json"
  elif [[ $current == -* ]]; then
    words="--help $("$1" help "${COMP_WORDS[1]}" 2>/dev/null | sed -n 's/^  \(-[a-z-]*\) .*/\1/p')"
  fi
  # shellcheck disable=SC2207 # the words hold no spaces, and old bash has no mapfile
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}

complete -o default -F _atenbind atenbind
