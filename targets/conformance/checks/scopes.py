"""A scope releases what was made in it, but for what the program keeps."""

import contextlib

import torch
from binding import OwnError


def test_keeping(b):
    before = b.settle()
    with b.block("scope"):
        with b.block("scope"):
            kept, dropped, unscoped = b.ones([1]), b.ones([1]), b.ones([1])
            b.act("keep", object=kept)
            b.act("unscope", object=unscoped)
        b.expect(b.live_handles(), before + 2)
        with b.fails("freed", "Handle"):
            b.relu(dropped)
        b.act("keep", object=kept)
    with contextlib.suppress(OwnError), b.block("scope"):
        b.ones([1])
        raise OwnError
    b.expect(b.live_handles(), before + 2)
    b.expect([kept, unscoped], [torch.ones(1)] * 2)


def test_views_are_not_copies(b):
    before = b.live_bytes()
    with b.block("scope"):
        b.detach(b.t(b.view(b.zeros([1000]), [10, 100])))
        b.expect(b.live_bytes(), before + 4000)
    b.expect(b.live_bytes(), before)


def test_training_holds_no_more_after_each_step(b):
    torch.manual_seed(0)
    x, y = torch.randn(64, 8), torch.randn(64, 1)
    theirs = [(torch.randn(shape) * 0.1).requires_grad_() for shape in ((8, 16), (16, 1))]
    ours, before = [b.put(weight) for weight in theirs], None
    for _ in range(300):
        wanted = torch.nn.functional.mse_loss((x @ theirs[0]).relu() @ theirs[1], y)
        for weight, gradient in zip(theirs, torch.autograd.grad(wanted, theirs)):
            weight.data.sub_(gradient, alpha=0.05)
        with b.block("scope"):
            loss = b.mse_loss(b.matmul(b.relu(b.matmul(x, ours[0])), ours[1]), y)
            b.backward(loss)
            with b.block("no_grad"):
                for weight in ours:
                    b.clear_grad(b.call("sub_.Tensor", weight, b.grad(weight), alpha=0.05))
            b.expect(loss, wanted)
        before = before or [b.settle(), b.live_bytes()]
    b.expect([b.live_handles(), b.live_bytes()], before)


def test_a_callback_has_a_scope_of_its_own_and_a_block_has_its_callers(b):
    made = []

    def hook(_):
        made.extend([b.ones([1]), b.ones([1])])
        b.act("unscope", object=made[1])

    b.register_hook(x := b.put(torch.ones(1, requires_grad=True)), hook)
    b.backward(x)
    with b.block("scope"):
        b.with_stream(b.current_stream("cpu"), lambda: made.append(b.ones([1])))
        b.expect(made[1:], [torch.ones(1)] * 2)
    for freed in (made[0], made[2]):
        with b.fails("freed", "Handle"):
            b.neg(freed)
