# Reads a unified diff, and fails unless fewer than one hunk in ten changes only comments.
/^(diff|---|\+\+\+) / && !/^--- [|>]/ { next }
/^@@/ { hunks++; comments++; plain = 1; next }
/^[-+]/ && plain && !/^.[ \t]*($|\/\/|--|# )/ { comments--; plain = 0 }
END {
  printf "%s %d of %d", name, comments, hunks
  exit !(hunks > 50 && comments * 10 < hunks)
}
