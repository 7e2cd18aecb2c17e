"""Each kind of node and argument that torch.export writes, with Python's bits."""

import math
import os

import pytest
import torch
from support import shim
from support.exported import Function, check_runs, loaded, refused, same, targets_in
from torch import nn
from torch._higher_order_ops import associative_scan, out_dtype, scan, while_loop
from torch._higher_order_ops import map as map_rows
from torch._higher_order_ops.hints_wrap import hints_wrapper
from torch.export import Dim

in_both_forms = pytest.mark.parametrize("decomposed", [False, True], ids=["plain", "decomposed"])


def rows(count):
    return (torch.randn(count, 4),)


def check(function, decomposed, has=None, make=rows, sizes=(3, 7, 12), can_freeze=True, **members):
    """Exports with a dynamic first dimension, and compares at other sizes, with the state."""
    example = make(5)
    shapes = [{0: Dim.AUTO} if torch.is_tensor(x) and x.dim() else None for x in example]
    program = torch.export.export(
        Function(function, **members), example, None, dynamic_shapes=(tuple(shapes),)
    )
    program = program.run_decompositions() if decomposed else program
    if has and has[decomposed]:
        assert has[decomposed] in targets_in(program)
    model, module = loaded(program), program.module()
    check_runs(model, module, *map(make, sizes), can_freeze=can_freeze)
    same(model.state_dict(), {name: module.state_dict()[name] for name in program.state_dict})
    return model


@in_both_forms
def test_arguments(decomposed):
    def function(self, x):
        picked = x[:, torch.tensor([2, 0])] + x[None, torch.arange(x.shape[0]), 1].sum()
        images = x.view(1, 1, -1, 4).contiguous(memory_format=torch.channels_last)
        return (
            picked,
            2 - x * 1.5 + True,
            (x * (1 + 2j)).imag,
            x.masked_fill(x > 0, -math.inf).nan_to_num(neginf=math.nan),
            torch.zeros(x.shape, dtype=torch.bfloat16, layout=torch.strided, device="cpu"),
            nn.functional.interpolate(images, scale_factor=(1.5, 2.0), mode="bilinear"),
            nn.functional.gelu(x, approximate="tanh"),
            nn.functional.max_pool2d(images, 2, return_indices=True),
            torch.einsum("ij,kj->ik", x, x),
            x.split([1, 3], dim=1)[1],
            torch.cat([x, x[1:]]).var(0, correction=0.5),
            torch.randn_like(x) + nn.functional.dropout(x, 0.3),
            None,
            7,
        )

    check(function, decomposed, sizes=[4, 7, 12])


@in_both_forms
def test_arithmetic_on_sizes(decomposed):
    def function(self, x):
        n = x.shape[0]
        numbers = [n + 1, n - 9, -n, n * n, (n - 9) // 2, (n - 9) % 4, n**2, n << 2, n >> 1]
        numbers += [torch.sym_max(n, 6), torch.sym_min(n, 6), torch.sym_ite(n > 4, n, 2 * n)]
        numbers += [torch.sym_int(n / 3), math.trunc(n * 0.7)]
        reals = [n / 7, torch.sym_sqrt(n), torch.sym_float(n) ** -0.5]
        flags = [(n > 4) & (n != 7), (n <= 3) | (n >= 12), torch.sym_not(n < 5), n == 7]
        numbers += [torch.sym_ite(flag, n, -n) for flag in flags]
        return [x * number for number in numbers + reals], numbers, reals

    check(function, decomposed)


@in_both_forms
def test_sizes_that_depend_on_data(decomposed):
    def function(self, x):
        kept, count = x[x[:, 0] > 0], (x > 0).sum().item()
        torch._check(count >= 0)
        torch._check(count <= 100)
        return kept, kept.shape[0], torch.zeros(count), x * x.max().item(), x.nonzero()

    model = check(function, decomposed)
    with refused("<= 100.*in the node '_assert_scalar"):
        model(torch.ones(30, 4))


@in_both_forms
def test_cond(decomposed):
    def function(self, x):
        def inner(y):
            return torch.cond(y.shape[0] > 4, torch.sin, torch.cos, (y,))

        return torch.cond(x.sum() > 0, lambda y: self.layer(y), inner, (x,))

    check(function, decomposed, ["cond"] * 2, sizes=[3, 7] * 4, layer=nn.Linear(4, 4))


@in_both_forms
def test_while_loop(decomposed):
    def function(self, x):
        def step(count, y):
            return count + 1, (y * 1.7).sin()

        return while_loop(lambda count, y: count < x.shape[0] - 3, step, (torch.tensor(0), x + 1))

    check(function, decomposed, ["while_loop"] * 2)


@in_both_forms
def test_map_and_scan(decomposed):
    def function(self, x):
        def step(carry, row):
            return (carry + row).tanh(), carry * row

        return map_rows(lambda row, y: (row.cos() + y, row.sum()), x, x[0] + 1), scan(
            step, x[0] * 2, x
        )

    check(function, decomposed, ["scan", "map_impl"])


@in_both_forms
def test_associative_scan(decomposed):
    def function(self, x):
        return associative_scan(lambda a, b: a + b, x, 0, combine_mode="pointwise")

    check(function, decomposed, ["associative_scan"] * 2, sizes=[2, 3, 7, 12])


@in_both_forms
def test_blocks(decomposed):
    def function(self, x):
        with torch.no_grad():
            frozen = self.layer(x)
        with torch.autocast("cpu"):
            low = self.layer(x)
            with torch.autocast("cpu", enabled=False):
                high = self.layer(x)
        return frozen, low, high, self.layer(x)

    model = check(function, decomposed, ["wrap_with_autocast", None], layer=nn.Linear(4, 4))
    if not decomposed:
        assert [y.requires_grad for y in model(*rows(2))] == [False, True, True, True]


def test_hints_and_wide_results():
    def function(self, x):
        small = (x * 20).to(torch.int8)
        wide = out_dtype(torch.ops.aten.mm.default, torch.int32, small, small.t())
        return wide, hints_wrapper(lambda y: y.sin(), (x,), {}, hints={"unroll": True})

    check(function, False, ["out_dtype"])


@pytest.mark.skipif(torch.__version__ < (2, 10), reason="this PyTorch cannot save a vmap")
def test_vmap():
    def function(self, x):
        inner = torch.vmap(lambda a, b: a >= b, (None, 0))
        return torch.vmap(inner, (0, None))(x[:, 0], x[:, 1])

    check(function, False, ["_add_batch_dim"])


@in_both_forms
def test_buffers_and_inputs_that_change(decomposed):
    def function(self, x, log):
        self.total.add_(x.sum(0))
        log[:, 1:3].mul_(2)
        return self.norm(x) + self.total

    module = dict(norm=nn.BatchNorm1d(4), total=nn.Buffer(torch.zeros(4)))
    check(function, decomposed, make=lambda count: rows(count) + rows(count), **module)


library = torch.library.Library("exported", "DEF")
library.define("accumulate(Tensor(a!) into, Tensor(b!)[] others, Tensor x, str how) -> Tensor")
library.define("note(Tensor x) -> ()")
NOTES = []


def accumulate(into, others, x, how):
    for each in (into, *others):
        getattr(each, how)(x)
    return x * 3


library.impl("accumulate", accumulate, "CPU")
library.impl("accumulate", lambda into, others, x, how: torch.empty_like(x), "Meta")
library.impl("note", lambda x: NOTES.append(len(x)), "CPU")
library.impl("note", lambda x: None, "Meta")


@pytest.mark.parametrize("wrapper", [None, "auto_functionalized", "auto_functionalized_v2"])
def test_an_extension_that_writes(wrapper):
    def function(self, x):
        wide, other = torch.cat([x, x, x], 1), x.cos()
        result = torch.ops.exported.accumulate(wide[:, :4], [other], x, "add_")
        return result, wide, other, torch.ops.exported.accumulate(wide[:, ::3], [], x, "mul_")

    with torch._inductor.config.patch(
        enable_auto_functionalized_v2=wrapper != "auto_functionalized"
    ):
        with torch._export.config.patch(
            enable_auto_functionalized_v2_for_export=wrapper != "auto_functionalized"
        ):
            check(function, bool(wrapper), [None, wrapper])


def test_effects():
    from torch._higher_order_ops import effects

    kinds = getattr(effects, "EffectType", None) or effects._EffectType
    effects._register_effectful_op(torch.ops.exported.note.default, kinds.ORDERED)

    def function(self, x):
        torch.ops.exported.note(x)
        return x + 1

    model = check(function, True, [None, "with_effects"])
    NOTES.clear()
    model(*rows(9))
    assert NOTES == [9]


def test_a_library_and_an_object_of_its_class():
    path = os.path.join(os.environ["FIXTURES"], "libmyops.so")
    shim.call("load_library", path)

    @torch._library.register_fake_class("probes::Gain")
    class FakeGain:
        @classmethod
        def __obj_unflatten__(cls, _):
            return cls()

        def apply(self, x):
            return torch.empty_like(x)

    def function(self, x):
        return self.gain.apply(torch.ops.myops.scale(x, 0.5))

    gain = torch.classes.probes.Gain(torch.arange(4.0), 3)
    model = check(function, False, ["call_torchbind"], can_freeze=False, gain=gain)
    for step in (lambda: model.save("again.pt2"), model.frozen):
        with refused("'gain' is an object of a C.. class"):
            step()
