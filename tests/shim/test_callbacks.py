"""Custom gradients, hooks, checkpoints and warnings."""

import concurrent.futures
import gc
import os
import subprocess
import sys
import unittest

import pytest
import torch
from support import ShimError, shim

DEVICE = os.environ.get("ATB_DEVICE", "cpu")
call = shim.call


def op(name, *arguments):
    """Through the shim, so that it runs in the modes that the callback was given."""
    return call("call_operator", name, list(arguments))[0]


def leaf(*values):
    return torch.tensor(values, device=DEVICE, requires_grad=True)


def cube(x):
    def forward(context, inputs):
        call("function_context_save_for_backward", context, inputs)
        return [op("pow.Tensor_Scalar", inputs[0], 3)]

    def backward(context, gradients):
        (saved,) = call("function_context_saved_tensors", context)
        slope = op("mul.Scalar", op("mul.Tensor", saved, saved), 3)
        return [op("mul.Tensor", gradients[0], slope)]

    return call("apply_function", forward, backward, [x])[0]


def copy(context, tensors):
    return [op("clone", tensor) for tensor in tensors]


class Case(unittest.TestCase):
    def tearDown(self):
        gc.collect()  # a caught exception and its frame refer to each other
        call("live_handles")
        assert shim.loans == {}, "closures were not given back"


class CustomFunctions(Case):
    def test_pytorch_checks_the_gradient(self):
        x = torch.randn(4, dtype=torch.float64, device=DEVICE, requires_grad=True)
        assert torch.autograd.gradgradcheck(cube, x)

    def test_wrong_gradients_are_refused(self):
        wrong = {"2 gradients for 1": [None, None], "invalid gradient": [leaf(1.0, 2.0, 3.0)]}
        for words, gradients in wrong.items():
            (y,) = call("apply_function", copy, lambda *_, g=gradients: g, [leaf(1.0, 2.0)])
            with pytest.raises(ShimError, match=words):
                call("backward", y.sum())

    def test_a_saved_tensor_that_was_changed_is_refused(self):
        x = leaf(1.0) * 1
        y = cube(x)
        x.add_(1)
        with pytest.raises(ShimError, match="modified by an inplace"):
            call("backward", y)

    def test_marks_and_needs(self):
        seen = []

        def forward(context, inputs):
            seen.append(
                (call("is_grad_enabled"), call("function_context_needs_input_grad", context))
            )
            other = op("clone", inputs[1])
            call("function_context_mark_dirty", context, [op("mul_.Scalar", inputs[0], 2)])
            call("function_context_mark_non_differentiable", context, [other])
            return [inputs[0], other]

        def backward(context, gradients):
            seen.append(
                (call("is_grad_enabled"), call("function_context_needs_input_grad", context))
            )
            with pytest.raises(ShimError, match="only while forward"):
                call("function_context_save_for_backward", context, [])
            return [gradients[0] * 2, None]

        x = leaf(3.0)
        doubled, other = call("apply_function", forward, backward, [x * 1, x.detach()])
        assert not other.requires_grad
        call("backward", doubled)
        assert (doubled.item(), x.grad.item()) == (6, 2)
        assert seen == [(False, [True, False])] * 2

    def test_a_failed_call_gives_its_tokens_back(self):
        with pytest.raises(ShimError, match="needs a function"):
            call("apply_function", None, copy, [leaf(1.0)])

    def test_many_threads(self):
        def work(number):
            x = leaf(float(number))
            call("backward", cube(x))
            return x.grad.item()

        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            assert [*pool.map(work, range(64))] == [3 * n * n for n in range(64)]


class Hooks(Case):
    def test_a_tensor_with_no_gradient_is_refused(self):
        with pytest.raises(ShimError, match="cannot have a hook"):
            call("register_hook", torch.ones(1), print)


class Checkpoints(Case):
    def gradients(self, wrap, wants_input_gradient):
        torch.manual_seed(1)
        weight = torch.randn(8, 8, device=DEVICE, requires_grad=True)
        x = torch.randn(4, 8, device=DEVICE, requires_grad=wants_input_gradient)

        def segment(inputs):
            return [op("dropout", op("mm", inputs[0], weight), 0.5, True)]

        with shim.modes(autocast=(weight.device.type, torch.bfloat16)):
            (y,) = wrap(segment, [x])
        between = torch.rand(1, device=DEVICE)
        call("backward", y.float().square().sum())
        return y.detach(), weight.grad, x.grad, between, torch.rand(1, device=DEVICE)

    def test_it_changes_no_bit(self):
        for wanted in (True, False):
            plain = self.gradients(lambda segment, inputs: segment(inputs), wanted)
            again = self.gradients(lambda *words: call("checkpoint", *words), wanted)
            torch.testing.assert_close(again, plain, rtol=0, atol=0)

    def test_it_keeps_no_activation(self):
        def segment(inputs):
            for _ in range(8):
                inputs = [op("tanh", inputs[0])]
            return inputs

        x = torch.ones(1 << 18, device=DEVICE, requires_grad=True)
        before = call("memory_stats", DEVICE)[0]
        (y,) = call("checkpoint", segment, [x])
        assert round((call("memory_stats", DEVICE)[0] - before) / y.nbytes) == 1

    def test_what_it_cannot_do_is_refused(self):
        x = leaf(1.0)
        (y,) = call("checkpoint", lambda inputs: [op("exp", inputs[0])], [x])
        with pytest.raises(ShimError, match="plain backward"):
            call("autograd_grad", [y], [x])


def warn():
    return op("std", torch.ones(1))


class Warnings(Case):
    def test_a_handler_gets_each(self):
        seen = []
        call("set_warning_handler", seen.append)
        warn()
        warn()
        call("set_warning_handler", None)
        assert ["degrees of freedom" in message for message in seen] == [True, True]

    def test_a_handler_may_fail_the_call_or_warn_itself(self):
        def throw(message):
            warn()
            raise UserWarning(message)

        call("set_warning_handler", throw)
        with pytest.raises(UserWarning, match="degrees of freedom"):
            warn()
        call("set_warning_handler", None)

    def test_by_default_each_is_printed_once(self):
        program = "from test_callbacks import warn; warn(); warn()"
        ran = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
        assert ran.stderr.count(b"degrees of freedom") == 1, ran.stderr
