"""A .pt2 file is data: what is wrong with one is named, and nothing in it is evaluated."""

import functools
import json
import random
import zipfile
from pathlib import Path

import pytest
import torch
from support import ShimError, shim
from support.exported import Function, load, refused, rewritten, same
from torch import nn
from torch.export import Dim

X = torch.randn(3, 4)


@functools.cache
def original():
    def function(self, x):
        y = torch.cond(x.sum() > 0, torch.sin, torch.cos, (self.layer(x),))
        return y.to(torch.float64).view(x.shape[0] * 2, -1) * self.scale

    module = Function(function, layer=nn.Linear(4, 4), scale=torch.tensor(2.0))
    program = torch.export.export(module, (X,), dynamic_shapes=(({0: Dim.AUTO},),))
    torch.export.save(program, "model.pt2")
    return Path("model.pt2").read_bytes(), module(X)


@pytest.fixture(autouse=True)
def model_file(own_folder_and_seed):
    Path("model.pt2").write_bytes(original()[0])


def graph_of(document):
    return document["graph_module"]["graph"]


def node_in(document, word):
    return next(node for node in graph_of(document)["nodes"] if word in node["target"])


def refuses(pattern, change, member="models/model.json", kind="Runtime"):
    with refused(f"^changed.pt2.*{pattern}", kind):
        load(rewritten("model.pt2", change, member))


def test_a_file_that_was_zipped_again():
    with (
        zipfile.ZipFile("model.pt2") as old,
        zipfile.ZipFile("Zipped É.PT2", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        new.writestr("__MACOSX/._model", "")
        for name in sorted(old.namelist()):
            new.writestr(f"outer/{name}", old.read(name))
    same(load("Zipped É.PT2")(X), [original()[1]])


def test_missing_operators_are_all_named_at_load():
    def change(document):
        node_in(document, "linear")["target"] = "torch.ops.aten.linear.future"
        inner = node_in(document, "cond")["inputs"][1]["arg"]["as_graph"]["graph"]
        inner["nodes"][0]["target"] = "torch.ops.vision.warp.default"

    refuses(
        "aten::linear.future, vision::warp, which libtorch .* lacks", change, kind="NotImplemented"
    )


@pytest.mark.parametrize("target", ["os.system", "builtins.eval", "torch.load", "#a:b"])
def test_no_python_function_is_called(target):
    change = lambda document: node_in(document, "linear").update(target=target)  # noqa: E731
    refuses(f"it calls {target}, which", change, kind="NotImplemented")


def test_text_is_not_evaluated():
    code = "__import__('pathlib').Path('ran').touch()"
    refuses("the guard .* cannot be read", lambda document: document["guards_code"].append(code))

    def change(document):
        graph_of(document)["tensor_values"]["inputs_0"]["sizes"][0]["as_expr"]["expr_str"] = code

    refuses("the size .* cannot be read", change)
    refuses(
        "only Python can run",
        lambda table: table["config"]["layer.bias"].update(use_pickle=True),
        "weights_config.json",
    )
    same(
        load(rewritten("model.pt2", lambda _: b"no pickle", "sample_inputs/model.pt"))(X),
        [original()[1]],
    )
    assert not Path("ran").exists()


library = torch.library.Library("exported", "FRAGMENT")
library.define("fetch(Tensor x, str url) -> Tensor")
library.impl("fetch", lambda x, url: x + 1, "CompositeExplicitAutograd")


@pytest.mark.parametrize("name", ["aten::from_file", "exported::fetch"])
def test_files_and_the_network_need_permission(name):
    torch.ones(4).numpy().tofile("numbers")

    def change(document):
        node = node_in(document, "linear")
        given = {
            "filename": {"as_string": "numbers"},
            "shared": {"as_bool": False},
            "size": {"as_int": 4},
        }
        if name == "exported::fetch":
            given = {"x": node["inputs"][0]["arg"], "url": {"as_string": "nowhere"}}
        node["target"] = f"torch.ops.{name.replace('::', '.')}.default"
        node["inputs"] = [{"name": key, "arg": value, "kind": 1} for key, value in given.items()]

    refuses(f"it calls {name}, which may use files or the network.*'allow'", change)
    assert load("changed.pt2", allow=[name])(X[:2])[0].dtype == torch.float64


def test_damage_is_located():
    def argument(word, index, value):
        return lambda document: node_in(document, word)["inputs"][index].update(arg=value)

    def weight(**changes):
        return lambda table: table["config"]["layer.weight"]["tensor_meta"].update(changes)

    refuses("version 9 of the schema", lambda document: document["schema_version"].update(major=9))
    refuses("JSON is damaged at byte 2", lambda _: b"{]")
    refuses(
        "'gone' is used before it is defined .in node",
        argument("linear", 0, {"as_tensor": {"name": "gone"}}),
    )
    refuses(
        "'input' needs Tensor.*node 'linear' of the layer 'layer'",
        argument("linear", 0, {"as_string": ""}),
    )
    refuses("'dtype' needs", argument("aten.to.", 1, {"as_int": 1000}))
    refuses("no kind of argument 'as_new'", argument("linear", 0, {"as_new": 1}))
    refuses("argument 1 of cond is of the wrong kind", argument("cond", 1, {"as_int": 1}))
    refuses("'layer.weight': ", weight(storage_offset={"as_int": 9}), "weights_config.json")
    refuses("'layer.weight' has another dtype or shape", weight(dtype=4), "weights_config.json")
    refuses("'layer.weight': it has no data", lambda _: b"", "weight_0")
    refuses("it lacks data/constants/tensor_0", lambda _: False, "tensor_0")

    data = bytearray(original()[0])
    with refused("truncated"):
        shim.call("load_exported_model_from_bytes", data[: len(data) // 2])
    data[data.index(zipfile.ZipFile("model.pt2").read("model/data/weights/weight_0"))] ^= 1
    with refused("'layer.weight': .*checksum"):
        shim.call("load_exported_model_from_bytes", data)


def test_limits_are_named():
    def guard(text):
        return lambda document: document["guards_code"].append(text)

    def nest(document):
        for _ in range(40):
            node = json.loads(json.dumps(node_in(document, "cond")))
            inner = {"inputs": graph_of(document)["inputs"], "outputs": [], "nodes": [node]}
            node["inputs"][0]["arg"], node["inputs"][3]["arg"] = (
                {"as_bool": True},
                {"as_tensors": []},
            )
            node_in(document, "cond")["inputs"][1]["arg"]["as_graph"]["graph"] = inner

    refuses("nested more than 64 deep", guard("(" * 10**6))
    refuses("nested more than 64 deep", guard("-" * 10**6))
    refuses("more than 1000 terms", guard("1+" * 10**6))
    refuses("graphs are nested more than 32 deep", nest)
    refuses("more than the 16777216 values", lambda _: b"[" * (17 << 20))
    refuses("longer than the 268435456 bytes", lambda _: b" " * (257 << 20))


def test_other_loaders_say_what_reads_it():
    for loader in ("load_script_module", "load_safetensors"):
        with refused("which load_exported_model reads"):
            shim.call(loader, "model.pt2")
    with refused("name it .pt2"):
        load("model.pt2").save("model.onnx")


def test_any_value_may_be_wrong():
    """Each change gives a clean error or a run. tests/fuzz has the long search."""
    chooser, outcomes = random.Random(0), set()
    wrong = [None, -1, 0, 2**63, 1.5, "", "x", True, [], {}, [[]], {"as_int": 0}, {"name": "x"}]

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    def change(document):
        container, key = chooser.choice([*places(document)])
        container[key] = chooser.choice(wrong)

    for _ in range(1500):
        try:
            load(
                rewritten(
                    "model.pt2", change, chooser.choice(["model.json", "weights_config.json"])
                )
            )(X)
            outcomes.add("ran")
        except ShimError as error:
            assert "json.exception" not in str(error)
            outcomes.add("refused")
    assert outcomes == {"ran", "refused"}
