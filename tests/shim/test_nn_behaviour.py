"""What the plans cannot show of the layers: moves, modes and warnings."""

import math
import os
import random
import unittest
import warnings

import torch
from support import shim
from test_nn import do, make
from torch import nn

DEVICE = os.environ.get("ATB_DEVICE", "cpu")


class Behaviour(unittest.TestCase):
    def test_a_tie_survives_moves(self):
        model = make("Sequential", [make("Linear", 2, 2), make("Linear", 2, 2)])
        do(model, "tie", "1.weight", "0.weight")
        weight = do(model, "parameter", "0.weight")
        do(model, "to_device", DEVICE)
        assert weight.device.type == torch.device(DEVICE).type
        do(model, "to_device", "meta")
        parameters = do(model, "parameters")
        assert [(p.is_meta, p.requires_grad) for p in parameters] == [(True, True)] * 3

    def test_a_recurrent_layer_runs_after_a_move_and_a_copy(self):
        lstm, x = make("LSTM", 3, 4, 2, bidirectional=True), torch.randn(5, 2, 3)
        wanted = do(lstm, "forward_lstm", x)[0]
        do(lstm, "to_device", DEVICE)
        for module in (lstm, do(lstm, "deep_copy")):
            got = do(module, "forward_lstm", x.to(DEVICE))[0]
            torch.testing.assert_close(got.cpu(), wanted, atol=1e-3, rtol=0)

    def test_a_child_called_activation_is_pythons_argument(self):
        torch.manual_seed(0)
        theirs = nn.TransformerEncoderLayer(4, 2, 8, 0.0, nn.SiLU())
        ours, x = make("TransformerEncoderLayer", 4, 2, 8, 0.0), torch.randn(3, 2, 4)
        do(ours, "add", "activation", make("SiLU"))
        do(ours, "load_state_dict", dict(theirs.state_dict()))
        assert do(ours, "forward", x).equal(theirs(x))

    def test_pythons_fused_evaluation_is_close(self):
        theirs, x = (
            nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval(),
            torch.randn(2, 5, 8),
        )
        ours = make("TransformerEncoderLayer", 8, 2, 16, batch_first=True)
        do(ours, "load_state_dict", dict(theirs.state_dict()))
        do(ours, "eval")
        with torch.no_grad(), shim.modes(inference=True):
            torch.testing.assert_close(do(ours, "forward", x), theirs(x), atol=2e-6, rtol=0)

    def test_autocast_reaches_the_layers(self):
        theirs = nn.TransformerEncoderLayer(8, 2, 16, 0.0, device=DEVICE)
        ours = make("TransformerEncoderLayer", 8, 2, 16, 0.0, device=DEVICE)
        do(ours, "load_state_dict", dict(theirs.state_dict()))
        x, kind = torch.randn(5, 2, 8, device=DEVICE), torch.device(DEVICE).type
        with shim.modes(autocast=(kind, torch.bfloat16)):
            got = do(ours, "forward", x)
        with torch.autocast(kind, torch.bfloat16):
            assert got.equal(theirs(x))
        assert not got.equal(theirs(x))

    def test_the_counter_of_batches_may_be_missing_as_in_python(self):
        state = dict(nn.BatchNorm1d(2).state_dict())
        del state["num_batches_tracked"]
        nn.BatchNorm1d(2).load_state_dict(state)
        assert do(make("BatchNorm1d", 2), "load_state_dict", state) == ([], [])

    def test_floats_print_as_in_python(self):
        chance = random.Random(0)
        numbers = [chance.uniform(-1, 1) * 10.0 ** chance.randint(-20, 20) for _ in range(200)]
        for number in [*numbers, 0.0, -0.0, 1e-4, 1e-5, 1e15, 1e16, 5e-324, -math.inf, math.nan]:
            assert do(make("ELU", number), "to_text") == repr(nn.ELU(number))

    def test_a_module_outlives_the_handles_of_its_members(self):
        model, layer = make("new_module"), make("Linear", 2, 2)
        wanted = do(layer, "forward", torch.ones(2))
        do(model, "add", "layer", layer).free()
        layer.free()
        assert do(do(model, "child", "layer"), "forward", torch.ones(2)).equal(wanted)

    def test_layers_warn_where_pythons_do(self):
        x, heard = torch.ones(2, 3, 4), []
        shim.call("set_warning_handler", heard.append)
        self.addCleanup(shim.call, "set_warning_handler", None)
        masks = dict(attn_mask=torch.zeros(2, 2), key_padding_mask=torch.zeros(3, 2).bool())
        for count, name, args, method, inputs, options in (
            (1, "Softmax", (), "forward", [x], {}),
            (0, "Softmax", (0,), "forward", [x], {}),
            (1, "Dropout2d", (), "forward", [x], {}),
            (1, "Dropout3d", (), "forward", [x], {}),
            (1, "InstanceNorm1d", (5,), "forward", [x], {}),
            (1, "MSELoss", (), "forward_loss", [x, x[0]], {}),
            (0, "MSELoss", (), "forward_loss", [x, x], {}),
            (1, "KLDivLoss", (), "forward_loss", [x, x], {}),
            (1, "GRU", (4, 2, 1, True, False, 0.5), "forward_rnn", [x], {}),
            (1, "Linear", (4, 0), "forward", [x], {}),
            (1, "MultiheadAttention", (4, 2), "forward_attention", [x, x, x], masks),
        ):
            with warnings.catch_warnings(record=True) as pythons:
                warnings.simplefilter("always")
                getattr(nn, name)(*args)(*inputs, **options)
            heard.clear()
            do(make(name, *args), method, *inputs, **options)
            assert (len(heard), len(pythons)) == (count, count), name
