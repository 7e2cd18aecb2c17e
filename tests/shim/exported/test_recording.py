"""export_model: a recording is right at new sizes, here and in Python, or it is refused."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import shim
from support.exported import export, flat, load, refused, same

call = shim.call


def op(name, *arguments, **keywords):
    results = call("call_operator", name, [*arguments, *keywords.values()], [*keywords])
    return results[0] if len(results) == 1 else results


def forward(layer, x):
    return call("nn.module_forward", layer, x)


def shape(x):
    return call("shape", x)


def normal(*shapes):
    return [torch.randn(each) for each in shapes]


def check(function, examples, calls):
    """The recording, its file here and its file in Python must all equal the function."""
    model = export(function, *examples)
    module = model.in_python().module()
    for inputs in calls:
        wanted = flat(function(*inputs))
        for run in (model, load("ours.pt2"), module):
            same(flat(run(*inputs)), wanted)
    return model


def check_rows(function, sizes=(1, 2, 4, 9, 13, 16, 33, 100)):
    return check(function, [normal((n, 4)) for n in (5, 7)], [normal((n, 4)) for n in sizes])


def refuses(pattern, function, examples=((5, 4), (7, 4))):
    with refused(f"cannot be exported: .*{pattern}", "Value"):
        export(function, *map(normal, examples))


def test_sizes_that_differ_are_dynamic():
    def function(x, mask):
        batch, length, _ = shape(x)
        heads = op("view", x, [batch, length, 2, 3])
        rows = op("reshape", op("transpose.int", heads, 1, 2), [batch * 2 * length, 3])
        return rows, op("add.Tensor", op("arange", length), mask)

    def inputs(batch, length):
        return normal((batch, length, 6), (batch, length))

    model = check(function, [inputs(1, 5), inputs(3, 7)], [inputs(4, 1), inputs(2, 40)])
    assert [each[2:] for each in model.inputs() + model.outputs()] == [
        ([-1, -1, 6], "float32[s0, s1, 6]"),
        ([-1, -1], "float32[s0, s1]"),
        ([-1, 3], "float32[(s0 * s1) * 2, 3]"),
        ([-1, -1], "float32[s0, s1]"),
    ]
    with refused("'input_1' has the shape .*dimension 1 must be s1"):
        model(*normal((2, 3, 6), (2, 4)))


def test_one_example_gives_fixed_sizes():
    model = check(lambda x: op("sin", x), [normal((2, 3))], [normal((2, 3))])
    with refused("dimension 0 must be 2"):
        model(*normal((3, 3)))


@pytest.mark.parametrize(
    "formula",
    [
        "n - 1",
        "3 * n + 2",
        "n * n",
        "n // 2",
        "(n + 3) // 4",
        "n // 16",
        "(n + 3) // 16",
        "(n - 1) // 16",
        "n % 3",
        "-n % 8",
    ]
    + ["1 / n", "n * 0.1", "n / 3", "math.sqrt(n)", "1 / math.sqrt(n)", "n ** -0.5"],
)
def test_numbers_that_the_host_computes(formula):
    def function(x):
        return op("mul.Tensor", x, eval(formula, {"math": math, "n": shape(x)[0]}))

    check_rows(function)


def test_the_size_of_a_later_tensor():
    convolution = call("nn.Conv1d", 4, 2, 5, stride=3, padding=2)

    def function(x):
        y = forward(convolution, op("t", x))
        return op("view", y, [shape(y)[1], 2])

    check_rows(function, [2, 4, 9, 16, 33])


def test_a_slice_that_takes_everything_in_the_examples():
    def function(x):
        y = op("clone", x)
        call("index_set", y, [slice(None, 1000), [0, 2]], 1.5)
        return call("index_get", y, [slice(None, 1010)])

    check_rows(function, [3, 1020])


def test_sizes_that_follow_from_others():
    def function(past, new, mask):
        return op("mul.Tensor", op("cat", [past, new]), mask), op("arange", shape(past)[0] + 1)

    def inputs(past, new):
        return normal(past, new, past + new)

    model = check(function, [inputs(2, 5), inputs(4, 6)], [inputs(9, 1), inputs(1, 30)])
    assert model.inputs()[2][3] == "float32[s0 + s1]"


def test_sizes_that_are_multiples_or_limited():
    table, failures = torch.randn(20, 4), []

    def function(x):
        length = shape(x)[0]
        assert length <= 20 or failures.append(length)
        return op("view", op("add.Tensor", x, op("narrow", table, 0, 0, length)), [length // 4, 16])

    check(function, [normal((8, 4)), normal((12, 4))], [normal((20, 4)), normal((4, 4))])
    assert not failures, "it was run on sizes that its own recording fails on"


def test_a_size_of_one_that_is_treated_apart_is_not_taken():
    model = check_rows(lambda x: x if shape(x)[0] == 1 else op("sin", x), [2, 9])
    with refused(r"input_0.size\(0\) != 1"):
        model(*normal((1, 4)))
    with pytest.raises(AssertionError, match="!= 1"):
        torch.export.load("ours.pt2").module()(*normal((1, 4)))


def test_sizes_that_depend_on_data():
    def function(x):
        return op("sin", call("index_get", x, [op("gt.Scalar", op("select.int", x, 1, 0), 0)]))

    assert check_rows(function).outputs()[0][2] == [-1, -1]
    refuses("shape reads on the host a size that depends", lambda x: op("ones", shape(function(x))))


@pytest.mark.parametrize(
    "read",
    [
        lambda x: op("item", x),
        lambda x: op("is_nonzero", x),
        lambda x: op("equal", x, x),
        lambda x: op("allclose", x, x),
        lambda x: call("only_element", x),
        lambda x: call("to_text", x),
        lambda x: call("copy_to_host", x, torch.float32, bytearray(4)),
        lambda x: call("save_checkpoint", "x.pt", {"x": x}),
    ],
)
@pytest.mark.parametrize("ignores_errors", [False, True])
def test_reading_a_value_is_refused(read, ignores_errors):
    def function(x):
        try:
            read(op("sum", x))
        except Exception:
            if not ignores_errors:
                raise
        return x

    refuses("(aten::|only_element|to_text|copy_to_host|save_checkpoint).* on the host", function)


def test_calls_that_differ_are_refused():
    def loop(x):
        for _ in range(shape(x)[0]):
            x = op("sin", x)
        return x

    refuses("the first has no more, where the second has call 6, aten::sin", loop)
    refuses(
        "call 1, aten::sin, where the second has call 1, aten::cos",
        lambda x: op("cos" if shape(x)[0] > 100 else "sin", x),
    )
    refuses("aten::unbind.int, has another number", lambda x: op("unbind.int", x)[0])
    refuses(
        "aten::mul.Tensor, takes a number .* It was 5 for",
        lambda x: op("mul.Tensor", x, min(shape(x)[0], 20)),
    )
    counter = iter(range(100))
    refuses("takes a number that differs", lambda x: op("mul.Tensor", x, next(counter)), [(2, 2)])


def test_host_data():
    def literal(numbers):
        return call("from_numbers", numbers, [len(numbers)])

    def function(x):
        total = literal([1.0, 2.0, 3.0, 4.0])
        op("add_.Tensor", total, op("sum.dim_IntList", x, [0]))
        return total, call("from_host", bytes(range(8)), torch.uint8, [8]), x, x

    check_rows(function)
    refuses(
        "no recorded call made, and differs.*arange",
        lambda x: op("sin", literal([*range(shape(x)[0])])),
    )


def test_other_tasks_are_not_recorded():
    def elsewhere(work):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()

    def function(x):
        elsewhere(lambda: op("item", op("cos", torch.ones(()))))
        return op("sin", x)

    assert "cos" not in check_rows(function).to_text()
    for example in (torch.zeros(2), torch.zeros(2, dtype=torch.int64)):
        with refused("another task"):
            export(lambda x: op("sin", elsewhere(lambda: op("cos", x))), [example])
    refuses("view that no recorded call made", lambda x: op("sin", elsewhere(lambda: op("t", x))))
    refuses("number that differs", lambda x: op("mul.Tensor", x, x.sum().item()), [(2, 2)])


def test_exports_at_once():
    barrier = threading.Barrier(3)

    def work(name):
        def function(x):
            barrier.wait(60)
            return op(name, x)

        return export(function, normal(2), normal(3))

    names, x = ["sin", "cos", "tanh"], torch.randn(5)
    with ThreadPoolExecutor(3) as pool:
        same([model(x)[0] for model in pool.map(work, names)], [op(name, x) for name in names])


def test_an_error_of_the_function_comes_through():
    with pytest.raises(KeyError):
        export(lambda x: {}["key"], normal(2))

    def forgiving(x):
        try:
            return op("linalg_cholesky", op("neg", op("eye", 2)))
        except Exception:
            return x

    refuses("goes on after aten::linalg_cholesky has failed", forgiving)
    with refused("input 0 of example 1 is int64 on cpu with 1 dimensions, and in the first"):
        export(lambda x: x, normal(2), [torch.arange(3)])
    with refused("at least one example"):
        export(lambda x: x)


def test_modes_are_recorded():
    layer = call("nn.Linear", 4, 4)

    def function(x):
        with shim.modes(grad=False):
            frozen = forward(layer, x)
            with shim.modes(grad=False, autocast=("cpu", torch.bfloat16)):
                both = op("view", forward(layer, frozen), [2 * shape(x)[0], 2])
        with shim.modes(autocast=("cpu", torch.bfloat16)):
            low = forward(layer, x)
        return frozen, both, low, call("checkpoint", lambda xs: [forward(layer, *xs)], [x])

    model = check_rows(function)
    assert [y.requires_grad for y in model(*normal((2, 4)))] == [False, False, True, True]
    with shim.modes(inference=True):
        model = export(lambda x: forward(layer, x), normal(4))
    assert model(*normal(4))[0].requires_grad


def test_layers_keep_their_names_and_their_state():
    root = call("nn.new_module")
    norm = call("nn.module_add", root, "norm", call("nn.BatchNorm1d", 4))
    head = call("nn.module_add", root, "in", call("nn.Sequential", [call("nn.Linear", 4, 2)]))
    gain = torch.ones(2, requires_grad=True)
    before = {name: value.clone() for name, value in call("nn.module_state_dict", root).items()}

    def function(x):
        return op("mul.Tensor", forward(head, forward(norm, x)), gain)

    model = export(function, normal((5, 4)), normal((7, 4)))
    same(call("nn.module_state_dict", root), before)
    wanted = {name.replace("in.", "in_."): value for name, value in before.items()}
    same(model.state_dict(), wanted | {"parameter_4": gain})
    assert "# in_.0" in model.to_text()
    module, x = model.in_python().module(), torch.randn(9, 4)
    same(model(x)[0], module(x))
    same(model.state_dict(), dict(module.state_dict()))
    assert model.state_dict()["norm.num_batches_tracked"] == 1

    first, second = call("nn.Linear", 4, 4), call("nn.Linear", 4, 4, False)
    model = check_rows(lambda x: forward(second, forward(first, x)))
    assert [*model.state_dict()] == ["linear_0.weight", "linear_0.bias", "linear_1.weight"]


def test_random_numbers_are_drawn_anew():
    def function(x):
        return op("add.Tensor", op("dropout", x, 0.5, True), op("randn", shape(x)))

    model, x = export(function, normal((5, 4)), normal((7, 4))), torch.randn(1, 4)
    results = []
    for run in (function, model, model.in_python().module()):
        torch.manual_seed(3)
        results.append(flat(run(x)))
    same(results[1:], results[:1] * 2)


def test_an_exported_model_inside():
    inner = export(lambda x: op("view", x, [2 * shape(x)[0], 2]), normal((2, 4)), normal((3, 4)))
    check_rows(lambda x: op("sin", inner(x)[0]))
