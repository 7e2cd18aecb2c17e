"""A group of one rank: every call of dist that needs no peer, and training as Python's."""

import torch
from support import shim
from torch.utils.data import DistributedSampler


def check_collectives(plan, group):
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
        work = plan.call(f"dist.process_group_start_{name}", group, *arguments)
        plan.expect(plan.call("dist.work_wait", work), wanted, f"start_{name}")
        plan.expect(plan.call("dist.work_is_completed", work), True, f"start_{name}: completed")
        result = plan.call(f"dist.process_group_{name}", group, *arguments)
        if name in ("all_gather", "gather", "reduce_scatter", "all_to_all"):
            plan.expect(result, wanted if "gather" in name else wanted[0], name)
    for name in ("send", "recv", "start_send", "start_recv"):
        refused = plan.call(f"dist.process_group_{name}", group, x, 0)
        plan.expect_error(refused, "must be another rank", name)


def check_training(plan, group):
    plan.call("manual_seed", 3)
    torch.manual_seed(3)
    ours, theirs = plan.call("nn.Linear", 3, 2), torch.nn.Linear(3, 2)
    parallel = plan.call("dist.new_data_parallel", group, ours, bucket_cap_mb=1.0)
    for step in range(3):
        x = torch.full((1, 3), step + 0.1)
        loss = plan.operator("aten::sum", plan.call("nn.module_forward", ours, x))
        plan.call("dist.data_parallel_backward", parallel, loss, exchange=step != 1)
        theirs(x).sum().backward()
    plan.call("dist.data_parallel_average_gradients", parallel)
    gradient = plan.call("grad", plan.call("nn.module_parameter", ours, "weight"))
    plan.expect(gradient, theirs.weight.grad, "the gradients of three passes")


def build(plan):
    has_gloo = shim.call("dist.is_backend_available", "gloo")
    plan.expect(plan.call("dist.is_backend_available", "gloo"), has_gloo, "is Gloo there")
    group = plan.call("dist.init_process_group", world_size=1, timeout=60.0)
    if not has_gloo:
        plan.expect_error(group, "built without gloo", "joining")
        plan.note("the rest is skipped: this libtorch has no Gloo")
        return
    facts = {"rank": 0, "world_size": 1, "backend": "gloo", "device": torch.device("cpu")}
    for name, wanted in facts.items():
        plan.expect(plan.call(f"dist.process_group_{name}", group), wanted, name)
    sampler = DistributedSampler(range(9), 1, 0, seed=4)
    sampler.set_epoch(2)
    share = plan.call("dist.process_group_sample_indices", group, 9, epoch=2, seed=4)
    plan.expect(share, torch.tensor(list(sampler)), "a share")
    check_collectives(plan, group)
    check_training(plan, group)
    plan.call("dist.process_group_leave", group)
    plan.expect_error(plan.call("dist.process_group_barrier", group), "has left", "after leaving")
    called = {step[0] for step in plan.steps}
    assert called >= {name for name, fn in shim.functions.items() if fn["namespace"] == "dist"}
