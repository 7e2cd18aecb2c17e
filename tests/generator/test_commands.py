"""generate, check and new-target, as a user meets them."""

import json
import re
import resource
import subprocess
from pathlib import Path

import pytest
from harness.cli import completions, gives, has_line, schemas, two_operators
from harness.commands import atenbind, put_on_path, run
from harness.files import append, copy, doc_blocks, edit, files_in, made, read, write
from harness.places import ATENBIND, BUILD, ROOT

pytestmark = pytest.mark.cli
COMMANDS = "import schemas generate check diff docs ir show new-target conform doctor".split()


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in files_in(folder)}


def flags_of(command):
    return re.findall(r"^  (--?[a-z-]+) ", atenbind("help", command), re.M)


def test_out_is_up_to_date():
    atenbind("check", cwd=ROOT)


def test_usage_is_explained():
    manual = read(ROOT / "docs/atenbind.1").replace("\\", "")
    gives(0, "atenbind 0.", "--version")
    gives(2, "Commands:")
    assert re.findall("^  ([a-z-]+) ", atenbind("--help"), re.M) == COMMANDS
    for command in COMMANDS:
        gives(0, f"  atenbind {command}", command, "--help")
        assert f"\n.BR {command} " in manual
        assert not [flag for flag in flags_of(command) if flag not in manual]
    gives(2, "did you mean 'generate'?", "genrate")
    gives(2, "did you mean '--target'?", "generate --taget go")
    gives(2, "did you mean 'haskell'?", "generate --target haskel")
    gives(2, "did you mean 'softmax'?", "show softmx")
    gives(2, "matches no operator; did you mean 'matmul'?", "generate --only matmull")
    gives(2, "--only takes GLOB", "generate --only")
    gives(2, "needs -o DIR", "import")
    gives(0, "func (t *Tensor) SumDim(dim []int, options ...SumDimOptions) *Tensor", "show sum")
    assert not [*Path().iterdir()]


def test_every_command_and_flag_completes():
    def offered(*words):
        return completions(ROOT / "scripts/completion.bash", ATENBIND, *words)

    for command in COMMANDS:
        assert command in offered(command[:2])
        assert set(flags_of(command)) <= set(offered(command, "-"))
    assert "--no-samples" in offered("conform", "--no")
    assert "--library" in offered("schemas", "--lib")
    assert "haskell" in offered("show", "relu", "--target", "h")


def test_bad_input_leaves_the_output():
    generate = ["generate", "--yaml", two_operators("ops.yaml")]
    gives(0, "2 operators", *generate)
    before = contents("out")
    append("ops.yaml", "- func: broken(Tensor self -> Tensor")
    append("ops.yaml", "- func: novel(Tensor self, Widget w) -> Tensor")
    gives(2, "ops.yaml:3:28: error: malformed schema of 'broken'", *generate)
    gives(2, "ops.yaml:4:28: error: operator 'novel': unknown type 'Widget'", *generate)
    assert contents("out") == before
    edit("ops.yaml", ".*broken.*\n", "")
    gives(0, "operators skipped (1): novel", *generate, "--keep-going")
    assert contents("out") == before
    Path("huge.yaml").write_bytes(bytes(34_000_000))
    gives(2, "over the limit of 32 MiB", "ir --yaml huge.yaml")


def test_check_tells_what_to_run():
    flags, others = (["--target", "go", "--only", glob, "-o", "my out"] for glob in ("a*", "b*"))
    gives(1, "missing: my out/go/go.mod", "check", *flags)
    assert not [*Path().iterdir()]
    gives(0, "files written", "generate", *flags)
    gives(0, "up to date", "check", *flags)
    gives(0, ": 0 files written, 0 removed", "generate", *flags)
    append("my out/go/go.mod", "// mine")
    mine = write("my out/go/mine.go", "// mine")
    gives(1, "\n-// mine\n", "check", *flags)
    gives(1, "run: atenbind generate --target go --only 'a*' -o 'my out'", "check", *flags)
    gives(1, "stale: my out/go/operators_a.go", "check", *others)
    gives(0, "1 removed", "generate", *others)
    assert mine.exists()


def test_a_full_disk_is_harmless():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (65536, 65536))

    atenbind("generate --target c --only add")
    before = contents("out")
    gives(2, "cannot write this file", "generate --target c", preexec_fn=limit)
    assert contents("out") == before


@pytest.mark.parametrize("name", ["operators_a_to_b.c", "operators_s.c", "private_g_to_z.c"])
def test_a_run_that_is_killed_is_harmless(name):
    """Writing takes milliseconds, so a run may be over before the signal comes."""
    small = ["generate", "--target", "c", "--only", "add"]
    staged = Path(f"out/c/generated/.{name}.atenbind-new")
    atenbind(*small)
    before = contents("out")
    for _ in range(400):
        with subprocess.Popen(
            [ATENBIND, *small[:3], "--decls", "2.10.0"], stdout=subprocess.DEVNULL
        ) as writer:
            while not staged.exists() and writer.poll() is None:
                pass
            writer.kill()
        was_writing = writer.returncode == -9 and [*Path("out").rglob("*.atenbind-new")]
        atenbind(*small)
        assert contents("out") == before
        if was_writing:
            return
    pytest.fail(f"no run was killed while it wrote {name}")


def test_a_project_file_is_followed(monkeypatch):
    two_operators("project/ops.yaml")
    schemas("project/more.yaml", "acme::twist(Tensor x) -> Tensor")
    write("project/mine/go/go.mod.tmpl", "module ${settings.module} // mine")
    Path("project/atenbind.yaml").write_text(
        '\ufeffformat: 1\nyaml: ops.yaml\nextensions: [more.yaml]\ntargets: [c, "go"]\n'
        "only: ['z*', 'acme::*']\noutput: gen\ntemplates: mine\nnames: {zeta: omega}\n"
        "settings:\n  go: {output: pkg, module: a.org/b, package: b}\n",
        newline="\r\n",
    )
    gives(0, "2 operators in project/gen/c, project/pkg", "generate --config project/atenbind.yaml")
    monkeypatch.chdir("project")
    gives(0, "up to date", "check")
    assert has_line("pkg/go.mod", "module a.org/b // mine")
    assert has_line("pkg/operators_o.go", "func Omega")
    assert has_line("pkg/operators_a.go", "func AcmeTwist")
    gives(0, "1 operators in elsewhere/go", "generate --target go --only alpha -o elsewhere")
    for text, message in {
        'settings: {go: {module: "a b"}}': "atenbind.yaml:1:26: error: 'a b' is not a valid module",
        "target: go": "unknown key 'target'; did you mean 'targets'?",
        "": "the configuration is empty",
        "format: 2": "upgrade atenbind",
    }.items():
        Path("atenbind.yaml").write_text(text)
        gives(2, message, "generate")


def test_a_new_target_generates():
    gives(0, "Wrote targets/zig", "new-target zig -o targets")
    gives(0, "3103 operators in out/zig", "generate --target targets/zig")
    for file, start in {
        "operators_a_to_e": "add(self: Tensor, other: Tensor, alpha: Scalar = omitted) -> (Tensor)",
        "nn/functions": "Nn.linear(inFeatures: Int, outFeatures: Int, ",
        "callbacks": "serveGradientHook(callback: (Tensor) -> (Optional<Tensor>))",
    }.items():
        assert f"\nfunction {start}" in read(f"out/zig/{file}.zig")
    assert has_line("out/zig/runtime.zig", r"function loadTensors\(.*-> \(Dict<String, Tensor>\)")
    gives(2, "exists already", "new-target zig -o targets")
    edit("targets/zig/templates/functions.tmpl", "fn.plain_schema", "fn.shema")
    message = "functions.tmpl:7:1: error: unknown function field 'shema'"
    gives(2, message, "generate --target targets/zig")


def test_the_documented_configuration_works():
    put_on_path(BUILD)
    run("sh -ec", doc_blocks("docs/adding-a-target.md", "1. Generate something", "sh"))
    write("atenbind.yaml", doc_blocks("docs/commands.md", "Configuration", "yaml"))
    write("myops.yaml", doc_blocks("docs/extensions.md", "Declaring them", "yaml"))
    write("LICENSE", read(ROOT / "LICENSE"))
    copy(ROOT / "libtorch-decls/2.14.1", "decls")
    made("my-templates/go")
    gives(0, "in out/c, internal/torch, out/zig", "generate")
    assert has_line("internal/torch/operators_v.go", r"func Vnorm\(")
    assert has_line("internal/torch/operators_m.go", r"func MyopsScale\(")


CHANGING_TARGET = """return { interface = 1, name = tostring, signature = tostring, generate = function()
  print("NAME")
  emit("seen", api.operators[1].name .. "\\0" .. ("NAME"):rep(100000))
  api.operators[1].name = "NAME"
end }"""


def test_targets_do_not_see_each_other():
    """Targets that are chosen together are rendered side by side, from one Lua state."""
    generate, chosen = ["generate", "--only", "relu"], []
    for name in ("one", "two", "three"):
        write(f"{name}/target.lua", CHANGING_TARGET.replace("NAME", name))
        chosen.append(f"--target=./{name}")
        atenbind(*generate, chosen[-1], "-o", "alone")
    gives(0, "one\ntwo\nthree\n", *generate, *chosen, "-o", "together")
    assert contents("together") == contents("alone")
    edit("two/target.lua", "print", "prnt")
    message = "two/target.lua:2:1: error: unknown name 'prnt'"
    gives(2, message, *generate, *chosen[:2], "-o", "together")
    assert contents("together") == contents("alone")


# The record that a field of the IR holds, alone or in a list, unless that is its singular.
RECORDS = {"operators": "function", "runtime": "function", "classes": "function"}
RECORDS["items"] = "default"
RECORDS |= {"object_types": "object", "variants": "variants"}
RECORDS |= dict.fromkeys(["tags", "flags", "object_kinds"], "constant")


def fields_of(record, value):
    for item in value if isinstance(value, list) else [value]:
        for field, part in item.items() if isinstance(item, dict) else []:
            yield record, field
            yield from fields_of(RECORDS.get(field, field.removesuffix("s")), part)


def test_the_reference_lists_every_field():
    documented = set()
    for section in read(ROOT / "docs/ir.md").split("\n## ")[1:]:
        cells = " ".join(re.findall(r"^\|(.*?)\|", section, re.M))
        documented |= {(section.partition("\n")[0], name) for name in re.findall("`(.*?)`", cells)}
    ir = json.loads(atenbind("ir --only max.dim --only mse_loss"))
    assert set(fields_of("api", ir)) == documented
