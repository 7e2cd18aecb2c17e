"""Short ways to say what a command must print."""

import re

from .commands import atenbind, run
from .files import read, write


def gives(status, text, *words, **options):
    """atenbind must exit with that status, and print the text. Returns all that it printed."""
    __tracebackhide__ = True
    output = atenbind(*words, status=status, merged=True, **options)
    assert text in output
    return output


def schemas(path, *lines):
    return write(path, *(f"- func: {line}" for line in lines))


def two_operators(path):
    return schemas(path, "alpha(Tensor self) -> Tensor", "zeta(Tensor self, int n=1) -> Tensor")


def has_line(path, pattern):
    return re.search(f"^{pattern}", read(path), re.M)


def completions(script, program, *words):
    """What bash offers for the last word."""
    body = 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _atenbind "$1"; echo "${COMPREPLY[@]}"'
    return run("bash -c", body, script, program, *words).split()
