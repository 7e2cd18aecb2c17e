"""The manual's fenced blocks in the languages of the bindings.

The line above a block says what it is:

<!-- tested: FILE -->  a whole program, to be saved under that name. The next block is its output.
<!-- from: PATH -->    some lines of a source that the tests build, in their order there.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from .commands import run
from .files import emptied, files_in, made, read
from .package import BUNDLED
from .places import ROOT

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


def read_blocks(root=ROOT):
    patterns = ("*.md", "docs/*.md", "examples/*.md", "out/*/README.md")
    for page in sorted(page for pattern in patterns for page in root.glob(pattern)):
        text, blocks = read(page), []
        for match in FENCED.finditer(text):
            mark, path, language, body = match.groups()
            language = "fsharp" if language == "csharp" else language  # one package has both
            line = text.count("\n", 0, match.start()) + 1
            blocks.append(Block(page, line, mark, path, language, textwrap.dedent(body)))
        for block, following in zip(blocks, blocks[1:]):
            block.following = following
        yield from blocks


def fault_of_fragment(block, root):
    source = Path(block.path)
    folders = [Path(parent, block.language) for parent in ("tests/targets", "examples")]
    if not (root / source).is_file() or not any(map(source.is_relative_to, folders)):
        return f"{source} is no file in {folders[0]} or {folders[1]}"
    remaining = map(str.split, read(root / source).splitlines())
    for line in block.text.splitlines():
        if line.strip() and line.split() not in remaining:
            return f"{source} lacks this line, or has it earlier: {line.strip()}"
    return None


def fault_of(block, root):
    if block.language not in BUNDLED:
        return block.mark and f"a marked block must be one of {', '.join(BUNDLED)}"
    if block.mark == "from":
        return fault_of_fragment(block, root)
    if block.mark != "tested":
        return "no test runs this block: mark it `<!-- tested: FILE -->` or `<!-- from: PATH -->`"
    if not block.following or block.following.language != "text":
        return "the next block must be a `text` one, with this program's output"
    return None


def faults(root=ROOT):
    found = ((block, fault_of(block, root)) for block in read_blocks(root))
    return [f"{block.page}:{block.line}: {fault}" for block, fault in found if fault]


def extract_programs(language, folder):
    """Writes each into a folder of its own. Returns those folders, and what each must print."""
    outputs = {}
    programs = [b for b in read_blocks() if b.mark == "tested" and b.language == language]
    for number, block in enumerate(programs, 1):
        place = made(folder / f"{block.page.stem.lower().replace('-', '_')}{number}").resolve()
        if [*map(read, files_in(place))] != [block.text]:  # so that it is not compiled again
            (emptied(place) / block.path).write_text(block.text)
        outputs[place] = block.following.text
    return outputs


def follow_tutorial(page, **options):
    """Types its commands into one shell, and saves its programs. Each output must be as shown."""
    script, shown = [], []
    for block in read_blocks():
        if block.page != ROOT / page or block.language == "text":
            continue
        if block.mark == "tested":
            script.append(f"cat > {block.path} <<'END'\n{block.text}END")
            continue
        script.append(f"echo @@; {block.text}")
        is_shown = block.following and block.following.language == "text"
        shown.append(block.following.text if is_shown else None)
    printed = run("bash -ec", "\n".join(script), **options).split("@@\n")[1:]
    assert any(shown) and len(printed) == len(shown)
    assert [wanted and got for got, wanted in zip(printed, shown)] == shown
    return printed
