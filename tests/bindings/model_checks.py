"""Checks in the conformance kit's manner, on the models and the extension in FIXTURES."""

import os
import stat
from pathlib import Path

import safetensors.torch
import torch
from torch import ones, tensor


def fixture(name):
    return str(Path(os.environ["FIXTURES"], name))


def methods_of(b, name="methods.pt"):
    module = b.load_script_module(fixture(name))
    return lambda method, *inputs: b.script_module_run(module, [*inputs], method)


def test_modules_behave_as_in_python(b):
    b.expect(methods_of(b, "hooks.pt")("forward", ones(1)), tensor([112.0]))
    b.expect(b.script_module_parameters(b.load_script_module(fixture("tied.pt")))[0], ["0.weight"])
    b.script_module_set_training(b.load_script_module(fixture("frozen.pt")), False)
    run = methods_of(b)
    run("grad_off", ones(1))
    with b.fails("99", "Runtime"):
        run("grad_off_and_fail", ones(1))
    b.expect(b.is_grad_enabled(), True)
    with b.fails("argument 'k'", "Type"):
        run("forward", ones(1), None, "two")
    with b.fails("argument 'dim'", "Type"):
        b.operator("softmax.int", ones(1), 0.0)
    with b.fails("allocate", "OutOfMemory"):
        run("allocate", 1 << 45)
    with b.fails("CUDA", "OutOfMemory"):
        run("run_out")


def test_nested_values(b):
    run, x = methods_of(b, "nested.pt"), tensor([1.0, 2.0])
    result = run("forward", (x, 10), {"add": [ones(2), ones(2)]})
    b.expect(result, (x * 2 + 12, {"shape": [2]}, ("eval", None)))
    b.expect([isinstance(part, tuple) for part in (result, result[1]["shape"])], [True, False])
    with b.fails("", "Type"):
        run("forward", 1, 2)
    for keys in (["user", "item"], ["item", "user"]):
        b.expect([*methods_of(b)("echo", dict.fromkeys(keys, x))], keys)


def test_objects_pass_both_ways(b):
    run, x = methods_of(b), tensor([1.0, 2.0])
    _, boxes = run("boxes", x)
    b.expect(b.script_object_attribute_names(boxes), ["corners"])
    b.expect([b.script_object_attribute(boxes, name) for name in ("corners", "count")], [x, 2])
    b.expect([b.script_object_run(boxes, "scaled", []), run("unbox", boxes)], [x * 3, x])
    with b.fails("another loaded module", "Type"):
        methods_of(b)("unbox", boxes)
    with b.fails("Boxes has no attribute", "Value"):
        b.script_object_attribute(boxes, "edges")
    blue = run("other", "RED")
    b.expect(b.script_object_attribute(blue, "value"), 5)
    b.expect(b.script_object_attribute(run("other", blue), "name"), "RED")
    b.expect(b.script_object_attribute(run("other", 1), "name"), "BLUE")
    with b.fails("no member of", "Value"):
        run("other", 2)
    b.expect([run("later", x), run("length", [])], [-x, 0])
    b.expect(b.generator_seed(run("generator", 7)), 7)


def test_an_extension(b):
    b.load_library(fixture("libmyops.so"))
    b.expect(b.operator("myops::scale", tensor([1.5])), tensor([3.0]))
    b.expect(b.script_object_run(b.operator("probes::new_counter"), "add", [4]), 4)


def exported(b, name):
    model = b.load_exported_model(fixture(name))
    return lambda *inputs: b.exported_model_run(model, [*inputs])[0]


def test_exported_models(b):
    score = float(Path(fixture("served.txt")).read_text().split()[1])
    b.expect(exported(b, "model.pt2")(ones(1, 8)), tensor([[score]]), tolerance=1e-6)
    run, columns = exported(b, "batch.pt2"), torch.arange(8.0).view(4, 2).t()
    b.expect([run(ones(1, 4)), run(columns)], [ones(1, 4) * 3, columns * 3])
    b.expect(run(b.operator("_efficientzerotensor", [1, 4])), torch.zeros(1, 4))
    for words, *inputs in [
        ("takes 4 in", ones(1, 3)),
        ("2 dimensions", ones(4)),
        ("takes float32", ones(1, 4).long()),
        ("",),
    ]:
        with b.fails(words, "Runtime"):
            run(*inputs)
    with b.fails("no model named", "Runtime"):
        b.load_exported_model(fixture("batch.pt2"), name="other")
    b.act("free", object=(freed := b.load_exported_model(fixture("batch.pt2"))))
    with b.fails("freed", "Handle"):
        b.exported_model_run(freed, [ones(1, 4)])

    run = exported(b, "sourceless.pt2")  # with no source, the model's own checks are on
    with b.fails("", "Runtime"):
        run(ones(2, 3))
    b.expect(run(ones(2, 4)), ones(2, 4) * 3)
    if (maps := Path(f"/proc/{b.process.pid}/maps")).exists():  # nothing is left unpacked
        lines = [line for line in maps.read_text().splitlines() if "/aotinductor/" in line]
        b.expect([*{line.endswith("(deleted)") for line in lines}], [True])


def test_an_exported_models_shapes(b):
    run, total = exported(b, "shapes.pt2"), b.t(b.ones([3, 2]))
    image, a = torch.arange(12.0).view(1, 3, 2, 2), torch.arange(6.0).view(1, 3, 2)
    b.expect([run(image, a, ones(1, 3, 2), total), total], [tensor([25.0]), ones(2, 3) * 2])
    with b.fails("input 2 has the shape [1, 3, 2], and the model takes 9", "Runtime"):
        run(image, ones(1, 9, 2), a, total)
    with b.fails("at most 9", "Runtime"):
        run(image, ones(1, 10, 2), ones(1, 10, 2), total)


def test_files_that_are_damaged_or_of_another_kind(b):
    """Each file in kinds/ is named by a phrase that its error must have, after the path."""
    bad, kinds = ([*Path(fixture(name)).iterdir()] for name in ("bad", "kinds"))
    assert len(bad) > 10 and len(kinds) == 12
    for path in bad:
        with b.fails(str(path), "Runtime"):
            b.load_safetensors(str(path))
    for path in kinds:
        link = b.folder / "file"
        link.unlink(missing_ok=True)
        link.symlink_to(path)
        for loader in ("safetensors", "script_module", "exported_model", "library"):
            if (loader, path.name) == ("exported_model", "torch.export.save"):
                b.expect(
                    b.exported_model_run(b.load_exported_model(str(link)), [ones(2)]), [ones(2) * 3]
                )
                continue
            for words in (str(link), path.name):
                with b.fails(words):
                    b.call(f"load_{loader}", str(link))
    for loader, name, words in [
        ("safetensors", "nested.pt", "load_script_module"),
        ("safetensors", "weights.pth", "torch.save"),
        ("safetensors", "six.safetensors", "F6_E2M3, which"),
        ("script_module", "model.pt2", "load_exported_model"),
        ("script_module", "truncated.pt", "truncated.pt"),
        ("exported_model", "good.safetensors", "load_safetensors"),
        ("exported_model", "truncated.pt2", "truncated.pt2"),
    ]:
        with b.fails(words, "Runtime"):
            b.call(f"load_{loader}", fixture(name))


def test_safetensors_of_every_dtype(b):
    path, good = str(b.folder / "again"), fixture("good.safetensors")
    b.save_safetensors(path, b.load_safetensors(good))
    b.expect(safetensors.torch.load_file(path), safetensors.torch.load_file(good))
    b.save_safetensors(path, {"x": b.operator("_efficientzerotensor", [2])})
    b.expect(b.load_safetensors(path), {"x": torch.zeros(2)})
    (scales,) = b.load_safetensors(fixture("e8m0.safetensors")).values()
    b.expect(b.to_text(scales), "tensor([0.5000, 1.0000], dtype=float8_e8m0fnu)")
    b.save_safetensors(path, b.load_safetensors(fixture("narrow.safetensors")))
    b.expect([b.shape(each) for each in b.load_safetensors(path).values()], [[2]] * 3)
    b.expect(b.load_safetensors_metadata(fixture("six.safetensors")), {"note": "narrow"})


def test_saving_over_links_and_pipes(b):
    link, linked, pipe = (b.folder / name for name in ("link", "linked", "pipe"))
    link.symlink_to("linked")
    b.save_safetensors(str(link), {"x": ones(1)})
    linked.chmod(0o600)
    b.save_safetensors(str(link), {"x": ones(2)})
    b.expect([link.is_symlink(), stat.S_IMODE(link.stat().st_mode)], [True, 0o600])
    b.expect(b.load_safetensors(str(linked)), {"x": ones(2)})
    b.save_safetensors(str(b.folder / ("n" * 255)), {"x": ones(1)})
    with b.fails("none/x", "Runtime"):
        b.save_safetensors(str(b.folder / "none/x"), {"x": ones(1)})
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    b.save_safetensors(str(pipe), {"x": ones(1)})
    b.expect(safetensors.torch.load(os.read(reader, 1000)), {"x": ones(1)})
