"""Lists what the built Haskell package exports, with its instances and fixities, by asking GHCi.

usage: python haskell.py PACKAGE_DB
"""

import re
import subprocess
import sys


def public_modules(database: str) -> list[str]:
    words = ["ghc-pkg", "--package-db", database, "--simple-output", "field", "torch"]
    exposed = subprocess.check_output([*words, "exposed-modules"], text=True)
    return [name for name in re.findall(r"[\w.]+", exposed) if name != "Torch.Internal"]


def ghci(database: str, commands: list[str]) -> list[str]:
    """The lines of the answer, without the modules that things happen to be defined in."""
    text = subprocess.check_output(
        ["ghci", "-v0", "-ignore-dot-ghci", "-dppr-cols=100000", "-package-env", "-"]
        + ["-package-db", database, "-package", "torch"],
        input="\n".join(commands),
        text=True,
    )
    text = re.sub(r"-- .*|\[(safe|overlappable|overlapping|incoherent)\]", "", text)
    text = re.sub(r"instance .*Torch\.Internal.*", "", text)  # its type is not exported
    text = re.sub(r"([a-z][\w.-]*:)?\b([A-Z]\w*\.)+", "", text)
    return [" ".join(line.split()) for line in re.sub(r"\n[ \t]+", " ", text).splitlines()]


def main(database: str) -> None:
    described, modules = [], public_modules(database)
    for module in modules:
        for line in ghci(database, [f":browse! {module}"]):
            if found := re.fullmatch(r"(type )?(\S+) :: (.*)", line):
                is_type, name, signature = found.groups()
                print(f"{module}.{name}", (is_type or "") + signature, sep="\t")
                if name.startswith("("):
                    described.append(f"({module}.{name[1:]}")
                elif is_type and not name.endswith("Options"):
                    described.append(f"{module}.{name}")
    imports = [f"import qualified {module}" for module in modules]
    for line in ghci(database, imports + [f":info! {name}" for name in described]):
        if line.startswith(("instance ", "infix")):
            print(*line.split(maxsplit=1), sep="\t")


if __name__ == "__main__":
    main(sys.argv[1])
