"""The transforms of functions, bit for bit against torch.func."""

import concurrent.futures
import itertools
import threading

import pytest
import torch
from support import ShimError, shim
from support.abi import place
from support.operators import assert_same, in_python
from support.operators import through_shim as op
from test_nn import do, make
from torch import func, nn


def ours(name, *arguments, **keywords):
    return shim.call(f"autodiff.{name}", *arguments, **keywords)


def curve(op, x, w):
    y = op("mul.Tensor", op("tanh", op("mv", w, x)), op("sin", x))
    return op("cumsum", op("_log_softmax", y, 0, False), 0)


def height(op, x, w):
    return op("sum", op("pow.Tensor_Scalar", curve(op, x, w), 2))


def listed(function):
    return lambda inputs: [function(op, *inputs)]


def plain(function):
    return lambda *inputs: function(in_python, *inputs)


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return [torch.randn(4), torch.randn(4, 4)]


def test_each_transform(inputs):
    along, back, both = [torch.randn(4), torch.randn(4, 4)], torch.randn(4), (0, 1)
    assert_same(ours("grad", listed(height), inputs), func.grad(plain(height), both)(*inputs))
    gradients, value = func.grad_and_value(plain(height), both)(*inputs)
    assert_same(ours("grad_and_value", listed(height), inputs), (gradients, [value]))
    value, pull = func.vjp(plain(curve), *inputs)
    assert_same(ours("vjp", listed(curve), inputs, [back]), ([value], pull(back)))
    value, pushed = func.jvp(plain(curve), tuple(inputs), tuple(along))
    assert_same(ours("jvp", listed(curve), inputs, along), ([value], [pushed]))
    for forward, theirs in enumerate((func.jacrev, func.jacfwd)):
        got = ours("jacobian", listed(curve), inputs, bool(forward))
        assert_same(got, [theirs(plain(curve), both)(*inputs)])
    assert_same(ours("hessian", listed(height), inputs), func.hessian(plain(height), both)(*inputs))


def test_vmap_runs_its_function_once_on_any_dimensions():
    x, w, calls = torch.randn(4, 7), torch.randn(7, 4, 4), []
    got = ours("vmap", lambda given: calls.append(1) or [curve(op, *given)], [x, w], [1, 0], -1)
    assert_same(got, [func.vmap(plain(curve), (1, 0), -1)(x, w)])
    assert len(calls) == 1


# Each takes a function of one tensor, and gives another. Both sides see a tensor of any shape.
OURS = {
    "grad": lambda f: lambda x: ours("grad", lambda i: [op("sum", f(i[0]))], [x])[0],
    "jvp": lambda f: lambda x: ours("jvp", lambda i: [f(i[0])], [x], [op("cos", x)])[1][0],
    "vmap": lambda f: lambda x: ours("vmap", lambda i: [f(i[0])], [x])[0],
    "jacobian": lambda f: lambda x: ours("jacobian", lambda i: [f(i[0])], [x])[0][0],
}
THEIRS = {
    "grad": lambda f: func.grad(lambda x: f(x).sum()),
    "jvp": lambda f: lambda x: func.jvp(f, (x,), (x.cos(),))[1],
    "vmap": func.vmap,
    "jacobian": func.jacrev,
}


@pytest.mark.parametrize("order", [*itertools.product(OURS, repeat=3)], ids="-".join)
def test_they_nest_in_any_order(order):
    def inner(op):
        return lambda x: op("mul.Tensor", op("sin", x), op("sum", op("exp", x)))

    mine, theirs, x = inner(op), inner(in_python), torch.randn(2, 1, 2)
    for name in order:
        mine, theirs = OURS[name](mine), THEIRS[name](theirs)
    assert_same(mine(x), theirs(x))


def test_an_inner_derivative_does_not_see_the_outer_variable():
    def outer(x):
        (slope,) = ours("grad", lambda y: [op("add.Tensor", x[0], y[0])], x)
        return [op("mul.Tensor", x[0], slope)]

    assert ours("grad", outer, [torch.tensor(3.0)])[0].item() == 1


def test_random_numbers_under_vmap():
    x = torch.ones(3, 5)
    with pytest.raises(ShimError, match="randomness"):
        ours("vmap", lambda i: [op("rand_like", i[0])], [x])
    for randomness in ("same", "different"):
        torch.manual_seed(1)
        got = ours("vmap", lambda i: [op("rand_like", i[0])], [x], randomness=randomness)
        torch.manual_seed(1)
        assert_same(got, [func.vmap(torch.rand_like, randomness=randomness)(x)])


def twins():
    theirs = nn.Sequential(nn.Linear(3, 5), nn.LayerNorm(5), nn.Tanh(), nn.Linear(5, 2))
    layers = [make("Linear", 3, 5), make("LayerNorm", 5), make("Tanh"), make("Linear", 5, 2)]
    mine = make("Sequential", layers)
    do(mine, "load_state_dict", dict(theirs.state_dict()))
    return mine, theirs


def test_per_sample_gradients():
    (mine, theirs), x, y = twins(), torch.randn(6, 3), torch.randint(2, (6,))

    def of_sample(sample):
        def loss(parameters):
            scores = do(mine, "functional_call", parameters, sample[0])
            return [shim.call("functional.cross_entropy", scores, sample[1])]

        return ours("grad", loss, do(mine, "parameters"))

    def loss(parameters, x, y):
        return nn.functional.cross_entropy(func.functional_call(theirs, parameters, x), y)

    got = ours("vmap", of_sample, [x, y])
    wanted = func.vmap(func.grad(loss), (None, 0, 0))(dict(theirs.named_parameters()), x, y)
    assert_same(got, [*wanted.values()])


def test_backward_goes_through_a_step_of_meta_learning():
    (mine, theirs), x = twins(), torch.randn(6, 3)

    def our_loss(given):
        return [op("sum", op("square", do(mine, "functional_call", given, x)))]

    def their_loss(given):
        return func.functional_call(theirs, given, x).square().sum()

    own, named = do(mine, "parameters"), dict(theirs.named_parameters())
    stepped = [p - 0.1 * g for p, g in zip(own, ours("grad", our_loss, own), strict=True)]
    our_loss(stepped)[0].backward()
    gradients = func.grad(their_loss)(named)
    their_loss({name: p - 0.1 * gradients[name] for name, p in named.items()}).backward()
    assert_same([p.grad for p in own], [p.grad for p in named.values()])


@pytest.mark.parametrize("name", OURS)
def test_an_error_leaves_no_state(name, inputs):
    def fails(x):
        raise KeyError("inside")

    with pytest.raises(KeyError):
        OURS[name](OURS["jvp"](fails))(torch.ones(2, 2))
    assert torch._C._functorch.peek_interpreter_stack() is None
    test_each_transform(inputs)


def test_other_tasks_see_no_transform_and_its_own_helpers_do():
    def helper(modes, x):
        place.modes = modes
        return op("sum", op("mul.Tensor", x, x))

    def function(inputs):
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            assert pool.submit(op, "rand_like", torch.ones(2)).result().shape == (2,)
            return [pool.submit(helper, place.modes, inputs[0]).result()]

    x = torch.randn(3, 2)
    assert_same(ours("vmap", lambda row: ours("grad", function, row), [x]), [2 * x])


def test_forward_mode_on_several_threads_at_once():
    together = threading.Barrier(4)

    def slope(scale):
        def function(inputs):
            together.wait(20)
            return [op("mul.Scalar", inputs[0], scale)]

        return ours("jvp", function, [torch.ones(())], [torch.ones(())])[1][0].item()

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert [*pool.map(slope, range(4))] == [0, 1, 2, 3]


@pytest.mark.parametrize("name", OURS)
def test_what_a_transform_cannot_follow_is_refused(name):
    def copy(*arguments):
        return [op("clone", each) for each in arguments[-1]]

    norm, texts = make("BatchNorm1d", 2), []
    for refused in (
        lambda x: shim.call("apply_function", copy, copy, [x])[0],
        lambda x: shim.call("checkpoint", copy, [x])[0],
        lambda x: (
            texts.append(shim.call("to_text", x)) or shim.call("host_length", x, torch.float32)
        ),
        lambda x: do(norm, "forward", x),
    ):
        with pytest.raises(ShimError):
            OURS[name](refused)(torch.full((2, 3, 2, 2)[name != "vmap" :], 7.0))
    assert "7." in texts[0]


def test_mistakes_are_named():
    x = torch.ones(2, 3)
    for words, arguments in {
        "a scalar": ("grad", lambda i: i, [x]),
        "int64, which has no derivative": (
            "grad",
            lambda i: i,
            [torch.ones((), dtype=torch.int64)],
        ),
        "tangent": ("jvp", lambda i: i, [x], [torch.ones(3)]),
        "a batch of 3, and input 0 one of 2": ("vmap", lambda i: i, [x, torch.ones(3)]),
    }.items():
        with pytest.raises(ShimError, match=words):
            ours(*arguments)
