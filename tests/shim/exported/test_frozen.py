"""What an optimised model is, as a whole: its state, its limits, its example and its report."""

import gc
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import shim
from support.exported import Function, Model, close, export, load, loaded, refused, rewritten, same
from torch import nn
from torch.export import Dim


def network():
    layers = nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Linear(128, 5)
    return nn.Sequential(*layers, nn.LayerNorm(5)).eval()


def images(count):
    return torch.randn(count, 3, 6, 6)


def original(net):
    return loaded(torch.export.export(net, (images(2),), dynamic_shapes=[{0: Dim.AUTO}]))


@pytest.mark.parametrize("precision", [None, "bfloat16", "int8"])
def test_timed_choices_give_the_same_results(precision):
    net, x = network(), images(9)
    model = original(net).frozen(precision, timed=True)
    close(model(x), net(x), 5e-2 if precision else 2e-5)


def test_it_shares_nothing_with_the_original():
    net, x = network(), images(3)
    model = original(net)
    before, frozen = model(x), model.frozen()
    same(model(x), before)
    wanted = frozen(x)
    model.load_state_dict({name: torch.ones_like(each) for name, each in net.state_dict().items()})
    same(frozen(x), wanted)


def test_it_goes_on_from_the_originals_state_alone():
    def function(self, x):
        self.total += x
        return self.total * self.weight

    module = Function(function, weight=nn.Parameter(torch.tensor(2.0)))
    module.register_buffer("total", torch.zeros(()))
    program, one = torch.export.export(module, (torch.tensor(1.0),)), torch.tensor(1.0)
    for model in loaded(program), loaded(program.run_decompositions()):
        model(one)
        frozen = model.frozen()
        assert [each(one)[0].item() for each in (frozen, frozen, model)] == [4, 6, 4]


def test_optimising_leaves_the_example_unchanged():
    model = loaded(torch.export.export(Function(lambda _, x: x.add_(1) * 2), (torch.ones(3),)))
    example = torch.zeros(3)
    frozen = model.frozen(example=[example])
    assert not example.any() and frozen(example)[0].tolist() == [2] * 3 and example.all()


def test_a_recorded_function_can_be_optimised():
    weight = torch.randn(6, 4)
    function = lambda x: shim.call("relu", shim.call("linear", x, weight))  # noqa: E731
    model, x = (
        export(function, [torch.randn(2, 4)], [torch.randn(3, 4)]).frozen(),
        torch.randn(9, 4),
    )
    close(model(x), function(x))
    assert re.search(r"linear\+relu|aten.linear", model.to_text())


def test_many_threads_run_it_at_once():
    net = network()
    model, inputs = original(net).frozen(), [images(1 + i % 5) for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        close(list(pool.map(model, inputs)), [net(x) for x in inputs])


def test_modes_do_not_change_it():
    model, x = original(network()), images(2)
    with shim.modes(inference=True):
        frozen = model.frozen()
        inside = frozen(x)
    same(frozen(x), inside)
    assert not frozen(x)[0].requires_grad and frozen.parameters() == []


def test_what_a_frozen_model_refuses():
    model = original(network())
    frozen, x = model.frozen(), images(2).requires_grad_()
    attempts = [
        lambda: frozen.save("frozen.pt2"),
        lambda: frozen.to_device("meta"),
        frozen.state_dict,
        lambda: frozen.load_state_dict({}, False),
        frozen.optimize,
        lambda: export(frozen, [images(2)]),
    ]
    for attempt in attempts:
        with refused("an optimised model is frozen, and cannot .* Do that with the original"):
            attempt()
    with refused("the input 'input' requires gradients, and an optimised model computes none"):
        frozen(x)
    with shim.modes(grad=False):
        close(frozen(x), model(x))
    with refused("the input 'input' has the shape"):
        frozen(torch.ones(2, 3, 7, 6))
    with refused("must be 'bfloat16' or 'int8', or be left out, and is 'int4'"):
        model.optimize("int4")
    with refused("the input 'input' has the shape"):
        model.optimize(None, [torch.ones(2, 3)])


def test_an_example_is_made_up_if_the_file_has_none():
    net, x = network(), images(3)
    original(net)
    wrong = io.BytesIO()
    torch.save(((torch.ones(1),), {}), wrong)
    for contents in (False, b"", wrong.getvalue()):
        path = rewritten("model.pt2", lambda _, new=contents: new, "sample_inputs/model.pt")
        close(load(path).frozen()(x), net(x))


def test_a_pass_that_changes_the_example_is_left_out():
    """The shift cancels exactly as the model has it, and not once it is part of the bias."""

    def function(self, x):
        return (self.layer(x) + 1e6) - 1e6, F.dropout(x, training=False).sin()

    F = nn.functional
    module, x = Function(function, layer=nn.Linear(4, 4)), torch.randn(3, 4)
    model = Model(loaded(torch.export.export(module, (x,))).optimize(None, [], False))
    close(model(x), module(x))
    report = model.optimization_report()
    assert re.search(
        "no batch norms, scales and .*, since the example's results then differ", report
    )
    assert re.search(r"\d calls that do nothing dropped", report)


def test_the_report():
    model = original(network())
    assert model.optimization_report() == "The model has not been optimised."
    report = model.frozen("int8").optimization_report()
    assert "1 batch norms, scales and shifts folded into weights" in report
    assert "no weights converted to int8" in report
    assert float(re.search(r"results differ by (\S+) of their", report)[1]) < 1e-5


def test_on_another_device():
    model = original(network())
    model.to_device("meta")
    (result,) = model.frozen("bfloat16", timed=True)(images(4).to("meta"))
    assert (result.device.type, result.dtype, result.shape) == ("meta", torch.float32, (4, 5))


@pytest.mark.parametrize(("precision", "share"), [(None, 1), ("bfloat16", 0.5), ("int8", 0.25)])
def test_the_weights_are_held_once(precision, share):
    def held():
        gc.collect()
        return shim.call("memory_stats", "cpu")[0]

    net = nn.Sequential(*(nn.Linear(1024, 1024) for _ in range(8)))
    model, size = loaded(torch.export.export(net, (torch.ones(2, 1024),))), 8 * 1024 * 1024 * 4
    before = held()
    frozen = model.frozen(precision)
    assert held() - before == pytest.approx(share * size, rel=0.05)
    del model
    assert held() - before == pytest.approx((share - 1) * size, abs=0.05 * size)
    assert frozen(torch.ones(2, 1024))[0].shape == (2, 1024)
