"""Whole models of transformers, at other sizes than the example's. They need its package."""

import os

import pytest
import torch
from support import shim
from support.exported import Function, check_runs, load, loaded, same
from torch import nn
from torch.export import Dim

transformers = pytest.importorskip("transformers")
SMALL = dict(hidden_size=32, intermediate_size=48, num_attention_heads=4, num_hidden_layers=2)


def text(batch, length):
    mask = torch.ones(batch, length, dtype=torch.int64)
    mask[0, length // 2 :] = 0
    return torch.randint(99, (batch, length)), mask


def images(batch, height=32, width=32):
    return (torch.randn(batch, 3, height, width),)


def made(name, config, **settings):
    return getattr(transformers, name)(getattr(transformers, config)(**settings)).eval()


def bert():
    net = made("BertModel", "BertConfig", vocab_size=99, **SMALL)
    return net, lambda ids, mask: net(ids, attention_mask=mask)[:2], text, [(2, 5), (3, 8), (1, 21)]


def llama():
    net = made(
        "LlamaForCausalLM",
        "LlamaConfig",
        vocab_size=99,
        num_key_value_heads=2,
        tie_word_embeddings=True,
        **SMALL,
    )

    def step(ids, *past):
        cache = transformers.DynamicCache()
        for layer in range(2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        logits = net(ids, past_key_values=cache).logits
        return logits, [(layer.keys, layer.values) for layer in cache.layers]

    def inputs(batch, new, past):
        return text(batch, new)[0], *(torch.randn(batch, 2, past, 8) for _ in range(4))

    return net, step, inputs, [(2, 3, 5), (3, 4, 9), (1, 1, 20)]


def t5():
    sizes = dict(d_model=32, d_kv=8, d_ff=48, num_layers=2, num_heads=4)
    net = made("T5ForConditionalGeneration", "T5Config", vocab_size=99, **sizes)

    def translate(ids, mask, target):
        return net(ids, mask, decoder_input_ids=target, use_cache=False).logits

    inputs = lambda batch, length, done: (*text(batch, length), text(batch, done)[0])  # noqa: E731
    return net, translate, inputs, [(2, 5, 3), (3, 8, 6), (4, 40, 2)]


def vit():
    net = made("ViTForImageClassification", "ViTConfig", image_size=32, patch_size=8, **SMALL)
    return net, lambda x: net(x).logits, images, [(2,), (3,), (7,)]


def small_resnet():
    return dict(embedding_size=8, hidden_sizes=[16, 32], depths=[2, 1])


def resnet():
    net = made("ResNetForImageClassification", "ResNetConfig", **small_resnet())
    return net, lambda x: net(x).logits, images, [(2, 64, 48), (3, 80, 56), (1, 51, 97)]


def detection():
    backbone = transformers.ResNetConfig(out_features=["stage2"], **small_resnet())
    sizes = dict(
        d_model=32, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=48, decoder_ffn_dim=48
    )
    net = made(
        "DetrForObjectDetection", "DetrConfig", backbone_config=backbone, num_queries=10, **sizes
    )

    def detect(x):
        found = net(x)
        scores = found.logits[..., 0]
        kept = scores > scores.median()
        return found.pred_boxes[kept], scores[kept], kept.nonzero()

    return net, detect, images, [(2, 64, 48), (3, 80, 56), (4, 51, 97)]


def recurrent():
    layers = dict(
        table=nn.Embedding(99, 8), lstm=nn.LSTM(8, 6, 2, batch_first=True, bidirectional=True)
    )
    net = nn.ModuleDict(layers | {"gru": nn.GRU(12, 5, batch_first=True)})
    run = lambda ids: net.gru(net.lstm(net.table(ids))[0])  # noqa: E731
    return net, run, lambda batch: text(batch, 9)[:1], [(2,), (3,), (7,)]


def exported(net, function, inputs, sizes):
    first, second = inputs(*sizes[0]), inputs(*sizes[1])
    shapes = [
        {d: Dim.AUTO for d in range(x.dim()) if x.shape[d] != y.shape[d]}
        for x, y in zip(first, second)
    ]
    module = Function(lambda self, *tensors: function(*tensors), net=net)
    return module, torch.export.export(module, first, dynamic_shapes=(tuple(shapes),))


ARCHITECTURES = [bert, llama, t5, vit, resnet, detection, recurrent]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_pythons_bits(architecture):
    net, function, inputs, sizes = architecture()
    module, program = exported(net, function, inputs, sizes)
    calls = [inputs(*each) for each in sizes[1:]]
    check_runs(loaded(program), module, *calls)
    if architecture in (bert, resnet):
        program = program.run_decompositions()
        check_runs(loaded(program), program.module(), *calls)


def published(kind, name):
    try:
        return kind.from_pretrained(name, cache_dir=os.environ["HUB_CACHE"]).eval()
    except OSError as error:
        pytest.skip(f"the model hub gave no {name}: {str(error).splitlines()[0]}")


def test_minilm_on_its_own_weights():
    net = published(transformers.AutoModel, "sentence-transformers/all-MiniLM-L6-v2")
    ids, mask = text(2, 5)
    shapes = {name: {0: Dim.AUTO, 1: Dim.AUTO} for name in ("input_ids", "attention_mask")}
    named = dict(input_ids=ids, attention_mask=mask)
    model = loaded(torch.export.export(net, (), named, dynamic_shapes=shapes))
    named = dict(zip(named, text(5, 64)))
    same(model.run_with_keywords([], named), dict(net(**named)))


def test_resnet50_on_its_own_weights():
    net = published(transformers.AutoModelForImageClassification, "microsoft/resnet-50")
    torch.export.save(
        torch.export.export(net, images(2, 224, 224), dynamic_shapes=[{0: Dim.AUTO}]), "model.pt2"
    )
    (x,) = images(3, 224, 224)
    with torch.no_grad(), shim.modes(grad=False):
        same(load("model.pt2").run_with_keywords([x], {}), dict(net(x)))
