"""What one rank checks of every collective, on any device and with any number of ranks."""

import torch

from support.jobs import failure_of


def same(got, wanted):
    torch.testing.assert_close(got, wanted, rtol=0, atol=0)


def check_collectives(group, device="cpu"):
    rank, size, last = group.rank(), group.world_size(), group.world_size() - 1

    def of(owner):
        return torch.arange(1.0, 7, device=device).view(2, 3) * (owner + 1)

    everyone = torch.stack([of(owner) for owner in range(size)])
    for op, wanted in {
        "sum": everyone.sum(0),
        "average": everyone.sum(0) / size,
        "product": everyone.prod(0),
        "min": of(0),
        "max": of(last),
    }.items():
        group.all_reduce(tensor := of(rank), op)
        same(tensor, wanted)
        group.reduce(tensor := of(rank), last, op)
        same(tensor, wanted if rank == last else of(rank))
    group.broadcast(tensor := of(rank), last)
    same(tensor, of(last))
    same(group.all_gather(of(rank)), list(everyone))
    same(group.gather(of(rank), last), list(everyone) if rank == last else [])
    group.scatter(tensor := of(-1), list(everyone) if rank == last else [], last)
    same(tensor, of(rank))
    same(group.reduce_scatter(list(everyone + rank)), of(rank) * size + sum(range(size)))
    owners = torch.arange(size, device=device)
    same(group.all_to_all(owners + 10 * rank), owners * 10 + rank)
    uneven = group.all_to_all(
        owners.repeat_interleave(owners) + 10 * rank, [rank] * size, [*range(size)]
    )
    same(uneven, (owners * 10 + rank).repeat_interleave(rank))
    group.barrier()

    # Tensors that a backend cannot take as they lie.
    whole = of(rank)
    group.all_reduce(whole[:, ::2])
    same(whole, torch.stack([everyone.sum(0)[:, 0], of(rank)[:, 1], everyone.sum(0)[:, 2]], 1))
    same(group.all_gather(of(rank).t()), list(everyone.mT))
    group.all_reduce(tensor := (of(rank) * (1 + 2j)).conj())
    same(tensor, everyone.sum(0) * (1 - 2j))
    group.broadcast(tensor := of(rank).requires_grad_())
    same(tensor, of(0))
    group.all_reduce(torch.empty(0, device=device))

    # Several at once, finished in another order, and one of them twice.
    works = [
        group.start_all_reduce(of(rank)),
        group.start_all_gather(of(rank)),
        group.start_barrier(),
    ]
    same([work.wait() for work in works[::-1]], [[], list(everyone), [everyone.sum(0)]])
    same(works[0].wait(), [everyone.sum(0)])
    assert works[0].is_completed()
    if size > 1:
        check_messages(group, of)


def check_messages(group, of):
    rank, size = group.rank(), group.world_size()
    after, before = (rank + 1) % size, (rank - 1) % size
    sends = [group.start_send(of(rank) + tag, after, tag) for tag in (1, 2)]
    assert group.recv(second := of(-1).t().contiguous().t(), before, 2) == before
    assert group.recv(first := of(-1), tag=1) == before
    same([first, second], [of(before) + 1, of(before) + 2])
    for send in sends:
        send.wait()
    group.start_send(of(rank), after, 3)  # and dropped
    same(group.start_recv(of(-1), before, 3).wait(), [of(before)])
    assert "another rank" in failure_of(group.send, of(rank), rank).message
    group.barrier()
