"""The host's functions, called by libtorch."""

import ir
import torch
from binding import OwnError
from cases.layer import DEVICE


def number(value):
    return torch.tensor([value], dtype=torch.float64, device=DEVICE)


def leaf(b, value):
    return b.put(number(value).requires_grad_())


def times(b, x, factor):
    return b.call("mul.Scalar", x, factor)


def test_a_custom_function_has_a_second_derivative(b):
    def forward(context, inputs):
        b.function_context_save_for_backward(context, inputs)
        return [b.call("pow.Tensor_Scalar", inputs[0], 3)]

    def backward(context, gradients):
        (x,) = b.function_context_saved_tensors(context)
        return [b.call("mul.Tensor", times(b, b.square(x), 3), gradients[0])]

    y = b.apply_function(forward, backward, [x := leaf(b, 2)])
    first = b.autograd_grad(y, [x], create_graph=True)
    b.expect([y, first, b.autograd_grad(first, [x])], [[number(n)] for n in (8, 12, 12)])


def test_a_hook_changes_watches_and_goes(b):
    x, seen = leaf(b, 1), []
    doubling = b.register_hook(x, lambda gradient: times(b, gradient, 2))
    b.register_hook(x, lambda gradient: seen.append(b.fetch(gradient)))
    b.backward(times(b, x, 5))
    b.hook_remove(doubling)
    b.backward(times(b, x, 5))
    b.expect([b.grad(x), seen], [number(15), [number(10), number(5)]])


def test_checkpointing_runs_the_segment_again(b):
    x, runs = leaf(b, 3), []
    (y,) = b.checkpoint(lambda inputs: runs.append(1) or [b.square(inputs[0])], [x])
    b.expect(runs, [1])
    b.backward(y)
    b.expect([b.grad(x), runs], [number(6), [1, 1]])


def test_the_modes_inside_are_libtorchs(b):
    seen = []

    def note():
        seen.append((b.is_grad_enabled(), b.is_autocast_enabled("cpu")))

    def forward(_, inputs):
        note()
        with b.block("enable_grad"):
            note()
        return [b.clone(inputs[0])]

    with b.block("autocast", device_type=ir.ENUMS["DeviceType"]["cpu"], dtype=torch.bfloat16):
        b.apply_function(forward, lambda _, gradients: gradients, [leaf(b, 1)])
        note()
    with b.block("no_grad"):
        b.with_stream(b.current_stream(DEVICE), note)
    b.expect(seen, [(False, True), (True, True), (True, True), (False, False)])


def test_an_error_comes_back_as_itself(b):
    def refuse(*_):
        raise OwnError

    def comes_back(name, *arguments):
        try:
            b.call(name, *arguments)
        except OwnError:
            return b.require(None)
        b.require(f"{name} gave no error")

    b.register_hook(x := leaf(b, 1), refuse)
    comes_back("backward", times(b, x, 2))
    comes_back("checkpoint", lambda inputs: b.checkpoint(refuse, inputs), [x])
    comes_back("profile", refuse)
    b.set_warning_handler(refuse)
    comes_back("std", torch.ones(1))


def test_a_bad_result_is_an_error(b):
    b.act("free", object=(freed := b.ones([1])))
    with b.fails("freed"):
        b.checkpoint(lambda _: [freed], [leaf(b, 1)])


def test_the_warning_handler(b):
    messages = []
    b.set_warning_handler(messages.append)
    b.std(torch.ones(1))
    b.set_warning_handler(None)
    b.std(torch.ones(1))
    b.expect(["degrees of freedom" in message for message in messages], [True])


def test_the_profiler_sees_its_block(b):
    timeline = b.profile(lambda: b.discard("mm", torch.ones(2, 2), torch.ones(2, 2)))
    b.expect("aten::mm" in b.timeline_table(timeline), True)


def test_a_gradient_may_be_absent_and_has_a_graph_if_asked(b):
    x, y, seen = leaf(b, 2), leaf(b, 5), []

    def backward(_, gradients):
        seen.append(b.is_grad_enabled())
        return [None, times(b, gradients[0], 7)]

    for create_graph in (False, True):

        def forward(_, inputs):
            return [b.call("add.Tensor", *inputs)]

        (total,) = b.apply_function(forward, backward, [x, y])
        b.backward(total, create_graph=create_graph)
    b.expect([b.grad(x), b.grad(y), seen], [None, number(14), [False, True]])
