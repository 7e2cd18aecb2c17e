"""Cases of the layers that take several inputs or hold others."""

import math

import torch

from .layer import Make, below, causal, normal, signs, unit


def recurrent():
    deep = dict(num_layers=2, bias=False, batch_first=True, dropout=0.3, bidirectional=True)
    for name, own in (("RNN", dict(nonlinearity="relu")), ("GRU", {}), ("LSTM", dict(proj_size=2))):
        by = "forward_lstm" if name == "LSTM" else "forward_rnn"

        def state(*shape, last=3, name=name):
            cell = dict(cell=normal(*shape, 3)) if name == "LSTM" else {}
            return dict(hidden=normal(*shape, last), **cell)

        yield Make(name, 2, 3).on(normal(4, 2, 2), by=by)
        yield Make(name, 2, 3).on(normal(4, 2), **state(1), by=by)
        yield Make(name, 2, 3, **deep, **own).on(
            normal(2, 4, 2), **state(4, 2, last=own.get("proj_size", 3)), by=by
        )
        yield Make(name, 2, 3, bidirectional=True).on(
            normal(5, 3, 2), **state(2, 3), lengths=[2, 4, 1], by=by
        )
        yield Make(name, 2, 3, batch_first=True).on(normal(2, 3, 2), lengths=[1, 3], by=by)
        by = "forward_lstm_cell" if name == "LSTM" else "forward_cell"
        own = own if name == "RNN" else {}
        yield Make(f"{name}Cell", 2, 3).on(normal(4, 2), by=by if name == "LSTM" else "forward")
        yield Make(f"{name}Cell", 2, 3, bias=False, **own).on(normal(4, 2), **state(4), by=by)
        yield Make(f"{name}Cell", 2, 3).on(normal(2), **state(), by=by)


def attention():
    def case(*inputs, options=None, **given):
        return Make("MultiheadAttention", 4, 2, **(options or {})).on(
            *inputs, **given, by="forward_attention"
        )

    x, source = normal(3, 2, 4), normal(5, 2, 4)
    padding = torch.arange(5) >= torch.tensor([[5], [3]])
    first, extra = dict(batch_first=True), dict(add_bias_kv=True, add_zero_attn=True, dropout=0.2)
    for weights in (True, False):
        yield case(x, x, x, need_weights=weights)
        yield case(x, x, x, attn_mask=causal(3), is_causal=True, need_weights=weights)
        yield case(x, source, source, key_padding_mask=padding, need_weights=weights, options=extra)
        yield case(x, source, normal(5, 2, 4), attn_mask=normal(4, 3, 5), need_weights=weights)
        yield case(x, x, x, need_weights=weights, options=dict(**first, bias=False))
    mask = causal(5)[2:].isinf()
    yield case(x, source, source, attn_mask=mask, key_padding_mask=padding, options=extra)
    yield case(x, *[normal(3, 5, 4)] * 2, average_attn_weights=False, options=first)
    yield case(x, x, normal(3, 2, 4), options=first)
    yield case(x, normal(5, 2, 3), normal(5, 2, 6), options=dict(kdim=3, vdim=6))
    yield case(normal(3, 4), *[normal(5, 4)] * 2, key_padding_mask=padding[1])


def transformers():
    x, memory = normal(3, 3, 4), normal(3, 3, 4)
    padding = torch.zeros(3, 3).masked_fill(torch.arange(3) > below(3, 3, 1), -math.inf)
    changed = dict(dim_feedforward=6, dropout=0.2, activation="gelu", layer_norm_eps=0.01)
    changed |= dict(batch_first=True, norm_first=True, bias=False)
    encode, decode = dict(by="forward_encoder"), dict(by="forward_decoder")
    masks = dict(tgt_mask=causal(3), memory_mask=normal(3, 3))
    paddings = dict(tgt_key_padding_mask=padding, memory_key_padding_mask=padding.clone())

    def layer(kind, **options):
        return Make(f"Transformer{kind}Layer", 4, 2, **({"dim_feedforward": 6} | options))

    yield Make("TransformerEncoderLayer", 2, 1).on(normal(2, 1, 2))
    yield layer("Encoder", **changed).on(x, mask=causal(3), src_key_padding_mask=padding, **encode)
    yield layer("Encoder").on(x[0], mask=causal(3).isinf(), is_causal=True, **encode)
    yield layer("Decoder").on(x, memory, **decode)
    yield layer("Decoder", **changed).on(x, memory, **masks, **paddings, **decode)
    yield Make("TransformerEncoder", layer("Encoder"), 2).on(x)
    yield Make("TransformerEncoder", layer("Encoder"), 1, Make("RMSNorm", 4), False, False).on(
        x, mask=causal(3), **encode
    )
    yield Make("TransformerDecoder", layer("Decoder"), 2).on(x, memory, **masks, **decode)
    yield Make("TransformerDecoder", layer("Decoder"), 1, Make("LayerNorm", 4)).on(
        x,
        memory,
        tgt_mask=causal(3).isinf(),
        memory_mask=causal(3),
        memory_is_causal=True,
        **decode,
    )
    whole = dict(by="forward_transformer")
    yield Make("Transformer", 4, 2, 2, 1, 6).on(memory, x, **whole)
    yield Make("Transformer", 4, 2, 1, 1, **changed).on(
        memory, x, src_mask=causal(3), src_key_padding_mask=padding, **masks, **paddings, **whole
    )
    halves = dict(
        custom_encoder=Make("TransformerEncoder", layer("Encoder"), 1),
        custom_decoder=Make("TransformerDecoder", layer("Decoder"), 1),
    )
    yield Make("Transformer", 4, 2, **halves).on(memory, x, **whole)


def losses():
    x, y, z, classes = normal(4, 3), normal(4, 3), normal(4, 3), torch.tensor([0, 2, 1, 2])
    bits, weight = below(2, 4, 3).float(), dict(weight=unit(3))
    labels = torch.tensor([[2, 0, -1], [1, -1, 0], [0, 1, 2], [2, -1, 1]])
    ctc = normal(5, 2, 4).log_softmax(2), below(2, 2, 2) + 1, *torch.tensor([[5, 4], [2, 1]])
    distance = Make("CosineSimilarity")
    for name, by, inputs, changed in (
        ("L1Loss", "loss", (x, y), {}),
        ("MSELoss", "loss", (x, y), {}),
        ("SmoothL1Loss", "loss", (x, y), dict(beta=0.4)),
        ("SmoothL1Loss", "loss", (x, y[0]), dict(beta=0.0)),
        ("HuberLoss", "loss", (x, y), dict(delta=0.4)),
        ("CrossEntropyLoss", "loss", (x, classes), dict(**weight, ignore_index=1)),
        ("CrossEntropyLoss", "loss", (x, y.softmax(1)), dict(label_smoothing=0.1)),
        ("NLLLoss", "loss", (x, classes), dict(**weight, ignore_index=1)),
        ("BCELoss", "loss", (unit(4, 3), bits), weight),
        ("BCEWithLogitsLoss", "loss", (x, bits), dict(**weight, pos_weight=unit(3))),
        ("KLDivLoss", "loss", (x, unit(4, 3)), dict(log_target=True)),
        (
            "PoissonNLLLoss",
            "loss",
            (unit(4, 3), bits * 3),
            dict(log_input=False, full=True, eps=0.1),
        ),
        ("GaussianNLLLoss", "gaussian", (x, y, unit(4, 3)), dict(full=True, eps=0.3)),
        ("GaussianNLLLoss", "gaussian", (x, y, unit(4)), {}),
        ("CTCLoss", "ctc", ctc, dict(blank=3, zero_infinity=True)),
        ("HingeEmbeddingLoss", "loss", (x, signs(4, 3)), dict(margin=0.4)),
        ("SoftMarginLoss", "loss", (x, signs(4, 3)), {}),
        ("MultiMarginLoss", "loss", (x, classes), dict(p=2, margin=0.4, **weight)),
        ("MultiLabelMarginLoss", "loss", (x, labels), {}),
        ("MultiLabelSoftMarginLoss", "loss", (x, bits), weight),
        ("CosineEmbeddingLoss", "pair_loss", (x, y, signs(4)), dict(margin=0.2)),
        ("MarginRankingLoss", "pair_loss", (x, y, signs(4, 3)), dict(margin=0.2)),
        ("TripletMarginLoss", "triplet", (x, y, z), dict(margin=2.0, p=1.0, eps=0.1, swap=True)),
        (
            "TripletMarginWithDistanceLoss",
            "triplet",
            (x, y, z),
            dict(distance_function=distance, margin=0.5, swap=True),
        ),
    ):
        yield Make(name).on(*inputs, by=f"forward_{by}")
        yield Make(name, **changed, reduction="none").on(*inputs, by=f"forward_{by}")
    for name in ("MSELoss", "MultiLabelSoftMarginLoss"):
        yield Make(name, reduction="sum").on(x, bits, by="forward_loss")
    yield Make("KLDivLoss", reduction="batchmean").on(x, unit(4, 3), by="forward_loss")
    yield Make("CosineSimilarity").on(x, y, by="forward_pair")
    yield Make("CosineSimilarity", dim=0, eps=2.0).on(x, y, by="forward_pair")
    yield Make("PairwiseDistance").on(x, y, by="forward_pair")
    yield Make("PairwiseDistance", p=3.0, eps=0.1, keepdim=True).on(x, y, by="forward_pair")

    def adaptive(**options):
        return Make("AdaptiveLogSoftmaxWithLoss", 16, 9, [2, 5], **options)

    yield adaptive().on(normal(6, 16), torch.tensor([0, 8, 3, 1, 5, 4]), by="forward_adaptive")
    yield adaptive(div_value=2.5, head_bias=True).on(
        normal(16), torch.tensor(6), by="forward_adaptive"
    )
    yield adaptive().on(normal(3, 16), by="log_prob")
    yield adaptive().on(normal(12, 16) * 4, by="predict")


def containers():
    def linear():
        return Make("Linear", 3, 3)

    inner = Make("Sequential", Make("BatchNorm1d", 3), Make("Dropout"))
    yield Make("Sequential", linear(), Make("ReLU"), inner, linear()).on(normal(4, 3))
    yield Make("Sequential").on(normal(2))
    for name in ("ModuleList", "ModuleDict", "ParameterList", "ParameterDict"):
        yield Make(name)
    yield Make("ModuleList", [inner, inner, Make("ReLU"), linear(), linear(), linear()])
    yield Make("ModuleDict", [("second", linear()), ("first", inner)])
    yield Make("ParameterList", [normal(2, 3)])
    yield Make("ParameterList", [normal(2, 3), normal(4).double()])
    yield Make("ParameterDict", [("second", normal(2, 3)), ("first", normal(4))])


FAMILIES = recurrent, attention, transformers, losses, containers
