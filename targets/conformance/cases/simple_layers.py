"""Cases of the layers that take one input, with arguments as Python takes them."""

import math

import torch

from .layer import IS_CURRENT, Make, below, normal, unit


def activations():
    def x():
        return normal(2, 4, 3) * 4

    for name in "Identity Sigmoid LogSigmoid Tanh Tanhshrink Softsign Softmax2d".split():
        yield Make(name).on(x())
    for name in "ReLU ReLU6 SELU SiLU Mish Hardsigmoid Hardswish".split():
        yield Make(name).on(x())
        yield Make(name, inplace=True).on(x())
    for name, changed in {
        "LeakyReLU": dict(negative_slope=0.2, inplace=True),
        "PReLU": dict(num_parameters=4, init=0.1),
        "RReLU": dict(lower=0.1, upper=0.6, inplace=True),
        "ELU": dict(alpha=0.7, inplace=True),
        "CELU": dict(alpha=1.5, inplace=True),
        "GELU": dict(approximate="tanh"),
        "Hardtanh": dict(min_val=-2.5, max_val=1e16, inplace=True),
        "Hardshrink": dict(lambd=1.25),
        "Softshrink": dict(lambd=1.25),
        "Softplus": dict(beta=2.0, threshold=3.0),
        "Softmax": dict(dim=-1),
        "Softmin": dict(dim=1),
        "LogSoftmax": dict(dim=1),
        "Dropout": dict(p=0.2, inplace=True),
        "AlphaDropout": dict(p=0.2, inplace=True),
        "FeatureAlphaDropout": dict(p=0.3, inplace=True),
    }.items():
        yield Make(name).on(x())
        yield Make(name, **changed).on(x())
    yield Make("GLU").on(normal(3, 4))
    yield Make("GLU", dim=1).on(x())
    yield Make("Threshold", 0.1, 20.0).on(x())
    yield Make("Threshold", -1.5e-7, 0.0, inplace=True).on(x())
    for n in (1, 2, 3):
        yield Make(f"Dropout{n}d").on(normal(3, 4, *[2] * n))
        yield Make(f"Dropout{n}d", p=0.3, inplace=True).on(normal(6, *[2] * n))


def weighted():
    yield Make("Linear", 5, 3).on(normal(2, 5))
    yield Make("Linear", 5, 3, bias=False).on(normal(2, 3, 5))
    yield Make("Bilinear", 3, 4, 2).on(normal(5, 3), normal(5, 4), by="forward_pair")
    yield Make("Bilinear", 3, 4, 2, bias=False).on(normal(5, 3), normal(5, 4), by="forward_pair")
    for n in (1, 2, 3):
        conv, transposed, space, kernel = f"Conv{n}d", f"ConvTranspose{n}d", [5] * n, (2, 3, 2)[:n]
        yield Make(conv, 2, 3, 3).on(normal(2, 2, *space))
        every = dict(stride=2, padding=(1, 2, 1)[:n], dilation=2, groups=2, bias=False)
        yield Make(conv, 2, 4, kernel, **every, padding_mode="reflect").on(normal(1, 2, *space))
        yield Make(conv, 1, 2, kernel, padding="same").on(normal(1, *space))
        yield Make(transposed, 2, 1, 2).on(normal(2, 2, *[3] * n))
        yield Make(transposed, 2, 4, kernel, **every, output_padding=1, padding_mode="zeros").on(
            normal(2, *[3] * n)
        )
        yield Make(transposed, 1, 2, 2, stride=2).on(
            normal(1, 1, *[2] * n), [5, 4, 5][:n], by="forward_to_size"
        )
    yield Make("Conv2d", 1, 2, (2, 3), padding="same", padding_mode="circular").on(normal(1, 4, 4))
    yield Make("Conv2d", 1, 2, 3, padding="valid").on(normal(1, 4, 4))
    yield Make("Conv2d", 1, 2, 3, padding=1, padding_mode="replicate").on(normal(1, 4, 4))

    limited = dict(padding_idx=-2, max_norm=1.0, norm_type=1.0, scale_grad_by_freq=True)
    yield Make("Embedding", 6, 3).on(below(6, 2, 4))
    yield Make("Embedding", 6, 3, **limited).on(below(6, 12))
    yield Make("Embedding", 6, 3, sparse=True).on(below(6, 5))
    yield Make("Embedding", 6, 3, _weight=normal(6, 3), _freeze=True).on(below(6, 5))
    yield Make("EmbeddingBag", 6, 3).on(below(6, 2, 4))
    yield Make("EmbeddingBag", 6, 3, mode="max", _weight=normal(6, 3)).on(below(6, 2, 4))
    yield Make("EmbeddingBag", 6, 3, **limited, include_last_offset=True).on(
        below(6, 7), offsets=torch.tensor([0, 3, 7]), by="forward_bags"
    )
    yield Make("EmbeddingBag", 6, 3, mode="sum", sparse=True).on(
        below(6, 7), offsets=torch.tensor([0, 3]), per_sample_weights=unit(7), by="forward_bags"
    )


def norms():
    for n in (1, 2, 3):
        for name, usual in (("BatchNorm", True), ("InstanceNorm", False)):
            name, shape = f"{name}{n}d", (2, 3, *[2] * n)
            yield Make(name, 3).on(normal(*shape))
            yield Make(name, 3, affine=not usual, track_running_stats=not usual).on(normal(*shape))
            yield Make(name, 3, 1e-3, 0.3, True, True, bias=False).on(normal(*shape))
    yield Make("BatchNorm1d", 3, momentum=None).on(normal(4, 3))
    yield Make("InstanceNorm1d", 3, momentum=None, track_running_stats=True).on(normal(3, 4))
    for options in ({}, dict(eps=0.01, bias=False), dict(affine=False)):
        yield Make("GroupNorm", 2, 4, **options).on(normal(2, 4, 3))
    for options in ({}, dict(eps=0.01, bias=False), dict(elementwise_affine=False)):
        yield Make("LayerNorm", (2, 3) if options else 3, **options).on(normal(2, 2, 3))
    yield Make("RMSNorm", 3).on(normal(2, 3))
    yield Make("RMSNorm", (2, 3), eps=0.01, elementwise_affine=False).on(normal(2, 2, 3))
    yield Make("LocalResponseNorm", 2).on(normal(2, 4, 3))
    yield Make("LocalResponseNorm", 3, alpha=0.5, beta=0.6, k=2.0).on(normal(2, 4, 3, 2))


def pools():
    located = "forward_with_indices"
    for n in (1, 2, 3):
        space, kernel = (6, 5, 4)[:n], (3, 2, 2)[:n] if n > 1 else 3

        def x(space=space):
            return normal(1, 2, *space)

        yield Make(f"MaxPool{n}d", 2).on(x())
        yield Make(f"MaxPool{n}d", kernel, 2, 1, 2, True, True).on(x(), by=located)
        yield Make(f"AvgPool{n}d", 2).on(x())
        yield Make(f"AvgPool{n}d", kernel, 2, 1, True, False).on(x())
        yield Make(f"LPPool{n}d", 2.0, 2).on(x())
        yield Make(f"LPPool{n}d", 1.5, kernel, 2, True).on(x().abs())
        yield Make(f"AdaptiveAvgPool{n}d", 3).on(x())
        yield Make(f"AdaptiveMaxPool{n}d", 3).on(x())
        yield Make(f"AdaptiveMaxPool{n}d", kernel, True).on(x(), by=located)
        pool = getattr(torch.nn.functional, f"max_pool{n}d")
        yield Make(f"MaxUnpool{n}d", 2).on(
            *pool(normal(1, 2, *[4] * n), 2, return_indices=True), by="forward_unpool"
        )
        yield Make(f"MaxUnpool{n}d", 2, stride=3, padding=1).on(
            *pool(x(), 2, 3, 1, return_indices=True), output_size=list(space), by="forward_unpool"
        )
        if n > 1:
            yield Make(f"AvgPool{n}d", 2, divisor_override=3).on(x())
            yield Make(f"AdaptiveAvgPool{n}d", (None, 2, 3)[:n]).on(x())
            yield Make(f"FractionalMaxPool{n}d", 2, output_size=2).on(x())
            yield Make(f"FractionalMaxPool{n}d", 2, None, 0.6, True, unit(1, 2, n)).on(
                x(), by=located
            )
    for power in (math.inf, -math.inf) if IS_CURRENT else ():
        yield Make("LPPool1d", power, 2).on(normal(2, 6))


def shapes():
    for n in (1, 2, 3):
        for padding in (1, (1, 2, 0, 1, 2, 1)[: 2 * n]):
            for name in "Zero Reflection Replication Circular".split():
                yield Make(f"{name}Pad{n}d", padding).on(normal(1, *[3] * n))
            yield Make(f"ConstantPad{n}d", padding, 3.5).on(normal(1, *[3] * n))
    yield Make("Flatten").on(normal(2, 3, 2))
    yield Make("Flatten", 0, 1).on(normal(2, 3, 2))
    yield Make("Unflatten", 1, (2, -1)).on(normal(2, 6))
    yield Make("Unfold", 2).on(normal(1, 2, 3, 3))
    yield Make("Unfold", (2, 3), 2, 1, (1, 2)).on(normal(1, 1, 4, 5))
    yield Make("Fold", 3, 2).on(normal(1, 8, 4))
    yield Make("Fold", (4, 5), (2, 3), 2, 1, (1, 2)).on(normal(1, 6, 8))
    yield Make("PixelShuffle", 2).on(normal(1, 4, 2, 2))
    yield Make("PixelUnshuffle", 2).on(normal(1, 1, 4, 4))
    yield Make("ChannelShuffle", 2).on(normal(1, 4, 2, 2))
    for n, linear in ((1, "linear"), (2, "bilinear"), (3, "trilinear")):
        for mode in ("nearest", "nearest-exact", "area", linear):
            yield Make("Upsample", scale_factor=1.5, mode=mode).on(normal(1, 1, *[3] * n))
    yield Make("Upsample", size=5).on(normal(1, 2, 3))
    yield Make("Upsample", (4, 5), mode="bicubic", align_corners=True).on(normal(1, 1, 3, 3))
    yield Make("Upsample", None, (1.7, 0.7), "bilinear", False, True).on(normal(1, 1, 4, 4))
    for name in ("UpsamplingNearest2d", "UpsamplingBilinear2d"):
        yield Make(name, size=(4, 5)).on(normal(1, 1, 3, 3))
        yield Make(name, scale_factor=2.0).on(normal(1, 1, 3, 3))


FAMILIES = activations, weighted, norms, pools, shapes
