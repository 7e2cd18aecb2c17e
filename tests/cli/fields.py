"""Each record's fields in the IR must be the rows of its table in the reference.

usage: atenbind ir | python3 fields.py REFERENCE
"""

import json
import re
import sys
from pathlib import Path

# The record that a field holds, alone or in a list.
RECORDS = {
    "operators": "function",
    "runtime": "function",
    "functions": "function",
    "classes": "function",
    "enums": "enum",
    "members": "member",
    "types": "type",
    "parameters": "parameter",
    "results": "result",
    "default": "default",
    "items": "default",
    "variants": "variants",
    "namespaces": "namespace",
    "object_types": "object",
    "parts": "part",
    "callback": "callback",
    "abi": "abi",
    "tags": "constant",
    "flags": "constant",
    "object_kinds": "constant",
}


def exported(record, value):
    if isinstance(value, list):
        for item in value:
            yield from exported(record, item)
    elif isinstance(value, dict):
        for field, item in value.items():
            yield record, field
            yield from exported(RECORDS.get(field, f"{record}.{field}"), item)


def documented(reference):
    record = None
    for line in reference.splitlines():
        if line.startswith("## "):
            record = line.removeprefix("## ")
        elif record and line.startswith("|"):
            yield from ((record, field) for field in re.findall("`(.*?)`", line.split("|")[1]))


def main(reference):
    in_ir = set(exported("api", json.load(sys.stdin)))
    in_reference = set(documented(Path(reference).read_text()))
    for record, field in sorted(in_ir ^ in_reference):
        print(record, field, "is only in the", "IR" if (record, field) in in_ir else "reference")
    sys.exit(in_ir != in_reference)


if __name__ == "__main__":
    main(*sys.argv[1:])
