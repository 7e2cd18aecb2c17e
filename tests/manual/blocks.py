"""The manual's fenced blocks in the languages of the bindings.

usage: blocks.py check                    fails unless a test stands behind each block
       blocks.py extract LANGUAGE FOLDER  writes each program to FOLDER/NAME/, and its output to NAME.txt

The line above a block says what it is:

<!-- tested: FILE -->  a whole program, to be saved under that name. The next block is its output.
<!-- from: PATH -->    some lines of a source that the tests build, in their order there.
"""

import re
import shutil
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

LANGUAGES = {folder.name for folder in Path("tests/targets").iterdir()}
FENCED = re.compile(r"^(?: *<!-- (\w+): (\S+) -->\n)? *```(\S*).*\n((?:.*\n)*?) *```$", re.M)


@dataclass
class Block:
    page: Path
    line: int
    mark: str | None
    path: str | None
    language: str
    text: str
    following: "Block | None" = None


def read_blocks():
    for page in sorted(
        [*Path().glob("*.md"), *Path("docs").glob("*.md"), Path("examples/README.md")]
    ):
        text, blocks = page.read_text(), []
        for match in FENCED.finditer(text):
            mark, path, language, body = match.groups()
            line = text.count("\n", 0, match.start()) + 1
            blocks.append(Block(page, line, mark, path, language, textwrap.dedent(body)))
        for block, following in zip(blocks, blocks[1:]):
            block.following = following
        yield from blocks


def fault_of_fragment(block):
    source = Path(block.path)
    folders = [Path(parent, block.language) for parent in ("tests/targets", "examples")]
    if not source.is_file() or not any(map(source.is_relative_to, folders)):
        return f"{source} is no file in {folders[0]} or {folders[1]}"
    remaining = map(str.split, source.read_text().splitlines())
    for line in block.text.splitlines():
        if line.strip() and line.split() not in remaining:
            return f"{source} lacks this line, or has it earlier: {line.strip()}"
    return None


def fault_of(block):
    if block.language not in LANGUAGES:
        return block.mark and f"a marked block must be one of {', '.join(sorted(LANGUAGES))}"
    if block.mark == "from":
        return fault_of_fragment(block)
    if block.mark != "tested":
        return "no test runs this block: mark it `<!-- tested: FILE -->` or `<!-- from: PATH -->`"
    if not block.following or block.following.language != "text":
        return "the next block must be a `text` one, with this program's output"
    return None


def check():
    blocks = list(read_blocks())
    faults = [
        f"{block.page}:{block.line}: {fault}" for block in blocks if (fault := fault_of(block))
    ]
    if faults:
        sys.exit("\n".join(faults))
    marks = [block.mark for block in blocks]
    print(f"# {marks.count('tested')} programs and {marks.count('from')} fragments")


def extract(language, folder):
    files = {}
    programs = [b for b in read_blocks() if b.mark == "tested" and b.language == language]
    for number, block in enumerate(programs, 1):
        if fault := fault_of(block):
            sys.exit(f"{block.page}:{block.line}: {fault}")
        name = f"{block.page.stem.lower().replace('-', '_')}{number}"
        files[folder / name / block.path] = block.text
        files[folder / f"{name}.txt"] = block.following.text
    # Files that are left alone are not compiled again.
    if files != {path: path.read_text() for path in folder.rglob("*") if path.is_file()}:
        shutil.rmtree(folder, ignore_errors=True)
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


match sys.argv[1:]:
    case ["check"]:
        check()
    case ["extract", language, folder]:
        extract(language, Path(folder))
    case _:
        sys.exit(__doc__)
