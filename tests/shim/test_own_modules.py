"""Modules with the host's forward, hooks, parametrizations and published weights."""

import concurrent.futures
import copy
import gc

import pytest
import torch
from support import ShimError, shim
from support.operators import assert_same
from support.operators import through_shim as op
from test_nn import do, make
from torch import nn
from torch.nn.utils import parametrizations, parametrize


@pytest.fixture(autouse=True)
def everything_is_given_back():
    torch.manual_seed(0)
    gc.collect()
    before = shim.call("live_handles")
    yield
    gc.collect()
    for _ in range(2):  # a closure that comes back releases its handles
        shim.call("live_handles")
        gc.collect()
    assert (shim.loans, shim.call("live_handles")) == ({}, before)


def lora(base, inputs, outputs):
    def build(self):
        layer, down = (
            do(self, "add", "base", base),
            do(self, "add", "down", make("Linear", inputs, 2)),
        )
        up = do(self, "add_parameter", "up", torch.zeros(outputs, 2))

        def forward(x):
            change = op("linear", do(down, "forward", x), up)
            scale = 2 if do(self, "training") else 3
            return op("add.Tensor", do(layer, "forward", x), op("mul.Scalar", change, scale))

        do(self, "set_forward", forward)

    return make("define_module", "Lora", build)


class Lora(nn.Module):
    def __init__(self, base):
        super().__init__()
        self.up = nn.Parameter(torch.randn(base.out_features, 2))
        self.base, self.down = base, nn.Linear(base.in_features, 2)

    def forward(self, x):
        change = nn.functional.linear(self.down(x), self.up)
        return self.base(x) + change * (2 if self.training else 3)


def adapted_layers():
    theirs, mine = (
        nn.TransformerEncoderLayer(4, 2, 8, 0.0),
        make("TransformerEncoderLayer", 4, 2, 8, 0.0),
    )
    theirs.linear1 = Lora(theirs.linear1)
    do(mine, "set_child", "linear1", lora(do(mine, "child", "linear1"), 4, 8))
    do(mine, "load_state_dict", dict(theirs.state_dict()))
    return mine, theirs


def assert_trains_alike(mine, theirs, x, method="forward"):
    got, wanted = do(mine, method, x), theirs(x)
    got, wanted = (got[0], wanted[0]) if isinstance(got, tuple) else (got, wanted)
    assert_same(got, wanted)
    got.square().sum().backward()
    wanted.square().sum().backward()
    assert_same([p.grad for p in do(mine, "parameters")], [p.grad for p in theirs.parameters()])
    assert [*do(mine, "state_dict")] == [*theirs.state_dict()]
    assert_same(do(mine, "state_dict"), dict(theirs.state_dict()))


def test_lora_goes_into_a_built_in_layer():
    mine, theirs = adapted_layers()
    assert_trains_alike(mine, theirs, torch.randn(3, 2, 4))
    assert do(mine, "to_text") == repr(theirs)


def test_copies_run_on_their_own_members():
    mine, theirs = adapted_layers()
    stack = nn.TransformerEncoder(theirs, 2, enable_nested_tensor=False)
    for parameter in stack.parameters():
        nn.init.normal_(parameter)
    ours = do(make("TransformerEncoder", mine, 2), "deep_copy")
    del mine
    do(ours, "load_state_dict", dict(stack.state_dict()))
    do(do(ours, "child", "layers.1.linear1"), "eval")
    stack.layers[1].linear1.eval()
    assert_trains_alike(ours, stack, torch.randn(3, 2, 4))


def test_it_is_exported_with_its_names(tmp_path):
    mine, theirs = adapted_layers()
    examples = [[torch.randn(3, 2, 4)], [torch.randn(3, 5, 4)]]
    model = shim.call("export_model", lambda i: [do(mine, "forward", i[0])], examples)
    shim.call("exported_model_save", model, str(tmp_path / "model.pt2"))
    loaded, x = torch.export.load(tmp_path / "model.pt2"), torch.randn(3, 7, 4)
    assert {*loaded.state_dict} == {*theirs.state_dict()}
    torch.testing.assert_close(loaded.module()(x), theirs(x))


def test_an_export_keeps_a_forwards_block_without_gradients():
    def build(self):
        def forward(x):
            with shim.modes(grad=False):
                constant = op("exp", x)
            return op("mul.Tensor", x, constant)

        do(self, "set_forward", forward)

    mine, x = make("define_module", "Scaled", build), torch.randn(3, requires_grad=True)
    model = shim.call("export_model", lambda i: [do(mine, "forward", i[0])], [[x]])
    shim.call("exported_model_run", model, [x])[0].sum().backward()
    assert_same(x.grad, x.exp())


def test_given_parameters_reach_a_forward_and_no_other_task():
    base, x = nn.Linear(3, 4), torch.randn(2, 3)
    mine, theirs = lora(make("Linear", 3, 4), 3, 4), Lora(base)
    given = {name: torch.randn_like(p) for name, p in theirs.named_parameters()}
    before, seen = do(mine, "forward", x), []

    def block():
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            seen.extend([do(mine, "forward", x), pool.submit(do, mine, "forward", x).result()])

    do(mine, "with_parameters", [*given.values()], block)
    assert_same(seen, [torch.func.functional_call(theirs, given, x), before])
    do(mine, "load_state_dict", dict(theirs.state_dict()))
    got = do(mine, "functional_call", [given["up"]], x, ["up"])
    assert_same(got, torch.func.functional_call(theirs, {"up": given["up"]}, x))
    with pytest.raises(ShimError, match="1 tensors were given for 5 parameters"):
        do(mine, "functional_call", [x], x)


def test_mistakes_of_a_builder_are_named():
    kept = []
    empty = make("define_module", "Empty", kept.append)
    with pytest.raises(ShimError, match="Empty has no forward, since its builder"):
        do(make("Sequential", [empty]), "forward", torch.ones(1))
    with pytest.raises(ShimError, match="define_module gave its builder"):
        do(empty, "set_forward", abs)
    empty.free()
    gc.collect()  # the errors above hold the Sequential
    with pytest.raises(ShimError, match="keep what define_module returns"):
        do(kept.pop(), "parameters")


def test_a_forward_may_rebuild_its_parent():
    parents = []

    def forward(x):
        do(parents[0], "set_child", "0", make("Identity"))
        for _ in range(20):
            do(parents[0], "append", make("Tanh"))
        return x

    parents.append(
        make(
            "Sequential", [make("define_module", "Grows", lambda m: do(m, "set_forward", forward))]
        )
    )
    assert do(parents[0], "forward", torch.ones(())).item() < 0.3
    parents.clear()


def test_hooks_run_in_order_and_can_be_removed():
    theirs, mine, x, seen = nn.GRU(3, 4), make("GRU", 3, 4), torch.randn(5, 2, 3), []
    do(mine, "load_state_dict", dict(theirs.state_dict()))
    hooks = [
        do(mine, "register_forward_pre_hook", lambda _, x: op("sin", x)),
        do(mine, "register_forward_hook", lambda _, x, y: op("exp", y)),
        do(mine, "register_forward_hook", lambda m, x, y: seen.extend([do(m, "class_name"), x, y])),
    ]
    got = do(mine, "forward_rnn", x)[0]
    assert seen[0] == "GRU"
    assert_same([got, *seen[1:]], [theirs(x.sin())[0].exp(), x.sin(), got])
    for hook in hooks:
        shim.call("hook_remove", hook)
    assert_same(do(mine, "forward_rnn", x), theirs(x))


LAYERS = [
    (("Linear", 3, 4), (2, 3), "weight", "forward"),
    (("Conv2d", 2, 3, 2), (1, 2, 4, 4), "weight", "forward"),
    (("ConvTranspose1d", 2, 3, 2), (1, 2, 4), "weight", "forward"),
    (("LayerNorm", 3), (2, 3), "weight", "forward"),
]


@pytest.mark.parametrize("norm", ["weight_norm", "spectral_norm"])
@pytest.mark.parametrize("layer, shape, name, method", LAYERS, ids=[row[0][0] for row in LAYERS])
def test_norms_have_pythons_keys_and_bits(norm, layer, shape, name, method):
    torch.manual_seed(1)
    theirs = getattr(parametrizations, norm)(getattr(nn, layer[0])(*layer[1:]), name)
    torch.manual_seed(1)
    mine, x = make(norm, make(*layer), name), torch.randn(shape)
    for _ in range(2):
        assert_trains_alike(mine, theirs, x, method)
    assert_trains_alike(do(mine, "deep_copy"), copy.deepcopy(theirs), x, method)
    do(mine, "eval")
    assert_same(do(mine, "parameter", name), getattr(theirs.eval(), name))
    make("remove_parametrizations", mine, name)
    parametrize.remove_parametrizations(theirs, name)
    assert_same(do(mine, "state_dict"), dict(theirs.state_dict()))
    assert do(mine, "parameter", name).requires_grad


def test_weight_norm_takes_a_recurrent_weight_and_the_older_keys():
    with pytest.warns(FutureWarning):
        theirs = nn.utils.weight_norm(nn.LSTM(3, 4), "weight_hh_l0")
    mine, x = make("weight_norm", make("LSTM", 3, 4), "weight_hh_l0"), torch.randn(5, 2, 3)
    do(mine, "load_state_dict", dict(theirs.state_dict()))
    assert_same(do(mine, "forward_lstm", x)[0], theirs(x)[0])
    with pytest.raises(ShimError, match="parametrized already"):
        make("weight_norm", mine, "weight_hh_l0")


def test_published_weights_load_onto_meta_under_other_keys(tmp_path):
    theirs, path = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 2)), str(tmp_path / "weights.pt")
    torch.save({f"module.{key}": value for key, value in theirs.state_dict().items()}, path)
    mine, state = make("new_module"), torch.get_rng_state()
    body = do(mine, "add", "body", make("Sequential", [make("Linear", 3, 4, device="meta")]))
    assert state.equal(torch.get_rng_state())
    keys = do(mine, "load_pretrained", path, False, "module.", "body.")
    assert keys == ([], ["body.1.weight", "body.1.bias"])
    assert_trains_alike(body, theirs[:1], torch.randn(2, 3))
    with pytest.raises(ShimError, match="no key in .* starts with 'model.'"):
        do(mine, "load_pretrained", path, False, "model.")
