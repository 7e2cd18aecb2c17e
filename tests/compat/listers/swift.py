"""Lists the public symbols and conformances in Swift's symbol graphs.

usage: python swift.py GRAPH...
"""

import json
import re
import sys
from pathlib import Path

# The compiler adds these by itself, and which ones depends on its release.
IMPLICIT = re.compile(r"Swift\.(Copyable|Escapable|SendableMetatype|BitwiseCopyable)")


def signature(symbol: dict) -> str:
    """Without what a caller cannot see: the parameters' inner names, and attributes."""
    shown = [
        fragment["spelling"]
        for fragment in symbol["declarationFragments"]
        if fragment["kind"] != "internalParam"
    ]
    text = re.sub(r"@(?!escaping)\w+(\(\w+\))?", "", "".join(shown))
    text = text.replace("Value.Value", "Value")  # an alias, which is shown for it in some files
    return " ".join(text.split()).replace(" :", ":")


def main(paths: list[str]) -> None:
    for path in paths:
        graph = json.loads(Path(path).read_text())
        names = {}
        for symbol in graph["symbols"]:
            name = ".".join([graph["module"]["name"], *symbol["pathComponents"]])
            names[symbol["identifier"]["precise"]] = name
            print(name, signature(symbol), sep="\t")
        for link in graph["relationships"]:
            if link["kind"] in ("conformsTo", "inheritsFrom"):
                source, target = link["source"], link["target"]
                target = names.get(target) or link.get("targetFallback", target)
                if not IMPLICIT.fullmatch(target):
                    print(names.get(source, source), f"is a {target}", sep="\t")


if __name__ == "__main__":
    main(sys.argv[1:])
