"""The namespace functional, with finfo and iinfo, against Python."""

import inspect
import re
import warnings

import pytest
import torch
from support import ShimError, shim
from support.operators import assert_same
from test_nn import declared_default
from torch.nn import functional

OURS = {
    name.split(".")[1]: row
    for name, row in shim.functions.items()
    if name.startswith("functional.")
}
# Deprecated arguments, and those that choose another kind of result.
LEFT_OUT = {"size_average", "reduce", "_stacklevel", "out", "return_indices"}
LEFT_TO_OTHERS = {
    *("upsample", "upsample_nearest", "upsample_bilinear"),  # deprecated for interpolate
    *("multi_head_attention_forward", "linear_cross_entropy"),
    *("grouped_mm", "scaled_mm", "scaled_grouped_mm", "assert_int_or_pair"),
}


def floats(*shape):
    return torch.randn(shape, requires_grad=True)


def chances(*shape):
    return torch.rand(shape).clamp(0.1, 0.9)


def cases():
    """Rows of a pattern of names, the arguments by position, and more of them by name."""
    x, image, classes = floats(4, 3), floats(2, 4, 5, 6), torch.tensor([0, 2, 1, 2])
    signs, indices = torch.tensor([1.0, -1, 1, -1]), torch.tensor([[0, 3], [2, 3]])
    yield "relu6?|leaky_relu|rrelu|[cs]?elu|silu|mish|sigmoid|tanh.*|hard.*|softsign", [x], {}
    yield "relu|leaky_relu|elu|dropout", [x.detach().clone()], {"inplace": True}
    yield "rrelu|.*alpha_dropout", [image], {"training": True}
    yield "dropout|dropout2d|alpha_dropout", [image, 0.3], {}
    yield "dropout", [image, 0.3, False], {}
    yield "dropout1d", [floats(2, 4, 5)], {}
    yield "dropout3d", [floats(2, 4, 2, 2, 2)], {}
    yield "glu", [image], {}
    yield "threshold", [x, 0.1, 5], {}
    yield "softm..|log_softmax", [x, 1], {"dtype": torch.float64}
    yield "gumbel_softmax", [x, 0.5, True], {}
    yield "gumbel_softmax|normalize", [x], {}
    yield "normalize", [image, 1, -1], {}
    yield "embedding", [indices, floats(4, 3), -1], {}
    yield "embedding", [indices, floats(4, 3), None, 0.5], {}
    yield "embedding_bag", [indices, floats(4, 3)], {}
    yield (
        "embedding_bag",
        [classes, x, torch.tensor([0, 1])],
        {"mode": "sum", "per_sample_weights": floats(4)},
    )
    yield "batch_norm", [image, chances(4), chances(4), floats(4), floats(4)], {}
    yield "batch_norm", [image, chances(4), chances(4), None, None, True, 0.3], {}
    yield "batch_norm", [x, None, None], {"training": True}
    yield "instance_norm", [image, chances(4), chances(4), floats(4), floats(4)], {}
    yield "layer_norm|rms_norm", [image, [6], floats(6)], {}
    yield "group_norm", [image, 2, floats(4), floats(4)], {}
    yield "local_response_norm|unfold", [image, 2], {}
    yield "fold", [floats(1, 4, 4), 3, 2], {}
    yield "pad", [image, [1, 2, 0, 1], "reflect"], {}
    yield "pad", [x, [1, 2]], {"value": 7.0}
    for mode in ("nearest", "area", "bilinear", "bicubic"):
        yield "interpolate", [image, None, 1.5, mode], {}
    yield "interpolate", [image, [3, 2]], {"mode": "bicubic", "antialias": True}
    yield "grid_sample", [image, floats(2, 3, 3, 2), "bicubic", "border", False], {}
    yield "affine_grid", [floats(2, 2, 3), [2, 1, 3, 4], True], {}
    for reduction in ("none", "mean", "sum"):
        how = {"reduction": reduction}
        yield (
            ".*l1_loss|mse_loss|huber_loss|poisson.*|.*soft_margin_loss|hinge.*",
            [x, chances(4, 3)],
            how,
        )
        yield "l1_loss|mse_loss|huber_loss", [x, chances(4, 3)], {"weight": chances(4, 3), **how}
        yield "cross_entropy|nll_loss", [x, classes, chances(3)], {"ignore_index": 1, **how}
    yield "binary.*", [chances(4, 3).requires_grad_(), chances(4, 3), chances(3)], {}
    yield "binary.*logits", [x, chances(4, 3)], {"pos_weight": chances(3)}
    yield "kl_div", [x, chances(4, 3)], {"reduction": "batchmean"}
    yield "gaussian_nll_loss", [x, chances(4, 3), chances(4, 3)], {}
    yield (
        "ctc_loss",
        [floats(5, 2, 4), indices + 0, torch.tensor([5, 4]), torch.tensor([2, 1]), 1],
        {},
    )
    yield "multi_margin_loss", [x, classes, 2], {}
    yield "multilabel_margin_loss", [x, classes[:, None].repeat(1, 3)], {}
    yield "cosine_embedding_loss", [x, floats(4, 3), signs], {}
    yield "margin_ranking_loss", [floats(4), floats(4), signs], {}
    yield "triplet.*", [x, floats(4, 3), floats(4, 3)], {"swap": True}
    for dims in (1, 2, 3):
        block = floats(2, 2, *[6] * dims)
        yield f"(adaptive_.*|max)_pool{dims}d.*", [block, 2], {}
        yield f"lp_pool{dims}d", [block, 2, 3], {}
        yield f"fractional_max_pool{dims}d.*", [block, 2, 3], {}
        pooled = getattr(functional, f"max_pool{dims}d_with_indices")(block.detach(), 2)
        yield f"max_unpool{dims}d", [*pooled, 2], {}


def outcome(function, arguments, keywords):
    """Its results, its gradients, and what it made of its arguments."""

    def fresh(value):
        is_tensor = isinstance(value, torch.Tensor)
        return value.detach().clone().requires_grad_(value.requires_grad) if is_tensor else value

    arguments, keywords = [*map(fresh, arguments)], {k: fresh(v) for k, v in keywords.items()}
    torch.manual_seed(2)
    results = function(*arguments, **keywords)
    first = results[0] if isinstance(results, tuple) else results
    if first.requires_grad:
        first.sin().sum().backward()
    tensors = [each for each in (*arguments, *keywords.values()) if isinstance(each, torch.Tensor)]
    return results, tensors, [each.grad for each in tensors]


@pytest.mark.parametrize("name", OURS)
def test_values_and_gradients(name):
    torch.manual_seed(0)
    rows = [row for pattern, *row in cases() if re.fullmatch(pattern, name)]
    assert rows
    for row in rows:
        got = outcome(lambda *a, **k: shim.call(f"functional.{name}", *a, **k), *row)
        with warnings.catch_warnings(action="ignore"):
            assert_same(got, outcome(getattr(functional, name), *row))


def written_in_python():
    """A function with return_indices chooses between two, of which the first has its arguments."""
    for name, function in vars(functional).items():
        if inspect.isfunction(function) and not name.startswith("_"):
            if hasattr(functional, f"{name}_with_indices"):
                yield name, getattr(functional, f"{name}_with_indices")
            elif function.__module__ == functional.__name__:
                yield name, function


def test_the_arguments_are_pythons():
    theirs = dict(written_in_python())
    assert theirs.keys() - LEFT_TO_OTHERS == OURS.keys()
    for name, row in OURS.items():
        left_out = LEFT_OUT | ({"eps"} if name == "gumbel_softmax" else set())
        wanted = [
            p for p in inspect.signature(theirs[name]).parameters.values() if p.name not in left_out
        ]
        assert [p["name"] for p in row["parameters"]] == [p.name for p in wanted], name
        for mine, own in zip(row["parameters"], wanted, strict=True):
            # Python warns of that None, and takes it for False.
            usual = False if own.name == "align_corners" and "grid" in name else own.default
            if usual is not inspect.Parameter.empty:
                assert declared_default(mine["default"]) == usual, (name, own.name)


def test_bad_arguments_are_named():
    x = torch.ones(2, 3)
    for words, arguments in {
        "'target'": ("mse_loss", x, None),
        "the weight": ("embedding", torch.tensor([0]), None),
        "antialias": ("interpolate", x[None, None], 2, None, "nearest", None, None, True),
        "num_groups": ("group_norm", x, 0),
        "'mode'": ("grid_sample", x, x, "cubic"),
    }.items():
        with pytest.raises(ShimError, match=words):
            shim.call(f"functional.{arguments[0]}", *arguments[1:])


def test_the_limits_of_every_dtype():
    floating = [
        torch.float16,
        torch.bfloat16,
        torch.float32,
        torch.float64,
        torch.complex64,
        torch.float8_e4m3fn,
    ]
    whole = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.uint64]
    for dtypes, function, kind, names in [
        (floating, "finfo", "float_info", "bits eps max min tiny resolution"),
        (whole, "iinfo", "int_info", "bits max min"),
    ]:
        for dtype in dtypes:
            mine, theirs = shim.call(function, dtype), getattr(torch, function)(dtype)
            for name in names.split():
                assert shim.call(f"{kind}_{name}", mine) == getattr(theirs, name), (dtype, name)
    for function, dtype in [("finfo", torch.int32), ("iinfo", torch.float32)]:
        with pytest.raises(ShimError):
            shim.call(function, dtype)
