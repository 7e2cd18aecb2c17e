"""The programs that every language has."""

import os
import re
import sys

import pytest
from harness.commands import run
from harness.examples import JUDGES
from harness.files import read
from harness.manual import extract_programs
from harness.places import ROOT, TESTS

HERE = TESTS / "bindings"


@pytest.mark.bindings
@pytest.mark.long(9)
def test_the_shim_builds(shim):
    assert (shim / "lib/pkgconfig/atenbind.pc").exists()


@pytest.mark.bindings
@pytest.mark.long(8)
def test_cases(fixtures, package):
    passed, skipped = package.run_cases()
    assert passed
    print(f"{passed} cases, and {skipped} skipped")


@pytest.mark.bindings
def test_smoke(package):
    package.check_smoke()


@pytest.mark.bindings
@pytest.mark.parametrize("name", JUDGES)
def test_example(package, fixtures, name):
    JUDGES[name](package.example(name), fixtures)


@pytest.mark.bindings
def test_conversions_agree(language, package, libtorch):
    program = package.program("conversions")
    folder = libtorch.recorded("bindings/conversions/record.py")
    output = run(program, folder / "tensors.pt")
    libtorch.python(HERE / "conversions/judge.py", language, folder, input=output)


@pytest.mark.bindings
def test_documented_programs_run(language, package):
    assert "\n<!-- tested: " in read(ROOT / f"docs/{language}.md")
    for folder, output in extract_programs(language, package.work / "documented").items():
        assert run(package.program(folder, f"documented_{folder.name}")) == output


def assert_marked_lines_are_refused(package, name):
    """Returns what the compiler said. The tests make its warnings errors."""
    (source,) = (package.here / name).iterdir()
    with pytest.raises(pytest.fail.Exception) as failure:
        package.program(name)
    found = re.findall(rf"{source.name}[:(](\d+)[:,]\d", str(failure.value))
    marked = [n for n, line in enumerate(read(source).splitlines(), 1) if line.endswith(" refused")]
    assert sorted({*map(int, found)}) == marked, failure.value
    return str(failure.value)


@pytest.mark.bindings
@pytest.mark.languages("fsharp", "go", "haskell", "swift")
def test_the_compiler_refuses_a_wrong_forward(package):
    assert_marked_lines_are_refused(package, "refused")


@pytest.mark.bindings
@pytest.mark.languages("c", "fsharp", "haskell", "swift")
def test_the_compiler_warns_of_what_is_deprecated(package):
    assert "Use outer." in assert_marked_lines_are_refused(package, "deprecated")


def lines_of_code(*files):
    """Blank lines, comments and docstrings do not count."""
    text = re.sub('""".*?"""', "", "\n".join(map(read, files)), flags=re.S)
    return len(re.findall(r"^[ \t]*(?!#|//|--)\S", text, re.M))


@pytest.mark.tour
@pytest.mark.languages("fsharp", "go", "haskell", "swift")
def test_the_examples_are_at_most_half_as_long_again_as_pythons(language):
    twins = {"basics": [f"tour/{name}.py" for name in ("fit", "classify", "cluster")]}
    for name, files in (twins | {"finetune": ["nn/finetune.py"]}).items():
        folder = ROOT / "examples" / language / name
        sources = [file for file in folder.glob("*.*") if file.stem.lower() in ("main", "program")]
        ratio = lines_of_code(*sources) / lines_of_code(*(HERE / file for file in files))
        print(f"{name} has {ratio:.2f} times the lines of Python's")
        assert 0.5 < ratio <= 1.5


@pytest.mark.tour
def test_basics_match_python(package, libtorch):
    originals = libtorch.recorded("bindings/tour/record.py")
    assert run(package.example("basics")) == read(originals / "basics.txt")


def meaning(text):
    """A tensor's text must be the same, but that the shim writes `true` and `dtype=float64`.

    Other values are printed as each language likes, so only their numbers and words count.
    """
    if text.startswith("tensor("):
        return (
            re.sub("True|False", lambda word: word[0].lower(), text)
            .replace("=torch.", "=")
            .rstrip()
        )
    tokens = re.findall(r"(-?\d+\.?\d*)[Lf]?|(\w+)", text)
    return [float(number) if number else word.lower() for number, word in tokens]


@pytest.mark.tour
def test_lines_match_python(package, libtorch):
    def reports(text):
        return [*map(meaning, re.split(r"^(\w+): ", text, flags=re.M))]

    pythons = reports(read(libtorch.recorded("bindings/tour/record.py") / "lines.txt"))
    assert reports(run(package.program("lines"))) == pythons
    print(len(pythons) // 2, "lines")


@pytest.mark.tour
def test_the_page_shows_the_lines():
    """ACCEPT=1 writes the page anew."""
    page = ROOT / "docs/coming-from-pytorch.md"
    text = run(sys.executable, HERE / "tour/page.py", cwd=ROOT)
    if os.environ.get("ACCEPT"):
        page.write_text(text)
    assert read(page) == text


@pytest.mark.soak
@pytest.mark.languages("fsharp", "go", "haskell", "swift")
@pytest.mark.skipif(sys.platform != "linux", reason="this reads /proc")
def test_memory_stays_level(package, libtorch):
    libtorch.python(TESTS / "benchmarks/memory_works.py", "model.pt", "write")
    soak = [TESTS / "benchmarks/soak.py", os.environ.get("SOAK_SECONDS", 600)]
    libtorch.python(*soak, package.program("bench"), "memory", "model.pt", timeout=None)
