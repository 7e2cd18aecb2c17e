"""Fails if a public name has no doc comment, of its own or from its protocol.

usage: python undocumented.py GRAPH...
"""

import json
import sys
from pathlib import Path

symbols = [each for path in sys.argv[1:] for each in json.loads(Path(path).read_text())["symbols"]]
lacking = [
    ".".join(symbol["pathComponents"])
    for symbol in symbols
    if "docComment" not in symbol and symbol["kind"]["identifier"] != "swift.extension"
]
if lacking or not symbols:
    sys.exit(f"{len(lacking)} of {len(symbols)} names have no sentence: {' '.join(lacking)}")
print(f"# {len(symbols)} names, each with a sentence")
