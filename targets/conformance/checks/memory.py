"""What a program drops is released, so that its memory stays bounded."""

import torch

MEGABYTE = 1 << 20


def test_garbage_stays_bounded(b):
    """This needs only what every driver has, so no binding escapes it."""
    most = 0
    for _ in range(1000):
        b.discard("ones", [2 * MEGABYTE])
        most = max(most, b.bytes_alive // MEGABYTE)
        if most > 1024:
            break
    b.require(most > 1024 and f"it leaks: tensors that were dropped hold {most} MB")
    b.notes.append(f"of 8,000 MB of garbage, at most {most} MB were held")


test_garbage_stays_bounded.needs_only_operators = True


def test_graphs_count(b):
    """Each result is one number, and only its graph is large."""
    x = b.requires_grad_(b.ones([512, 4096]))
    for _ in range(200):
        b.discard("cross_entropy_loss", x, torch.ones(512, dtype=torch.int64))
        held = b.live_bytes() // MEGABYTE
        b.require(held > 1024 and f"graphs that were dropped hold {held} MB")


def test_an_operator_in_place_makes_no_handle(b):
    before, x = b.settle(), b.ones([3])
    b.call("add_.Scalar", x, 1)
    b.act("free", object=x)
    b.expect(b.live_handles(), before)


def test_small_garbage_goes_and_the_rest_stays(b):
    before, kept = b.settle(), b.ones([1])
    for _ in range(500):
        b.discard("ones", [1])
    b.expect([b.settle(), kept], [before + 1, torch.ones(1)])


def test_running_out_of_memory_collects(b):
    """One of these may be called again, and one may not."""
    before = b.settle()
    for name in ("empty.memory_format", "rand"):
        b.discard("ones", [1])
        with b.fails("", "OutOfMemory"):
            b.call(name, [1 << 45])
        b.expect(b.live_handles(), before)
