"""Calling, describing, training, moving and saving a model that Python exported."""

import collections
import copy
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from support import shim
from support.exported import Function, Model, load, loaded, refused, rewritten, same
from torch import nn
from torch.export import Dim

FLOAT, LONG = shim.number_of(torch.float32), shim.number_of(torch.int64)
Pair = collections.namedtuple("Pair", "low high")
torch.utils._pytree._register_namedtuple(Pair, serialized_type_name="tests.Pair")


class Mixed(nn.Module):
    def forward(self, x, batch, repeats, mode="sum", *, bias=None, scale):
        y = (x + batch["masks"][1][::2].unsqueeze(1)) * scale
        return {
            "y": y.repeat(repeats, 1),
            "range": Pair(x.min(), len(mode) * x.shape[0]),
            "no": bias,
        }


def mixed_inputs(rows):
    return torch.randn(rows, 4), {"masks": [torch.ones(3), torch.randn(2 * rows)]}


@pytest.fixture
def mixed():
    rows = Dim("rows", min=3, max=16)
    shapes = [{0: rows}, {"masks": [None, {0: 2 * rows}]}, Dim.DYNAMIC, None, None, None]
    named = {"bias": None, "scale": torch.ones(())}
    return loaded(
        torch.export.export(Mixed(), (*mixed_inputs(5), 2, "sum"), named, dynamic_shapes=shapes)
    )


def test_it_describes_its_inputs_and_outputs(mixed):
    names, dtypes, shapes, texts = zip(*mixed.inputs())
    assert names == ("x", "batch.masks.0", "batch.masks.1", "repeats", "scale")
    assert dtypes == (FLOAT, FLOAT, FLOAT, LONG, FLOAT)
    assert shapes == ([-1, 4], [3], [-1], [], [])
    symbol = texts[0].removeprefix("float32[").removesuffix(", 4]")
    assert texts[1:] == ("float32[3]", f"float32[2 * {symbol}]", "int", "float32[]")
    assert [each[:3] for each in mixed.outputs()] == [
        ("y", FLOAT, [-1, 4]),
        ("range.low", FLOAT, []),
        ("range.high", LONG, []),
    ]
    assert "= aten.repeat.default(mul, [repeats, 1])" in mixed.to_text()


def test_inputs_go_flattened_or_by_name(mixed):
    (x, batch), scale = mixed_inputs(7), torch.tensor(0.5)
    whole = Mixed()(x, batch, 3, scale=scale)
    wanted = {"y": whole["y"], "range.low": x.min(), "range.high": 21}
    first, second = batch["masks"]
    for inputs, named in [
        ([x, first, second, 3, scale], {}),
        ([x, [first, second], 3, "sum", None, scale], {}),
        ([x], {"scale": scale, "batch": batch, "repeats": 3, "mode": "sum"}),
        ([x, first, 3], {"batch.masks.1": second, "scale": scale}),
    ]:
        same(mixed.run_with_keywords(inputs, named), wanted)
    same(mixed(x, first, second, torch.tensor(3), scale), [whole["y"], x.min(), torch.tensor(21)])


def test_a_wrong_input_is_named_with_its_rule(mixed):
    x, batch = mixed_inputs(4)
    right = {"x": x, "batch": batch, "repeats": 2, "scale": torch.ones(())}
    for change, kind, message in [
        ({"x": x.double()}, "Type", r"'x' is float64, and the model takes float32\[s\d+, 4\]"),
        ({"x": x[0]}, "Value", r"'x' has the shape \[4\], and the model takes float32"),
        ({"x": x[:, :3]}, "Value", r"'x' has the shape \[4, 3\].*dimension 1 must be 4$"),
        (
            {"x": x[:3]},
            "Value",
            r"'batch.masks.1' has .*must be 2 \* s.* is 3, from dimension 0 of the input 'x'",
        ),
        (dict(zip(["x", "batch"], mixed_inputs(2))), "Value", r">= [36], where .* the input 'x'"),
        (dict(zip(["x", "batch"], mixed_inputs(17))), "Value", r"<= (16|32), where s\d+ is 17"),
        ({"x": x.to("meta")}, "Value", "'x' is on meta, and the model takes it on cpu"),
        ({"x": 1.5}, "Type", "'x' must be a tensor"),
        ({"repeats": 2.5}, "Type", "'repeats' must be a number of type int"),
        ({"mode": "mean"}, "Value", "'mode' must be sum, as it was"),
        ({"bias": x}, "Value", "'bias' must be None"),
        ({"sacle": x}, "Value", "no input 'sacle'; it takes x, batch.masks.0, .*scale"),
    ]:
        with refused(message, kind):
            mixed.run_with_keywords([], right | change)
    with refused("the input 'batch.masks.0' is missing"):
        mixed(x)
    with refused("there are 6 inputs, and the model takes only x, "):
        mixed(*[x] * 6)


@pytest.mark.parametrize("strict", [False, True])
def test_guards_hold_as_in_python(strict):
    def function(self, x, y):
        return x * 2 if x.shape[0] % 2 == 0 and y.shape[0] > x.shape[0] // 2 else x

    shapes = (({0: Dim.AUTO}, {0: Dim.AUTO}),)
    program = torch.export.export(
        Function(function), (torch.ones(4), torch.ones(5)), dynamic_shapes=shapes, strict=strict
    )
    model = loaded(program)
    same(model(torch.ones(6), torch.ones(4)), [torch.full([6], 2.0)])
    with refused(
        r"only for inputs with \(inputs_0.size\(0\) % 2\) == 0, where inputs_0.size\(0\) is 5"
    ):
        model(torch.ones(5), torch.ones(4))
    with refused(r"inputs_1.size\(0\) > \(inputs_0.size\(0\) // 2\)"):
        model(torch.ones(8), torch.ones(4))


def test_a_symbol_may_appear_only_in_derived_sizes():
    half = Dim("half", max=50)
    shapes = (({0: 2 * half + 1}, {0: 4 * half}),)
    function = Function(lambda self, x, y: x[1:].repeat(2) + y)
    model = loaded(
        torch.export.export(function, (torch.ones(5), torch.ones(8)), dynamic_shapes=shapes)
    )
    same(model(torch.ones(7), torch.ones(12)), [torch.full([12], 2.0)])
    for sizes in [(6, 8), (7, 8)]:
        with refused("dimension 0 must be"):
            model(*map(torch.ones, sizes))


class Tied(nn.Module):
    def __init__(self):
        super().__init__()
        self.table, self.head = nn.Embedding(10, 6), nn.Linear(6, 10)
        self.body = nn.Sequential(nn.Linear(6, 6), nn.Tanh())
        self.head.weight = self.table.weight
        self.body[0].bias.requires_grad_(False)
        self.offset, self.hidden = (
            nn.Buffer(torch.randn(6)),
            nn.Buffer(torch.randn(6), persistent=False),
        )
        self.constant = torch.randn(2, 6)[1]

    def forward(self, ids):
        return self.head(self.body(self.table(ids) + self.offset * self.hidden + self.constant))


IDS = torch.tensor([3, 1, 4, 1, 5, 9, 2])


@pytest.fixture
def tied():
    module = Tied()
    program = torch.export.export(module, (IDS[:3],), dynamic_shapes=[{0: Dim("count")}])
    torch.export.save(program, "model.pt2", extra_files={"notes.txt": "kept"})
    return module, load("model.pt2")


def test_a_size_may_be_one(tied):
    module, model = tied
    same(model(IDS[:1]), [module(IDS[:1])])


def test_an_error_inside_names_the_node_and_its_layer(tied):
    with refused(
        r"out of range.*in the node 'embedding' of the layer 'table', of class Embedding", "Index"
    ):
        tied[1](IDS + 5)


def test_its_weights_are_read(tied):
    module, model = tied
    same(model.state_dict(), dict(module.state_dict()))
    data = Path("model.pt2").read_bytes()
    for loader, source in [
        ("load_tensors", "model.pt2"),
        ("map_tensors", "model.pt2"),
        ("load_tensors_from_bytes", data),
    ]:
        same(shim.call(loader, source), dict(module.state_dict()))
    same(Model(shim.call("load_exported_model_from_bytes", data))(IDS), [module(IDS)])


def test_fine_tuning_has_pythons_bits(tied):
    module, model = tied
    with shim.modes(inference=True):
        model = load("model.pt2")
    assert [p.requires_grad for p in model.parameters()] == [
        p.requires_grad for p in module.parameters()
    ]
    ours = shim.call("optim.AdamW", model.parameters(), lr=0.1)
    theirs = torch.optim.AdamW(module.parameters(), lr=0.1)
    for _ in range(3):
        shim.call("optim.optimizer_zero_grad", ours)
        theirs.zero_grad()
        shim.call("backward", nn.functional.cross_entropy(model(IDS)[0], IDS.roll(1)))
        nn.functional.cross_entropy(module(IDS), IDS.roll(1)).backward()
        shim.call("optim.optimizer_step", ours)
        theirs.step()
    same(model.state_dict(), dict(module.state_dict()))

    model.save("tuned.pt2")
    extra = {"notes.txt": ""}
    same(torch.export.load("tuned.pt2", extra_files=extra).module()(IDS), module(IDS))
    assert extra == {"notes.txt": "kept"}
    assert len(load("tuned.pt2").parameters()) == len([*module.parameters()])


def test_its_weights_are_replaced(tied):
    module, model = tied
    state = dict(Tied().state_dict())
    with refused("'offset' has the shape"):
        model.load_state_dict(state | {"offset": torch.ones(2)})
    same(model(IDS), [module(IDS)])
    assert model.load_state_dict(state) == ([], [])
    module.load_state_dict(state)
    same(model(IDS), [module(IDS)])


def test_it_moves_with_its_constants_and_factories():
    module = Function(
        lambda self, x: self.tied(x) + torch.ones(10) * torch.tensor(2.0), tied=Tied()
    )
    program = torch.export.export(module, (IDS,))
    moved = loaded(program)
    moved.to_device("meta")
    for model in (moved, loaded(program, device="meta")):
        assert model(IDS.to("meta"))[0].is_meta
        assert len(model.parameters()) == 4
        with refused("is on cpu, and the model takes it on meta"):
            model(IDS)


def test_a_model_from_an_accelerator_runs_here(tied):
    def on_cuda(value):
        if isinstance(value, dict) and value.get("type") == "cpu":
            value.update(type="cuda", index=0)
        for inner in value.values() if isinstance(value, dict) else value:
            if isinstance(inner, dict | list):
                on_cuda(inner)

    module = Function(lambda self, x: self.tied(x) + torch.ones(10), tied=tied[0])
    torch.export.save(torch.export.export(module, (IDS,)), "model.pt2")
    same(load(rewritten("model.pt2", on_cuda, ".json"))(IDS), [module(IDS)])


def test_intermediates_are_freed_at_their_last_use():
    seen = []

    @torch.library.custom_op("exported::measure", mutates_args=())
    def measure(x: torch.Tensor) -> torch.Tensor:
        seen.append(shim.call("memory_stats", "cpu")[0])
        return x + 1

    measure.register_fake(torch.empty_like)

    def function(self, x):
        for _ in range(3):
            x = measure(x.sin().cos().sort()[0])
        with torch.no_grad():
            return measure(measure(x).sin())

    x = torch.randn(1 << 20)
    model = loaded(torch.export.export(Function(function), (x,)))
    before = shim.call("memory_stats", "cpu")[0]
    model(x)
    assert [round((each - before) / x.nbytes) for each in seen] == [1] * 5


def test_threads_run_one_model_while_its_weights_change(tied):
    module, model = tied
    states = [copy.deepcopy(dict(module.state_dict())), dict(Tied().state_dict())]
    wanted, stop = [], threading.Event()
    for state in states:
        module.load_state_dict(state)
        wanted.append(module(IDS))

    def serve(_):
        with shim.modes(grad=False):
            return all(any(map(model(IDS)[0].equal, wanted)) for _ in range(150))

    def reload():
        while not stop.is_set():
            states.reverse()
            model.load_state_dict(states[0])

    with ThreadPoolExecutor(5) as pool:
        reloading = pool.submit(reload)
        results = [*pool.map(serve, range(4))]
        stop.set()
        reloading.result()
    assert all(results)


@pytest.mark.parametrize("decomposed", [False, True])
def test_calls_that_change_a_buffer_take_turns(decomposed):
    def function(self, x):
        self.count.copy_((self.count + x).sin() * 0 + self.count + 1)
        return self.count.sum()

    program = torch.export.export(
        Function(function, count=nn.Buffer(torch.zeros(50000))), (torch.ones(()),)
    )
    model = loaded(program.run_decompositions() if decomposed else program)
    with ThreadPoolExecutor(4) as pool:
        totals = [*pool.map(lambda _: model(torch.ones(()))[0].item(), range(200))]
    assert sorted(totals) == [50000.0 * count for count in range(1, 201)]


def test_a_package_of_several_models():
    from torch.export.pt2_archive._package import package_pt2

    layers = {"first": nn.Linear(2, 3), "second": nn.Linear(2, 1)}
    x = torch.randn(2)
    programs = {name: torch.export.export(layer, (x,)) for name, layer in layers.items()}
    package_pt2("both.pt2", exported_programs=programs)
    same(load("both.pt2", name="second")(x), [layers["second"](x)])
    same(shim.call("load_tensors", "both.pt2"), dict(nn.ModuleDict(layers).state_dict()))
    with refused("no model named 'model'; it has: first, second"):
        load("both.pt2")
