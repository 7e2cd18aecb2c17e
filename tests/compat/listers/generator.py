"""Lists the generator's commands and flags, the keys of its JSON, and the functions' ids.

usage: python generator.py commands|json|ids ATENBIND SMALL_SNAPSHOT
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator

Lines = Iterator[tuple[str, str]]
RELEASE = "2.14.1"


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def commands(atenbind: str, _snapshot: str) -> Lines:
    for command in re.findall(r"(?m)^  ([a-z-]+) ", output(atenbind, "--help")):
        yield command, "command"
        for flag, value in re.findall(r"(?m)^  (-[\w-]+)( \S)?", output(atenbind, "help", command)):
            yield f"{command} {flag}", "takes a value" if value else "takes no value"


def keys(path: str, value: object) -> Lines:
    yield path, type(value).__name__
    if isinstance(value, dict):
        for key, item in value.items():
            yield from keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from keys(f"{path}[]", item)


def ir(atenbind: str) -> dict:
    return json.loads(output(atenbind, "ir", "--no-config", "--decls", RELEASE))


def json_keys(atenbind: str, snapshot: str) -> Lines:
    yield from keys("ir", ir(atenbind))
    for pair in (("2.10.0", RELEASE), (snapshot, "2.10.0"), ("2.10.0", snapshot)):
        report = output(atenbind, "diff", *pair, "--no-config", "--format", "json")
        yield from keys("diff", json.loads(report))


def ids(atenbind: str, _snapshot: str) -> Lines:
    api = ir(atenbind)
    yield "ir_version", str(api["ir_version"])
    for function in api["operators"] + api["runtime"]:
        yield function["name"], function["id"]
    for enum in api["enums"]:
        for member in enum["members"]:
            yield f"{enum['name']}.{member['name']}", str(member["value"])


if __name__ == "__main__":
    lister = {"commands": commands, "json": json_keys, "ids": ids}[sys.argv[1]]
    for line in set(lister(*sys.argv[2:])):
        print(*line, sep="\t")
