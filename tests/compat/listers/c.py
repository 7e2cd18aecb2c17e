"""Lists what the C headers declare, as clang sees it.

usage: python c.py INCLUDE_FOLDER

A struct is one line, so that a new field counts as a change: callers allocate them.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator

Node = dict


def clang(folder: str, *flags: str) -> str:
    command = ["clang", "-xc", "-std=c11", "-DATB_WITH_PRIVATE", "-I", folder, *flags, "-"]
    return subprocess.check_output(command, input="#include <atenbind.h>\n", text=True)


def type_of(node: Node) -> str:
    return node["type"]["qualType"].replace("_Bool", "bool")


def fields(record: Node) -> str:
    """An anonymous union is a record, and then a field without a name."""
    parts = []
    for node in record.get("inner", []):
        if node["kind"] == "RecordDecl":
            parts.append(fields(node))
        elif node["kind"] == "FieldDecl" and "name" in node:
            parts.append(f"{type_of(node)} {node['name']};")
    return f"{record['tagUsed']} {{ {' '.join(parts)} }}"


def constant(node: Node) -> int | None:
    if node["kind"] == "ConstantExpr":
        return int(node["value"])
    values = (constant(inner) for inner in node.get("inner", []))
    return next((value for value in values if value is not None), None)


def declarations(unit: Node) -> Iterator[tuple[str, str]]:
    record = ""
    for node in unit["inner"]:
        if node["kind"] == "FunctionDecl":
            yield node["name"], type_of(node)
        elif node["kind"] == "RecordDecl":
            record = fields(node)
        elif node["kind"] == "TypedefDecl":
            named = type_of(node)
            yield node["name"], record if named.startswith("struct ") else named
        elif node["kind"] == "EnumDecl":
            value = -1
            for member in node["inner"]:
                if member["kind"] == "EnumConstantDecl":
                    given = constant(member)
                    value = value + 1 if given is None else given
                    yield member["name"], str(value)


def macros(text: str) -> Iterator[tuple[str, str]]:
    for name, parameters, body in re.findall(r"(?m)^#define (ATB_\w+)(\([^)]*\))? ?(.*)$", text):
        if parameters:
            yield name, "macro" + re.sub(r"\w+", "_", parameters)
        else:
            yield name, body if body.isdigit() else "macro"


if __name__ == "__main__":
    include = sys.argv[1]
    tree = json.loads(clang(include, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    for name, signature in [*declarations(tree), *macros(clang(include, "-E", "-dM"))]:
        if name.lower().startswith("atb_"):
            print(name, signature, sep="\t")
