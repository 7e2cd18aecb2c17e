"""Writes every form of weight file into the corpora of the shim's readers.

usage: python seeds.py CORPORA
"""

import sys
import tempfile
import zipfile
from pathlib import Path

from cases.forms import FORMS


def plant(corpora, name, content):
    readers = ["weights"]
    if content.startswith(b"PK") or name == "tar":
        readers.append("archive")
    elif content.startswith(b"\x93NUMPY"):
        readers.append("npy")
    else:
        readers.append(
            "index" if content[:1] == b"{" else "safetensors" if "safetensors" in name else "pickle"
        )
    for reader in readers:
        (corpora / reader).mkdir(parents=True, exist_ok=True)
        (corpora / reader / name).write_bytes(content)


def main(corpora):
    with tempfile.TemporaryDirectory() as folder:
        for name, write in FORMS.items():
            write(path := Path(folder, name))
            if path.is_file():
                plant(corpora, name, path.read_bytes())
            if path.is_file() and zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    for member in archive.namelist():
                        if member.endswith("/data.pkl"):
                            plant(corpora, f"{name}.pkl", archive.read(member))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
