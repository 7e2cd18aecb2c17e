"""The body of `atenbind conform`, which finds the libtorch. Any Python runs this file."""

from __future__ import annotations

import argparse
import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from preparing import KIT, CannotRun, Preparer

# The parts that need PyTorch's Python, and the packages that each needs besides.
PACKAGES = {"samples": ["numpy"]} | {
    path.stem: ["numpy", "safetensors"] if path.stem in ("training", "weights") else []
    for path in sorted(KIT.glob("checks/*.py"))
}


class Row(NamedTuple):
    result: str
    detail: str
    problems: tuple[str, ...] = ()


def run_session(session: str, driver: list[str]) -> Row:
    """Lets the library ask and judge by itself."""
    environment = os.environ | {"ATB_CONFORMANCE": session}
    done = subprocess.run(driver, env=environment, capture_output=True, errors="replace")
    lines = done.stdout.splitlines()
    summary = next((line for line in reversed(lines) if line[:1].isdigit()), "")
    problems = tuple(line for line in lines if line.startswith("MISMATCH"))
    if not problems and (done.returncode or not summary):
        problems = (f"the driver ended with status {done.returncode}, and said: {done.stderr}",)
    return Row("failed" if problems else "passed", summary, problems)


def check_operators(schemas: list[str], driver: list[str]) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "operators.txt")
        listing.write_text("".join(f"{schema}\n" for schema in schemas))
        row = run_session(f"arguments:{listing}", driver)
    if row.problems or row.detail.startswith(f"{len(schemas)} of {len(schemas)} "):
        return row
    return Row("failed", row.detail, (f"the driver did not report on {len(schemas)} operators",))


def check_samples(kit: Preparer, driver: list[str]) -> Row:
    row = run_session(f"replay:{kit.folder / 'recording.bin'}", driver)
    recorded = len(kit.schemas) - len((kit.folder / "unrun.txt").read_text().splitlines())
    if row.problems or sum(map(int, re.findall(r"\d+", row.detail)[:2])) == recorded:
        return row
    return Row("failed", row.detail, (f"not all {recorded} recorded operators were replayed",))


def check_part(kit: Preparer, part: str, driver: list[str]) -> Row:
    done = kit.run_python("run_checks", f"checks.{part}", *driver)
    if done.returncode:
        return Row("failed", "its checks could not run with this PyTorch", (done.stderr,))
    found = json.loads(done.stdout.splitlines()[-1])
    notes = [f"{found['checks']} checks"] * bool(found["checks"]) + found["notes"]
    if missing := sorted(set(found["missing"]) - {"$echo"}):
        notes.append(f"not offered: {', '.join(missing)}")
    if found["problems"]:
        problems = [f"MISMATCH {part}: {problem}" for problem in found["problems"]]
        return Row("failed", f"{len(problems)} problems", tuple(problems[:15]))
    if found["missing"]:
        return Row("partly offered" if found["checks"] else "not offered", "; ".join(notes))
    return Row("passed", "; ".join(notes))


def choose_operators(schemas: list[str], globs: list[str]) -> list[str]:
    """As in `atenbind generate`, a glob matches an overload's name or its family's."""
    chosen = set()
    for glob in globs:
        pattern = glob.removeprefix("aten::")
        found = {
            schema
            for schema in schemas
            for name in (schema.partition("(")[0], re.split(r"[.(]", schema)[0])
            if fnmatch.fnmatchcase(name, pattern)
        }
        if not found:
            raise CannotRun(f"'{glob}' matches no operator")
        chosen |= found
    return sorted(chosen) or schemas


def choose_parts(options: argparse.Namespace) -> list[str]:
    known = ["operators", *PACKAGES]
    if unknown := set(options.part) - set(known):
        raise CannotRun(f"there is no part '{unknown.pop()}'; there are: {', '.join(known)}")
    # The other parts need operators of their own choice.
    parts = options.part or (["operators"] if options.only else known)
    return [part for part in parts if part != "samples" or not options.no_samples]


def conform(options: argparse.Namespace) -> int:
    if options.driver and not shutil.which(options.driver[0]):
        raise CannotRun(f"the driver '{options.driver[0]}' is not a program that can be run")
    parts = choose_parts(options)
    kit = Preparer(options.atenbind, options.libtorch, options.folder)
    schemas = choose_operators(kit.schemas, options.only)
    reasons = {part: kit.why_not(PACKAGES[part]) for part in parts if part in PACKAGES}
    if os.name == "nt":
        reasons |= {part: "its pipes need POSIX" for part in reasons if part != "samples"}
    for reason in {reason for reason in reasons.values() if reason}:
        print(f"Some parts will be skipped: {reason}.", file=sys.stderr)
    kit.build_library()
    if "samples" in parts and not reasons["samples"]:
        kit.record_samples()
    if not options.driver:
        print(f"The kit is ready in {kit.folder}.")
        return 0

    driver, rows = [*options.driver, str(kit.library)], {}
    for part in parts:
        if why := reasons.get(part):
            rows[part] = Row("skipped", why)
        elif part == "operators":
            rows[part] = check_operators(schemas, driver)
        else:
            rows[part] = (
                check_samples(kit, driver) if part == "samples" else check_part(kit, part, driver)
            )
        print(f"{part:<16}{rows[part].result:<16}{rows[part].detail}".rstrip(), flush=True)
    for row in rows.values():
        print(*row.problems, sep="\n", end="\n" * bool(row.problems))
    if any(row.problems for row in rows.values()):
        print("The binding does not conform.")
        return 1
    is_whole = all(row.result == "passed" for row in rows.values())
    print("The binding conforms." if is_whole else "The binding conforms in the checks that ran.")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser()
    for flag in ("--atenbind", "--libtorch", "--folder"):
        parser.add_argument(flag, type=Path)
    for flag in ("--only", "--part"):
        parser.add_argument(flag, action="append", default=[])
    parser.add_argument("--no-samples", action="store_true")
    parser.add_argument("driver", nargs="*")
    os.environ.update(OMP_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="1")
    try:
        return conform(parser.parse_args())
    except (CannotRun, OSError) as error:
        print(f"atenbind: error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
