"""Gradients, autocast, random numbers and messages, where the default must give the right value."""

import itertools
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import ShimError, shim
from test_callbacks import op
from test_nn import do, make

call = shim.call

extension = torch.library.Library("defaults", "DEF")
extension.define("triple(Tensor x) -> Tensor")
extension.impl("triple", lambda x: x.detach() * 3, "CPU")


def on_a_new_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def at_once(*functions):
    with ThreadPoolExecutor(len(functions)) as pool:
        return [future.result() for future in [pool.submit(function) for function in functions]]


def allocated():
    return call("memory_stats", "cpu")[0]


class Gradients(unittest.TestCase):
    def test_the_bits_do_not_depend_on_which_threads_built_the_graph(self):
        def gradient(run):
            torch.manual_seed(0)
            layers = [make("Linear", 16, 16) for _ in range(5)]
            x = torch.randn(8, 16, requires_grad=True)
            parts = [run(index, do, layer, "forward", x) for index, layer in enumerate(layers)]
            call("backward", op("sum", op("prod.dim_int", op("stack", parts), 0)))
            return x.grad

        wanted = gradient(lambda _, function, *arguments: function(*arguments))
        for chosen in itertools.combinations(range(5), 2):

            def run(index, function, *arguments, chosen=chosen):
                if index in chosen:
                    return on_a_new_thread(function, *arguments)
                return function(*arguments)

            assert torch.equal(gradient(run), wanted), chosen

    def test_set_grad(self):
        weight = torch.tensor([2.0, 4.0], requires_grad=True)
        call("set_grad", weight, torch.tensor([10.0, -10.0]))
        call("optim.optimizer_step", call("optim.SGD", [weight], lr=0.125))
        assert weight.tolist() == [0.75, 5.25]
        for wrong in (torch.ones(3), torch.ones(2, dtype=torch.float64), weight):
            self.assertRaises(ShimError, call, "set_grad", weight, wrong)

    def test_an_extension_with_no_gradient_fails_only_when_backward_reaches_it(self):
        x = torch.ones(2, requires_grad=True)
        tripled = op("defaults::triple", x)
        assert tripled.tolist() == [3, 3]
        call("backward", op("sum", op("add.Tensor", x, op("detach", tripled))))
        with pytest.raises(ShimError, match="defaults::triple") as caught:
            call("backward", op("sum", op("add.Tensor", x, tripled)))
        assert caught.value.kind == "NotImplemented"

    def test_hooks_come_and_go_beside_backward(self):
        weight = torch.ones(4, requires_grad=True)

        def request():
            for _ in range(150):
                hook = call("register_hook", weight, lambda gradient: None)
                (gradient,) = call("autograd_grad", [op("sum", weight)], [weight])
                call("hook_remove", hook)
                assert gradient.tolist() == [1] * 4

        at_once(request, request, request)
        shim.take_returned()
        assert not [loan for loan, _ in shim.loans.values() if "request" in repr(loan)]

    def test_a_checkpoint_and_another_task_do_not_share_random_numbers(self):
        drawn = []

        def segment(inputs):
            first = op("dropout", inputs[0], 0.5, True)
            drawn.append(on_a_new_thread(op, "rand", [1]).item())
            return [op("dropout", first, 0.5, True)]

        x = torch.ones(200, requires_grad=True)
        (y,) = call("checkpoint", segment, [x])
        call("backward", op("sum", y))
        drawn.append(op("rand", [1]).item())
        assert torch.equal(x.grad, y)
        assert len(set(drawn)) == 3


def test_the_usual_scaler_saves_small_gradients_on_the_cpu():
    weight = torch.ones(5, 5, requires_grad=True)
    with shim.modes(autocast=("cpu", torch.float16)):
        y = op("linear", torch.ones(2, 5), weight)
    loss = op("mul.Scalar", op("sum", op("to.dtype", y, torch.float32)), 2.0**-27)
    scaler = call("optim.new_grad_scaler")
    call("backward", call("optim.grad_scaler_scale", scaler, loss))
    call("optim.grad_scaler_unscale", scaler, call("optim.SGD", [weight]))
    assert weight.grad.unique().tolist() == [2.0 ** (-26)]


def test_a_weight_is_cast_once_in_a_block():
    weight = torch.eye(512, requires_grad=True)
    before, state = allocated(), torch.ones(1, 512)
    with shim.modes(autocast=("cpu", torch.bfloat16)):
        for _ in range(40):
            state = op("linear", state, weight)
    assert allocated() - before < 2 * weight.nbytes


def test_and_again_once_it_has_changed():
    weight, x = torch.eye(2, requires_grad=True), torch.ones(1, 2)
    sgd = call("optim.SGD", [weight], lr=0.25)
    with shim.modes(autocast=("cpu", torch.bfloat16)):
        call("backward", op("sum", op("linear", x, weight)))
        call("optim.optimizer_step", sgd)
        assert op("linear", x, weight).tolist() == [[0.5, 0.5]]


class Calls(unittest.TestCase):
    def test_a_number_stands_for_a_tensor_as_in_torch_ops(self):
        x = torch.tensor([1, 2], dtype=torch.int16)
        for name, number in itertools.product(["add", "mul", "div", "sub"], [3, 0.5, 2j]):
            wanted = getattr(torch.ops.aten, name).Tensor(x, number)
            torch.testing.assert_close(op(f"aten::{name}.Tensor", x, number), wanted)
        self.assertRaises(ShimError, op, "aten::mm", x, 2)

    def test_an_error_names_the_layer(self):
        inner = make("Sequential", [make("ReLU"), make("Linear", 7, 1)])
        model = make("Sequential", [make("Linear", 2, 3), inner])
        with pytest.raises(ShimError, match=r"in the layer '1\.1', of class Linear"):
            do(model, "forward", torch.ones(2))

    def test_no_step_of_a_scheduler_is_lost(self):
        sgd = call("optim.SGD", [torch.ones(1, requires_grad=True)])
        inside = threading.Barrier(3)
        scheduler = call("lr_scheduler.LambdaLR", sgd, lambda epoch: 1 / (1 + epoch))

        def steps():
            inside.wait()
            for _ in range(300):
                call("lr_scheduler.scheduler_step", scheduler)

        at_once(steps, steps, steps)
        assert call("lr_scheduler.scheduler_last_epoch", scheduler) == 900
        assert call("optim.optimizer_lr", sgd) == 0.001 * (1 / 901)
