"""Prints docs/coming-from-pytorch.md, with all below its mark made anew from the `lines` programs."""

import re
import sys
import textwrap
from pathlib import Path

PAGE = Path("docs/coming-from-pytorch.md")
MARK = "<!-- The rest is made from the programs, by `ACCEPT=1 scripts/test tour`. -->\n"
SOURCES = {
    "Python": "tests/bindings/tour/lines.py",
    "Go": "tests/targets/go/lines/main.go",
    "Haskell": "tests/targets/haskell/lines/Main.hs",
    "F#": "tests/targets/fsharp/lines/Program.fs",
    "Swift": "tests/targets/swift/lines/main.swift",
    "C": "tests/targets/c/lines/main.c",
}
WIDTH = 100  # GitHub shows about this many columns without scrolling
PART = re.compile(r"(.*?) *(?:#|//|--) part of (\w+)")
REPORT = re.compile(r'\s*(?:try )?report[ (]+"(\w+)"')


def named_lines(source):
    """The code above each report, as far as a blank line, by the report's name.

    An earlier paragraph that ends in the comment `part of NAME` comes before it.
    """
    found, paragraph = {}, []
    for line in Path(source).read_text().expandtabs(4).splitlines():
        if part := PART.fullmatch(line):
            found.setdefault(part[2], []).extend([*paragraph, *filter(None, [part[1]])])
        elif report := REPORT.match(line):
            found.setdefault(report[1], []).extend(
                textwrap.dedent("\n".join(paragraph)).splitlines()
            )
        paragraph = [] if part or REPORT.match(line) or not line.strip() else [*paragraph, line]
    return found


def block(name, programs):
    rows = []
    for language, lines in programs.items():
        if not lines.get(name):
            sys.exit(f"{SOURCES[language]} has no code for the line '{name}'")
        code = lines[name][1:] if language == "Python" else lines[name]  # less its title
        for index, text in enumerate(code):
            rows.append(f"{'' if index else language:9}{text}")
            if len(rows[-1]) > WIDTH:
                sys.exit(f"{SOURCES[language]}: the line '{name}' is too wide for the page")
    return "\n".join(["```text", *rows, "```"])


def main():
    programs = {language: named_lines(source) for language, source in SOURCES.items()}
    parts = [PAGE.read_text().partition(MARK)[0] + MARK.rstrip()]
    for line in Path(SOURCES["Python"]).read_text().splitlines():
        if line.startswith("## "):
            parts.append(line)
        elif report := REPORT.match(line):
            title = programs["Python"][report[1]][0].removeprefix("# ")
            parts += [f"**{title}**", block(report[1], programs)]
    print("\n\n".join(parts))


main()
