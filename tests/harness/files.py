"""Reading and writing the files of a test."""

import re
import shutil
from pathlib import Path

from .places import ROOT


def made(folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder)


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return made(folder)


def read(path):
    return Path(path).read_text()


def write(path, *lines):
    made(Path(path).parent)
    Path(path).write_text("".join(f"{line}\n" for line in lines))
    return Path(path)


def append(path, line):
    Path(path).write_text(f"{read(path)}{line}\n")


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, read(path), flags=re.M)
    assert count, f"{path} has no {pattern}"
    Path(path).write_text(text)


def copy(source, destination):
    return Path(shutil.copytree(source, destination, dirs_exist_ok=True))


def copy_data(destination):
    """A copy of the generator's data, which ATENBIND_DATA can name."""
    for name in ("libtorch-decls", "targets", "templates"):
        copy(ROOT / name, Path(destination, name))
    return Path(destination).resolve()


def files_in(*paths):
    found = (file for path in map(Path, paths) for file in [path, *path.rglob("*")])
    return sorted(file for file in found if file.is_file())


def text_in(*paths):
    return "".join(file.read_text(errors="replace") for file in files_in(*paths))


def is_fresh(file, *inputs):
    """Whether the file is newer than all that is in those files and folders."""
    made_at = file.stat().st_mtime if file.exists() else 0
    return all(each.stat().st_mtime < made_at for each in files_in(*inputs))


def doc_blocks(page, heading, language):
    """The fenced blocks of that language, in one section of a page."""
    section = read(ROOT / page).split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(rf"^```{language}\n(.*?)^```", section, re.M | re.S)
    assert blocks, f"{page} has no {language} under '{heading}'"
    return "".join(blocks)
