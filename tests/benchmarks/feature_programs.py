"""Builds a language's program for the rounds of features.toml."""

import re

import tomllib
from harness.files import made, read
from harness.places import TESTS

# How a round stands in the place of the program's comment WORKS.
FORMS = {
    "c": 'WORK("{}", {})',
    "fsharp": 'works["{}"] <- inScopes perScope (fun () -> {})',
    "go": '"{}": func() {{ {} }},',
    "haskell": '"{}" -> inScopes perScope (read count) ({})',
    "swift": 'works["{}"] = {{ try drop({}) }}',
}


def build_features(package):
    (frame,) = (package.here / "features").iterdir()
    rounds, language = tomllib.loads(read(TESTS / "benchmarks/features.toml")), package.language
    lines = [FORMS[language].format(name, each[language]) for name, each in rounds.items()]

    def filled(mark):
        return "\n".join(mark[1] + line for line in lines)

    text = re.sub(r"(?m)^(\s*)(//|--) WORKS$", filled, read(frame))
    source = made(package.work / "sources/features") / frame.name
    if not source.exists() or read(source) != text:
        source.write_text(text)
    return package.program(source.parent)
