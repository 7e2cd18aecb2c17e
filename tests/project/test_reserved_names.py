"""Each target's runtime.lua lists just the names that its hand-written runtime declares."""

import re

import pytest
from harness.files import read, text_in
from harness.places import ROOT

pytestmark = pytest.mark.lint


def listed(target, key):
    text = read(ROOT / "targets" / target / "runtime.lua")
    found = re.search(rf'\b{key}(?:"\])? = (?:set\()?(?:\[\[|")(.*?)[\]"]', text, re.S)
    return set(found[1].split())


def source(*patterns):
    return text_in(*(file for pattern in patterns for file in ROOT.glob(pattern)))


def names(pattern, text):
    return set(re.findall(pattern, text, re.M))


def owned_by(pattern, text):
    """The text under each line that matches, by the name that the pattern finds there."""
    parts, found = re.split(pattern, text, flags=re.M), {}
    for name, body in zip(parts[1::2], parts[2::2]):
        found[name] = found.get(name, "") + body
    return found


def test_c():
    headers = "targets/shim/include/atenbind/"
    whole = re.sub("//.*", "", source(*(f"{headers}{n}.h" for n in ("abi", "values", "builder"))))
    # everyday.h also uses generated names, so only its definitions count.
    defined = " ".join(names("^static inline [^(]*", source(f"{headers}everyday.h")))
    word = r"\batb_[a-z_]*\b"
    assert names(word, whole + defined) == names(word, source("targets/c/runtime.lua"))


def test_go():
    text = source("targets/go/runtime/*.go")
    groups = "".join(re.findall(r"^(?:var|const|type) \($(.*?)^\)", text, re.M | re.S))
    found = names(r"^(?:func|type|var|const) ([A-Z]\w*)", text) | names(r"^\t([A-Z]\w*)", groups)
    assert found == listed("go", "package")
    assert names(r"^func \(\w+ \*Tensor\) ([A-Z]\w*)", text) == listed("go", "Tensor")


def test_fsharp():
    with_names = ("Arguments", "Indexing", "Tensor", "TensorIndex", "Value")
    templates = (f"templates/fsharp/{name}.fs.tmpl" for name in with_names)
    text = source("targets/fsharp/runtime/*/*.fs", *templates)
    declared = r"^(?:type (?!private|nn with)(?:internal )?|and .*internal |and \[<Sealed>] )(\w+)"
    assert names(declared, text) == listed("fsharp", "the F# namespace")
    bodies = owned_by(r"^(?: *type (?:internal )?|and .*internal |and \[<Sealed>] )(\w+)", text)
    for owner in ("torch", "Tensor"):  # no operator's name starts with a capital, or with op_
        member = r"(?:static member | member \w+\.)(?!op_|private|internal)([a-z]\w*)"
        members = names(member, bodies[owner])
        assert members == listed("fsharp", owner)


def test_swift():
    text, kinds = source("targets/swift/runtime/Sources/*/*.swift"), "class|struct|enum|protocol"
    assert names(rf"^(?:[a-z]+ )*(?:{kinds}) (\w+)", text) | {"Value"} == listed("swift", "TYPES")
    member = r"(?:[a-z@].*?)?\b(?:func|var|let) (\w+)"
    assert names(f"^{member}", text) == listed("swift", "the module")
    bodies = owned_by(rf"^(?=[a-z])(?:(?:[a-z]+ )*(?:{kinds}|extension) (\w+))?", text)
    for owner in ("Handle", "Tensor"):
        assert names(f"^  {member}", bodies[owner]) == listed("swift", owner)
    objects = names(r"^public final class (\w+): Handle", source("out/swift/Sources/Torch/*.swift"))
    assert objects.intersection(bodies) <= {"Tensor"}, "runtime.lua must list its members too"
