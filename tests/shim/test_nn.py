"""The layers' signatures against Python's, and what they do with bad input and many threads."""

import functools
import inspect
import math
import random
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from support import ShimError, shim
from torch import nn

IS_CURRENT = torch.__version__ >= (2, 14)
PAGE = (Path(__file__).parents[2] / "docs/layers.md").read_text()
CLASSES = {c["name"][3:]: c for c in shim.ir["classes"] if c["name"].startswith("nn.")}
DEPRECATED = {"size_average", "reduce", "min_value", "max_value"}
NO_DEFAULT = inspect.Parameter.empty


def make(name, /, *args, **kwargs):
    return shim.call(f"nn.{name}", *args, **kwargs)


def do(module, method, /, *args, **kwargs):
    return shim.call(f"nn.module_{method}", module, *args, **kwargs)


def declared_default(default):
    """As Python spells it: a list of one number is that number."""
    if not default:
        return NO_DEFAULT
    if default["kind"] == "list":
        (item,) = default["items"]
        return declared_default(item)
    readers = dict(none=lambda _: None, bool="true".__eq__, int=int, float=float, string=str)
    return readers[default["kind"]](default["text"])


def declared_signature(function):
    return [(p["name"], declared_default(p["default"])) for p in function["parameters"]]


def python_signature(function):
    return [
        (p.name, "relu" if p.default is nn.functional.relu else p.default)
        for p in inspect.signature(function).parameters.values()
        if p.name not in DEPRECATED and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def python_constructor(name):
    """The recurrent layers hand *args to their base, and Sequential takes its children so."""
    if name not in ("RNN", "LSTM", "GRU"):
        return (
            [("args", NO_DEFAULT)] if name == "Sequential" else python_signature(getattr(nn, name))
        )
    base = [
        pair
        for pair in python_signature(nn.RNNBase)[1:]
        if name == "LSTM" or pair[0] != "proj_size"
    ]
    return base[:3] + [("nonlinearity", "tanh")] * (name == "RNN") + base[3:]


@unittest.skipUnless(IS_CURRENT, "the declarations follow a later release of Python's")
class Signatures(unittest.TestCase):
    def test_each_class_has_pythons_arguments_and_defaults(self):
        assert len(CLASSES) >= 132
        for name, declared in CLASSES.items():
            with self.subTest(name):
                assert declared_signature(declared) == python_constructor(name)

    def test_each_initialiser_has_pythons_arguments_and_defaults(self):
        for name, declared in shim.functions.items():
            if name.startswith("nn.init_"):
                python = getattr(nn.init, name[8:] + "_" * ("gain" not in name))
                assert declared_signature(declared) == python_signature(python), name

    def test_the_page_gives_a_reason_for_each_class_that_is_left_out(self):
        found = {name: getattr(nn, name) for name in dir(nn)}
        pythons = {k for k, v in found.items() if inspect.isclass(v) and issubclass(v, nn.Module)}
        section = PAGE.partition("## Left out")[2].partition("\n## ")[0]
        rows = re.findall(r"^\| (`.*`) \| (.+) \|$", section, re.MULTILINE)
        listed = {name for names, _ in rows for name in re.findall(r"`(\w+)`", names)}
        assert listed == pythons - CLASSES.keys()
        assert f"{len(CLASSES)} of the {len(pythons)} classes" in PAGE


class Faults(unittest.TestCase):
    def refused(self, words, function, /, *args, **kwargs):
        with self.subTest(words), pytest.raises(ShimError, match=re.escape(words)):
            function(*args, **kwargs)

    def test_bad_arguments_are_named(self):
        for words, name, args, options in (
            ("'in_features' is -1", "Linear", (-1, 2), {}),
            ("'in_features' needs an integer", "Linear", ("2", 2), {}),
            ("int64 cannot have gradients", "Linear", (2, 2), dict(dtype=torch.int64)),
            ("'groups' must be positive", "Conv2d", (2, 2, 3), dict(groups=0)),
            ("in_channels is 3", "Conv2d", (3, 2, 3), dict(groups=2)),
            ("'kernel_size' needs 1 or 2 items, not 3", "Conv2d", (1, 1, [3, 3, 3]), {}),
            ('"valid" or "same", not "full"', "Conv1d", (1, 1, 3), dict(padding="full")),
            ("needs a stride of 1", "Conv1d", (1, 1, 3, 2), dict(padding="same")),
            ('must be "zeros"', "ConvTranspose1d", (1, 1, 3), dict(padding_mode="reflect")),
            ("padding_idx is -4", "Embedding", (3, 2, -4), {}),
            ("_weight needs the shape [3, 2]", "Embedding", (3, 2), dict(_weight=torch.ones(2))),
            ("no multiple of 2 groups", "GroupNorm", (2, 3), {}),
            ("between 0 and 1, not nan", "Dropout", (math.nan,), {}),
            ("not above min_val", "Hardtanh", (1.0, 1.0), {}),
            ("proj_size must be less", "LSTM", (2, 2), dict(proj_size=2)),
            ("split among 3 heads", "MultiheadAttention", (4, 3), {}),
            ('"relu" or "gelu"', "TransformerEncoderLayer", (4, 2), dict(activation="silu")),
            ("ReLU is run with forward, not", "TransformerEncoder", (make("ReLU"), 2), {}),
            ('"none", "mean" or "sum"', "MSELoss", ("avg",), {}),
            ("'cutoffs' needs rising", "AdaptiveLogSoftmaxWithLoss", (4, 9, [5, 2]), {}),
            ("exactly one of size and scale_factor", "Upsample", (), {}),
            ("exactly one of output_size", "FractionalMaxPool2d", (2,), {}),
            ("has a 'a' already", "ModuleDict", ([("a", make("ReLU"))] * 2,), {}),
            ("nil or absent", "Sequential", ([None],), {}),
        ):
            self.refused(words, make, name, *args, **options)

    def test_bad_inputs_name_the_layer(self):
        x, ones = torch.ones(2, 3, 4), torch.ones
        attention, lstm = make("MultiheadAttention", 4, 2), make("LSTM", 4, 5)
        for words, module, method, args in (
            ("BatchNorm2d: the input needs 4 dim", make("BatchNorm2d", 3), "forward", [x]),
            ("more than 1 value", make("BatchNorm1d", 3), "forward", [ones(1, 3)]),
            ("LSTM: input_size is 4", lstm, "forward_lstm", [ones(2, 3, 5)]),
            ("hidden needs the shape [1, 3, 5]", lstm, "forward_lstm", [x, x, x]),
            ("must be given together", lstm, "forward_lstm", [x, ones(1, 3, 5)]),
            ("from 1 to 2, not 3", lstm, "forward_lstm", [x, None, None, [1, 2, 3]]),
            ("LSTM is run with forward_lstm, not forward", lstm, "forward", [x]),
            ("the value needs the shape", attention, "forward_attention", [x, x, x[:1]]),
            ("the padding mask needs the shape [3, 2]", attention, "forward_attention", [x] * 4),
            ("the target needs the shape", make("BCELoss"), "forward_loss", [x, x[0]]),
            ("a variance is negative", make("GaussianNLLLoss"), "forward_gaussian", [x, x, -x]),
            ("needs offsets", make("EmbeddingBag", 3, 2), "forward", [ones(2).long()]),
            ("forward_with_indices", make("MaxPool1d", 2, return_indices=True), "forward", [x]),
            ("from 5 to 5, not 9", make("ConvTranspose1d", 3, 1, 2), "forward_to_size", [x, [9]]),
            ("Module has no forward", make("new_module"), "forward", [x]),
        ):
            self.refused(words, do, module, method, *args)

    def test_members_are_checked(self):
        model = make("Sequential", [make("Linear", 2, 3), make("Linear", 3, 2)])
        self.refused("cannot be a name", do, model, "add", "a.b", make("ReLU"))
        self.refused("cannot be a name", do, model, "add", "", make("ReLU"))
        self.refused("inside itself", do, model, "append", model)
        self.refused("inside itself", do, model, "set_child", "0", make("Sequential", [model]))
        self.refused("none at 2", do, model, "child_at", 2)
        self.refused(
            "no parameter '0.scale'; that place has weight, bias", do, model, "parameter", "0.scale"
        )
        self.refused("has the shape [3, 2], but", do, model, "tie", "0.weight", "1.weight")
        self.refused("not int32", do, model, "to_dtype", torch.int32)
        gru = make("GRU", 2, 2)
        do(gru, "set_parameter", "weight_hh_l0", torch.ones(1))
        self.refused(
            "weight_hh_l0 needs the shape [6, 2]", do, gru, "forward_rnn", torch.ones(1, 2)
        )

    def test_nesting_is_bounded(self):
        def wrap(inner, _):
            return make("Sequential", [inner])

        def extend(outer, _):
            return do(outer, "append", make("Sequential", []))

        for step in (wrap, extend):
            self.refused("200 deep", functools.reduce, step, range(300), make("Sequential", []))

    def test_a_load_that_cannot_finish_changes_nothing(self):
        layer = make("Linear", 2, 2)
        before = do(layer, "parameter", "weight").clone()
        bits = torch.zeros(2, dtype=torch.uint8).view(torch.bits8)
        for bias in (torch.ones(2, device="meta"), torch.ones(2).to_sparse(), bits):
            with pytest.raises(ShimError):
                do(layer, "load_state_dict", {"weight": torch.ones(2, 2), "bias": bias})
            assert do(layer, "parameter", "weight").equal(before)

    def test_odd_sizes_fail_and_do_not_crash(self):
        """Each class with small, zero and negative numbers, on inputs of every rank."""
        chance, made, ran = random.Random(0), set(), 0
        numbers = [-1, 0, 1, 1, 2, 2, 2, 2, 3]
        draws = {
            "int": lambda: chance.choice(numbers),
            "float": lambda: chance.choice([-1.0, 0.0, 0.5, 0.5, 2.0, math.nan]),
            "bool": lambda: chance.random() < 0.5,
            "int_list": lambda: chance.choices(numbers, k=chance.choice([0, 1, 1, 1, 1, 2, 3])),
        }
        runs = [f for name, f in shim.functions.items() if name.startswith("nn.module_forward")]
        for name, declared in [*CLASSES.items()] * 12:
            kinds = {p["name"]: p["type"].removeprefix("optional_") for p in declared["parameters"]}
            wanted = [k for k in kinds if k in declared["required"] or chance.random() < 0.3]
            small = dict(d_model=2, nhead=1, dim_feedforward=2) if name == "Transformer" else {}
            try:
                module = make(
                    name, **small | {k: draws[kinds[k]]() for k in wanted if kinds[k] in draws}
                )
            except ShimError:
                continue
            made.add(name)
            x = torch.ones(chance.choices([0, 1, 2, 2, 2, 3], k=chance.randrange(6)))
            for run in runs:
                try:
                    shim.call(run["name"], module, *[x] * (len(run["required"]) - 1))
                    ran += 1
                except ShimError:
                    pass
        assert len(made) > 125
        assert ran > 300


def test_a_model_runs_while_others_move_change_and_copy_it():
    model = make("Sequential", [make("Linear", 64, 64), make("ReLU"), make("Linear", 64, 64)])
    do(model, "tie", "2.weight", "0.weight")
    x, last = torch.randn(16, 64), do(model, "child", "2")
    wanted = do(model, "forward", x)

    def run(module):
        try:
            with shim.modes(grad=False):
                y = do(module, "forward", x)
            assert module is last or y.equal(wanted)
        except ShimError as error:  # the model was in float64 just then
            assert "dtype" in str(error)

    jobs = [
        lambda: run(model),
        lambda: run(last),
        lambda: [do(model, "to_dtype", dtype) for dtype in (torch.float64, torch.float32)],
        lambda: do(model, "set_child", "1", make("ReLU")),
        lambda: do(do(model, "deep_copy"), "to_text"),
        lambda: do(model, "state_dict"),
    ]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda job: job(), jobs * 150))
    assert do(model, "forward", x).equal(wanted)


def test_two_threads_cannot_close_a_cycle_between_them():
    def adds(pair):
        try:
            return bool(do(pair[0], "append", pair[1]))
        except ShimError:
            return False

    with ThreadPoolExecutor(2) as pool:
        for _ in range(200):
            pair = make("new_module"), make("new_module")
            assert sum(pool.map(adds, (pair, pair[::-1]))) == 1
