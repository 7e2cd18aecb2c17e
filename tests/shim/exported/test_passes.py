"""Each rewrite of `optimize`: where it applies, where it must not, and that results hold."""

import math
import re
from collections import Counter

import pytest
import torch
from support.exported import Function, close, loaded, same
from torch import nn
from torch.export import Dim
from torch.nn import functional as F

needs_onednn = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="no oneDNN")
HAS_BFLOAT16 = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


class Case:
    """A function that is exported with a dynamic batch, optimised, and compared at other sizes."""

    def __init__(self, function, *shape, decomposed=False, precision=None, dtype=None, **members):
        self.module = Function(function, **members).eval().to(dtype)
        self.shape, self.dtype = shape, dtype
        example = (self.input(5),)
        program = torch.export.export(self.module, example, dynamic_shapes=(({0: Dim.AUTO},),))
        self.model = loaded(program.run_decompositions() if decomposed else program)
        self.model = self.model.frozen(precision)
        self.calls = Counter(re.findall(r"([\w.+]+)\(", self.model.to_text())[1:])
        for batch in (5, 2, 33):
            self.compare(self.input(batch), 3e-2 if precision else 2e-5)

    def input(self, batch):
        return torch.randn(batch, *self.shape, dtype=self.dtype)

    def compare(self, x, tolerance=2e-5):
        with torch.no_grad():
            close(self.model(x.clone()), self.module(x.clone()), tolerance)

    def count(self, pattern):
        return sum(count for name, count in self.calls.items() if re.search(pattern, name))


def norm(kind, channels, **settings):
    layer = kind(channels, **settings)
    for tensor in (layer.weight, layer.bias, layer.running_mean, layer.running_var):
        if tensor is not None:
            tensor.data.uniform_(0.5, 2)
    return layer


def test_blocks_are_inlined():
    def function(self, x):
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            y = self.layer(x)
        with torch.autocast("cpu"):
            return y, self.other(y)

    case = Case(function, 8, layer=nn.Linear(8, 8), other=nn.Linear(8, 8))
    assert (case.count("set_grad_enabled"), case.count("autocast")) == (0, 1)


def test_identities_are_dropped():
    case = Case(lambda _, x: (F.dropout(x, training=False).clone().float()[:, :] * 1).sin(), 4)
    assert case.count("dropout|clone|aten.to|slice|mul|assert") == 0


def test_a_copy_stays_if_either_side_is_written_or_it_is_returned():
    def function(_, x):
        y = x.sin()
        before, written = y.clone(), y.clone()
        written[:, 0] = 3
        y[:, 1] = 4
        return before.cos(), written.cos(), y.cos(), x.clone()

    case = Case(function, 4)
    x = case.input(3)
    assert case.model(x)[3].data_ptr() != x.data_ptr()


def test_writes_to_new_tensors_become_plain_calls():
    def function(_, x):
        y = x.sin()
        view = y[:, :2]
        y.mul_(2)
        return x.cos().add_(x).relu_(), view.exp()

    case = Case(function, 4)
    assert (case.count(r"add_|relu_"), case.count(r"mul_")) == (0, 1)


def test_equal_calls_are_merged_unless_they_draw_or_are_returned():
    case = Case(lambda _, x: (x.sin() * 0.1 + x.sin() * 0.100001, x.cos(), x.cos()), 4)
    assert (case.count("sin"), case.count("mul"), case.count("cos")) == (1, 2, 2)
    module = Function(lambda _, x: torch.rand_like(x) - torch.rand_like(x))
    assert loaded(torch.export.export(module, (torch.ones(9),))).frozen()(torch.ones(9))[0].all()


def test_constants_are_folded_unless_large_written_or_returned():
    def function(self, x):
        total = torch.zeros(4)
        total[:2] = x.sum(0)[:2]
        large = torch.ones(2048, 1024)[: x.shape[0], :4]
        return x * self.scale.exp().cumsum(0) + large, total.sin(), torch.arange(4.0)

    case = Case(function, 4, scale=nn.Parameter(torch.randn(4)))
    assert (case.count(r"exp\b|cumsum"), case.count("ones|zeros|arange")) == (0, 3)
    case.model(case.input(2))[2].zero_()
    case.compare(case.input(2))


@needs_onednn
def test_products_with_constants_become_layers():
    def function(self, x):
        return torch.addmm(self.b, x @ self.u, self.v), torch.addmm(self.b, x, self.w, alpha=2)

    shapes = dict(u=(4, 6), v=(6, 3), w=(4, 3), b=(3,))
    case = Case(function, 4, **{k: nn.Parameter(torch.randn(v)) for k, v in shapes.items()})
    assert (case.count("packed_linear"), case.count("addmm")) == (2, 1)


@needs_onednn
@pytest.mark.parametrize(
    ("layer", "shape", "packed"),
    [
        (nn.Conv1d(4, 6, 3, stride=2, padding=2, dilation=2), (4, 19), 1),
        (nn.Conv2d(4, 6, (3, 5), padding="same", groups=2, bias=False), (4, 9, 7), 1),
        (nn.Conv2d(4, 4, 3, padding="valid", groups=4), (4, 3, 3), 1),
        (nn.Conv2d(1, 1, 3, padding=1, padding_mode="reflect"), (1, 9, 7), 1),
        (nn.Conv3d(2, 4, 2, stride=(1, 2, 3)), (2, 5, 6, 7), 1),
        (nn.Conv2d(4, 6, 2, padding="same"), (4, 9, 7), 0),
        (nn.ConvTranspose2d(4, 6, 3, stride=2), (4, 9, 7), 0),
    ],
)
@pytest.mark.filterwarnings("ignore:Using padding='same'")
def test_convolutions_are_packed(layer, shape, packed):
    case = Case(lambda self, x: self.layer(x), *shape, layer=layer)
    assert case.count("packed_convolution") == packed
    case.compare(case.input(0))
    x = case.input(3).transpose(0, -1).contiguous().transpose(0, -1)
    close(case.model(x), layer(x).contiguous())


@needs_onednn
@pytest.mark.parametrize("decomposed", [False, True])
def test_activations_are_recognised_in_arithmetic(decomposed):
    def gelu(x, cubic):
        inner = math.sqrt(2 / math.pi) * (x + cubic * torch.pow(x, 3.0))
        return 0.5 * x * (1 + torch.tanh(inner))

    def function(self, x):
        y = gelu(self.first(x), 0.044715)
        y = self.second(y)
        return gelu(y * y.sigmoid(), 0.05)

    case = Case(
        function, 3, 8, decomposed=decomposed, first=nn.Linear(8, 8), second=nn.Linear(8, 8)
    )
    assert (case.count(r"linear\+gelu"), case.count(r"linear\+silu"), case.count("tanh")) == (
        1,
        1,
        1,
    )


@pytest.mark.parametrize("decomposed", [False, True])
def test_batch_norms_scales_and_shifts_are_folded(decomposed):
    def function(self, x):
        y = self.plain(self.norm(self.convolution(x))) * self.scale - 2
        return self.flat(self.linear(y.mean((2, 3))) / 3)

    members = dict(
        convolution=nn.Conv2d(3, 4, 3, bias=False),
        norm=norm(nn.BatchNorm2d, 4),
        plain=norm(nn.BatchNorm2d, 4, affine=False),
        scale=nn.Parameter(torch.randn(4, 1, 1)),
        linear=nn.Linear(4, 6),
        flat=norm(nn.BatchNorm1d, 6),
    )
    case = Case(function, 3, 6, 6, decomposed=decomposed, **members)
    assert case.count("batch_norm|mul|sub|div") == 0


def test_what_is_not_for_each_channel_is_not_folded():
    def function(self, x):
        shared = self.read_twice(x)
        rows = self.norm(self.linear(x[:, 0]))
        return (
            self.convolution(x) * self.columns,
            rows,
            self.other(shared),
            shared,
            2 - self.last(x),
        )

    members = {name: nn.Conv2d(4, 4, 1) for name in ("convolution", "read_twice", "last")}
    members |= dict(
        linear=nn.Linear(4, 4), norm=norm(nn.BatchNorm1d, 4), other=norm(nn.BatchNorm2d, 4)
    )
    case = Case(function, 4, 4, 4, columns=nn.Parameter(torch.randn(4)), **members)
    assert (case.count("batch_norm"), case.count("mul"), case.count("sub")) == (2, 1, 1)


def test_projections_are_joined():
    def function(self, x):
        q, k, v = (layer(x).view(x.shape[0], 6, 2, 4).transpose(1, 2) for layer in self.layers)
        flat = self.flat(x).view(-1).sin()
        return F.scaled_dot_product_attention(q, k, v), flat, self.returned(x)

    layers = nn.ModuleList(nn.Linear(8, 8, bias=bias) for bias in (True, False, True))
    case = Case(function, 6, 8, layers=layers, flat=nn.Linear(8, 3), returned=nn.Linear(8, 3))
    assert (case.count("linear"), case.count("split")) == (2, 1)


ACTIVATIONS = [F.relu, F.relu6, F.hardsigmoid, F.hardswish, F.gelu, F.silu, F.sigmoid, F.tanh]
ACTIVATIONS += [nn.Hardtanh(-0.1, 0.3), nn.LeakyReLU(0.2), nn.LeakyReLU(0), nn.GELU("tanh")]


@needs_onednn
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_activations_are_fused_and_keep_nan(activation):
    def function(self, x):
        y = activation(self.second(activation(self.first(x))))
        return y, activation(self.linear(x))

    members = dict(first=nn.Conv2d(3, 8, 1), second=nn.Conv2d(8, 8, 1), linear=nn.Linear(5, 4))
    case = Case(function, 3, 5, 5, **members)
    assert case.count(r"packed_\w+\+") == 3 and case.count("is_bounded") <= 1
    x = case.input(2)
    x[0, 1, 2, 3] = math.nan
    case.compare(x)


@needs_onednn
def test_a_nan_from_inside_the_model_is_kept():
    def function(self, x):
        y = self.first(x).relu()
        return self.second((y + x[:, :1]).log()).relu()

    case = Case(function, 3, 5, 5, first=nn.Conv2d(3, 8, 1), second=nn.Conv2d(8, 8, 1))
    assert case.model(-case.input(2).abs())[0].isnan().any()


@needs_onednn
def test_sums_and_products_are_fused():
    def function(self, x):
        y = self.first(x)
        z = (self.second(y) + y).relu()
        z = (self.third(z.sin()) + z).relu()
        rows = z.mean(2)
        return z, x + self.fourth(x), F.silu(self.gate(rows)) * self.up(rows) + self.down(rows)

    members = {
        name: nn.Conv2d(4, 4, 3, padding=1) for name in ("first", "second", "third", "fourth")
    }
    members |= {name: nn.Linear(6, 7) for name in ("gate", "up", "down")}
    case = Case(function, 4, 5, 6, **members)
    assert case.count(r"\+add\+relu") == 2 and case.count(r"aten\.(add|mul|relu|silu)") == 0
    x = case.input(2).contiguous(memory_format=torch.channels_last)
    before = x.clone()
    case.model(x)
    same(x, before)


@needs_onednn
def test_a_fused_sum_may_broadcast_at_other_sizes():
    module = Function(lambda self, x, y: self.layer(x) + y[:3], layer=nn.Linear(4, 4))
    example = torch.randn(3, 4), torch.randn(3, 4)
    model = loaded(torch.export.export(module, example, dynamic_shapes=((None, {0: Dim.AUTO}),)))
    other = example[0], torch.randn(7, 4)
    close(model.frozen()(*other), module(*other))


def test_a_layer_is_not_moved_past_a_write_to_its_input():
    def function(self, x):
        y = x.sin()
        result = self.layer(y)
        y[:, 0] = 5
        return result.tanh(), y

    assert Case(function, 4, layer=nn.Linear(4, 4)).count(r"\+tanh") == 0


def test_layouts_are_restored_where_they_show():
    def function(self, x):
        written = self.layers[0](x)
        written.view(-1)[::3] = 0
        strided = self.layers[1](x).as_strided((3, 5), (7, 2)).sin()
        last = self.layers[2](x).contiguous(memory_format=torch.channels_last).sin()
        flat = self.layers[3](x).view(x.shape[0], -1).sin()
        return written, strided, last, flat, self.layers[4](x).view(torch.int32).view(torch.float32)

    case = Case(function, 3, 5, 6, layers=nn.ModuleList(nn.Conv2d(3, 4, 1) for _ in range(5)))
    assert case.model(case.input(2))[2].is_contiguous(memory_format=torch.channels_last)


def test_buffers_are_reused_but_never_one_that_is_still_seen():
    def function(_, x):
        y = x.view(-1).sin().exp()
        part = y[:3]
        return (y * 2).cos(), part + 1, x[:1].neg() + x, x.long() * 0.5

    case = Case(function, 4)
    assert "written over an argument" in case.model.optimization_report()
    x = case.input(3)
    before = x.clone()
    case.model(x)
    same(x, before)


def tied(self, x):
    rows = self.table(x[:, :3].abs().mul(20).long().clamp_max(127))
    return self.head(F.silu(self.layer(rows)))


@pytest.mark.parametrize("precision", [None, "bfloat16", "int8"])
def test_a_tied_weight_is_kept_in_one_form(precision):
    table, head = nn.Embedding(128, 64), nn.Linear(64, 128)
    head.weight = table.weight
    case = Case(tied, 3, precision=precision, table=table, head=head, layer=nn.Linear(64, 64))
    forms = re.findall(r"(\w+)\[128, 64\]", case.model.to_text())
    assert forms == [precision or "float32"] * 2 and case.count("packed") <= 1


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_int8_for_few_rows_and_for_many(dtype):
    members = dict(wide=nn.Linear(64, 9000), odd=nn.Linear(9000, 8))
    case = Case(
        lambda self, x: self.odd(self.wide(x).tanh()), 64, precision="int8", dtype=dtype, **members
    )
    assert case.count("int8_linear") == 1
    case.compare(case.input(0))
    case.compare(case.input(2).repeat(1, 2)[:, 1:65], 3e-2)


def test_results_stay_in_bfloat16_between_layers():
    def function(self, x):
        y = self.first(x).relu()
        return F.layer_norm(self.second(y) + y, (16,))

    case = Case(
        function, 16, precision="bfloat16", first=nn.Linear(16, 16), second=nn.Linear(16, 16)
    )
    assert case.count("bfloat16_linear") == 2
    assert case.count("_to_copy") == (2 if HAS_BFLOAT16 else 0)


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16, torch.float16])
def test_other_dtypes(dtype):
    members = dict(
        convolution=nn.Conv1d(3, 4, 3), norm=norm(nn.BatchNorm1d, 4), linear=nn.Linear(6, 5)
    )
    function = lambda self, x: self.linear(self.norm(self.convolution(x)).relu())  # noqa: E731
    case = Case(function, 3, 8, dtype=dtype, **members)
    assert case.count("batch_norm") == (dtype == torch.float16)
