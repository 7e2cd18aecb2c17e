"""Compares the reports of `atenbind diff` with kinds.txt, and with the lines that a compiler refused."""

import json
import re
import sys
from pathlib import Path
from typing import Any

LANGUAGES = ["c", "fsharp", "go", "haskell", "swift"]

Line = tuple[str, int]


def read_kinds() -> list[list[str]]:
    lines = Path(__file__).with_name("kinds.txt").read_text().splitlines()
    return [
        [field.strip() for field in line.split("|")] for line in lines if not line.startswith("#")
    ]


def write_yaml(side: str) -> None:
    for name, old, new, _ in read_kinds():
        schema = old if side == "old" else new
        if schema:
            print(f"- func: k::{name}" + re.sub(r"\bT\b", "Tensor", schema))


def verdicts_in(report: Any, language: str) -> dict[str, str]:
    found = {}
    for item in report["added"] + report["removed"] + report["changed"]:
        verdict = item["languages"][language]
        found[item["name"].removeprefix("k::")] = "-xs"[verdict["breaks"] + verdict["silent"]]
    return found


def lines_in(report: Any, language: str, silent: bool) -> set[Line]:
    uses = [use for use in report["uses"] if use["language"] == language and use["breaks"]]
    return {(use["file"], use["line"]) for use in uses if use["silent"] == silent}


def judge_kinds(language: str, source: str, refused: set[Line]) -> list[str]:
    report = json.loads(Path("kinds.json").read_text())
    used = json.loads(Path("kinds-used.json").read_text())
    reported = verdicts_in(report, language)
    text = [line.lower().replace("_", "") for line in Path(source).read_text().splitlines()]
    problems = []
    for name, old, _, verdicts in read_kinds():
        right, verdict = verdicts[LANGUAGES.index(language)], reported.get(name, "-")
        word = "k" + name.split(".")[0].replace("_", "")
        calls = {(source, number) for number, line in enumerate(text, 1) if word in line}
        proven = {"-": not calls & refused, "x": bool(calls & refused), "s": bool(calls - refused)}
        if verdict != right or (old and not (calls and proven[verdict])):
            problems.append(
                f"{name}: {right} is right, diff says {verdict}; refused: {sorted(calls & refused)}"
            )
    # A silent break is one that the compiler lets through.
    named, own = lines_in(used, language, False), {line for line in refused if line[0] == source}
    if named != own:
        problems.append(f"--used-in and the compiler disagree on {sorted(named ^ own)}")
    return problems


def judge(language: str, source: str, log: str) -> None:
    pattern = r"^(?:\./)?((?:app|kinds)/\w+\.\w+)[:(](\d+)[:,]"
    refused = {(path, int(line)) for path, line in re.findall(pattern, Path(log).read_text(), re.M)}
    problems = judge_kinds(language, source, refused)
    named = lines_in(json.loads(Path("app.json").read_text()), language, False)
    broken = {line for line in refused if line[0].startswith("app/")}
    if named != broken or not broken:
        problems.append(
            f"the report names {sorted(named)}, and the compiler refuses {sorted(broken)}"
        )
    if problems:
        sys.exit("\n".join(problems))
    print(
        f"# {len(read_kinds())} verdicts agree, and the report names just the {len(broken)} lines that break"
    )


if __name__ == "__main__":
    if sys.argv[1] == "yaml":
        write_yaml(sys.argv[2])
    else:
        judge(*sys.argv[1:])
