"""A group of one rank: every call of dist that needs no peer, and training as Python's."""

import ir
import torch
from torch.utils.data import DistributedSampler


def check_collectives(b, group):
    x = torch.arange(6.0).view(2, 3)
    for name, arguments, wanted in [
        ("all_reduce", [x, "average"], [x]),
        ("broadcast", [x], [x]),
        ("reduce", [x, 0, "max"], [x]),
        ("all_gather", [x], [x]),
        ("gather", [x], [x]),
        ("scatter", [x, [x + 1]], [x + 1]),
        ("reduce_scatter", [[x]], [x]),
        ("all_to_all", [x, [2], [2]], [x]),
        ("barrier", [], []),
    ]:
        work = b.call(f"dist.process_group_start_{name}", group, *arguments)
        b.expect(b.call("dist.work_wait", work), wanted, f"start_{name}")
        b.expect(b.call("dist.work_is_completed", work), True, f"start_{name}: completed")
        result = b.call(f"dist.process_group_{name}", group, *arguments)
        if name in ("all_gather", "gather", "reduce_scatter", "all_to_all"):
            b.expect(result, wanted if "gather" in name else wanted[0], name)
    for name in ("send", "recv", "start_send", "start_recv"):
        with b.fails("must be another rank"):
            b.call(f"dist.process_group_{name}", group, x, 0)


def check_training(b, group):
    b.manual_seed(3)
    torch.manual_seed(3)
    ours, theirs = b.call("nn.Linear", 3, 2), torch.nn.Linear(3, 2)
    parallel = b.call("dist.new_data_parallel", group, ours, bucket_cap_mb=1.0)
    for step in range(3):
        x = torch.full((1, 3), step + 0.1)
        loss = b.operator("aten::sum", b.call("nn.module_forward", ours, x))
        b.call("dist.data_parallel_backward", parallel, loss, exchange=step != 1)
        theirs(x).sum().backward()
    b.call("dist.data_parallel_average_gradients", parallel)
    gradient = b.grad(b.call("nn.module_parameter", ours, "weight"))
    b.expect(gradient, theirs.weight.grad, "the gradients of three passes")


def test_process_groups(b):
    has_gloo = torch.distributed.is_available() and torch.distributed.is_gloo_available()
    b.expect(b.call("dist.is_backend_available", "gloo"), has_gloo, "is Gloo there")
    if not has_gloo:
        with b.fails("built without gloo"):
            b.call("dist.init_process_group", world_size=1)
        b.notes.append("the rest is skipped: this libtorch has no Gloo")
        return
    group = b.call("dist.init_process_group", world_size=1, timeout=60.0)
    facts = {"rank": 0, "world_size": 1, "backend": "gloo", "device": torch.device("cpu")}
    for name, wanted in facts.items():
        b.expect(b.call(f"dist.process_group_{name}", group), wanted, name)
    sampler = DistributedSampler(range(9), 1, 0, seed=4)
    sampler.set_epoch(2)
    share = b.call("dist.process_group_sample_indices", group, 9, epoch=2, seed=4)
    b.expect(share, torch.tensor(list(sampler)), "a share")
    check_collectives(b, group)
    check_training(b, group)
    b.call("dist.process_group_leave", group)
    with b.fails("has left"):
        b.call("dist.process_group_barrier", group)
    assert b.called >= {name for name, fn in ir.FUNCTIONS.items() if fn["namespace"] == "dist"}
