"""Every declared optimiser and scheduler has Python's values and state after 100 steps."""

import sys
from pathlib import Path

import torch
from support import shim

sys.path.insert(0, str(Path(__file__).parents[1] / "optim"))
import optim_cases as cases

STEPS = 100


def declared(namespace):
    names = (each["name"].split(".") for each in shim.ir["classes"])
    return {name for space, name in names if space == namespace}


def leaf(plan, *shape):
    """A parameter on each side."""
    theirs = torch.randn(shape, requires_grad=True)
    return plan.operator("aten::requires_grad_", theirs.detach()), theirs


def check_optimiser(plan, name, arguments, gradients):
    """The gradients are left to add up, which saves a call a step."""
    label = f"{name}{arguments}"
    ours, theirs = leaf(plan, 3, 2)
    optimiser = plan.call(f"optim.{name}", [ours], **arguments)
    reference = getattr(torch.optim, name)([theirs], **arguments)
    for step in range(STEPS):
        gradient, same = gradients[step % len(gradients)]
        plan.call("backward", ours, gradient)
        plan.call("optim.optimizer_step", optimiser)
        theirs.backward(same)
        reference.step()
    plan.expect(plan.operator("aten::detach", ours), theirs, label, clone=False)
    state = plan.call("optim.optimizer_state_dict", optimiser)
    plan.expect(state, reference.state_dict(), f"{label}: state", clone=False)


def two_groups(plan, name="SGD"):
    (first, first_twin), (second, second_twin) = leaf(plan, 2), leaf(plan, 1)
    ours = plan.call(f"optim.{name}", [first], lr=0.1)
    plan.call("optim.optimizer_add_param_group", ours, [second], {"lr": 0.05, "weight_decay": 0.5})
    theirs = getattr(torch.optim, name)([first_twin], lr=0.1)
    theirs.add_param_group({"params": [second_twin], "lr": 0.05, "weight_decay": 0.5})
    return ours, theirs


def check_scheduler(plan, name, arguments):
    label = f"{name}{arguments}"
    optimiser, reference = two_groups(plan)
    ours = cases.make_scheduler(
        lambda kind, **given: plan.call(f"lr_scheduler.{kind}", **given), name, optimiser, arguments
    )
    theirs = cases.make_scheduler(
        lambda kind, **given: getattr(torch.optim.lr_scheduler, kind)(**given),
        name,
        reference,
        arguments,
    )
    reference.step()  # there are no gradients: this only spares a warning
    for step in range(STEPS):
        if name == "ReduceLROnPlateau":
            plan.call("lr_scheduler.scheduler_step_with_metric", ours, cases.metric_at(step))
            theirs.step(cases.metric_at(step))
        else:
            plan.call("lr_scheduler.scheduler_step", ours)
            theirs.step()
        if step % 33 == 0:
            rates = plan.call("lr_scheduler.scheduler_last_lr", ours)
            plan.expect(rates, theirs.get_last_lr(), f"{label}: step {step}")
    plan.expect(plan.call("lr_scheduler.scheduler_state_dict", ours), theirs.state_dict(), label)
    state = plan.call("optim.optimizer_state_dict", optimiser)
    plan.expect(state, reference.state_dict(), f"{label}: groups")


def check_moving_a_run(plan, gradient):
    """From Python's file, one step further, and back into a file that Python reads."""
    ours, theirs = leaf(plan, 3, 2)
    reference = torch.optim.AdamW([theirs], lr=0.0, betas=(0.5, 0.7))
    schedule = torch.optim.lr_scheduler.StepLR(reference, 2)
    theirs.grad = torch.ones(3, 2)
    reference.step()
    schedule.step()
    reference.zero_grad()
    reference.param_groups[0]["lr"] = 0.25
    path = plan.folder / "run.pt"
    torch.save({"optimiser": reference.state_dict(), "scheduler": schedule.state_dict()}, path)

    optimiser = plan.call("optim.AdamW", [ours])
    scheduler = plan.call("lr_scheduler.StepLR", optimiser, 50)
    saved = plan.call("load_checkpoint", str(path))
    plan.call("optim.optimizer_load_state_dict", optimiser, saved["optimiser"])
    plan.call("lr_scheduler.scheduler_load_state_dict", scheduler, saved["scheduler"])
    plan.call("backward", ours, gradient[0])
    plan.call("optim.optimizer_step", optimiser)
    plan.call("lr_scheduler.scheduler_step", scheduler)
    theirs.backward(gradient[1])
    reference.step()
    schedule.step()
    state = plan.call("optim.optimizer_state_dict", optimiser)
    plan.call("save_checkpoint", plan.output("run.pt"), state)
    plan.expect_file("run.pt", reference.state_dict(), "a run that moved")
    plan.expect(plan.operator("aten::detach", ours), theirs, "its parameter")
    plan.expect(plan.call("lr_scheduler.scheduler_last_epoch", scheduler), 2, "its epoch")


def check_groups(plan):
    optimiser, reference = two_groups(plan, "Adam")
    plan.call("optim.optimizer_set_lr", optimiser, 0.25, 1)
    plan.call("optim.optimizer_set_option", optimiser, "betas", [0.5, 0.75])
    plan.expect(plan.call("optim.optimizer_group_count", optimiser), 2, "groups")
    plan.expect(plan.call("optim.optimizer_lr", optimiser), 0.1, "the first rate")
    plan.expect(plan.call("optim.optimizer_lr", optimiser, 1), 0.25, "the second rate")
    plan.expect(plan.call("optim.optimizer_option", optimiser, "betas", 1), (0.5, 0.75), "betas")
    params = plan.call("optim.optimizer_group_params", optimiser, 1)
    plan.expect(params, reference.param_groups[1]["params"], "a group's parameters")
    plan.expect_error(plan.call("optim.optimizer_lr", optimiser, 2), "no group 2", "a third group")
    refused = plan.call("optim.optimizer_load_state_dict", optimiser, {"state": 1})
    plan.expect_error(refused, "param_groups is missing", "a wrong state")
    restarts = plan.call("lr_scheduler.CosineAnnealingWarmRestarts", optimiser, 4)
    plan.call("lr_scheduler.scheduler_step_to", restarts, 6.0)
    plan.expect(plan.call("lr_scheduler.scheduler_last_lr", restarts), [0.05, 0.125], "step_to")

    ours, theirs = leaf(plan, 2)
    state = plan.call("optim.optimizer_state_dict", plan.call("optim.LBFGS", [ours], max_iter=8))
    wanted = torch.optim.LBFGS([theirs], max_iter=8).state_dict()
    wanted["param_groups"][0].setdefault("maximize", False)  # which older releases lack
    plan.expect(state, wanted, "LBFGS's options")


def check_scaler(plan):
    ours, theirs = leaf(plan, 2)
    optimiser, reference = plan.call("optim.SGD", [ours], lr=0.1), torch.optim.SGD([theirs], lr=0.1)
    scaler = plan.call("optim.new_grad_scaler", "cpu", init_scale=1000.0, growth_interval=2)
    twin = torch.amp.GradScaler("cpu", init_scale=1000.0, growth_interval=2)
    for factor in (1.5, 1e38, 0.3, 0.7):
        plan.call("optim.optimizer_zero_grad", optimiser)
        loss = plan.operator("aten::sum", plan.operator("aten::mul.Scalar", ours, factor))
        plan.call("backward", plan.call("optim.grad_scaler_scale", scaler, loss))
        plan.call("optim.grad_scaler_unscale", scaler, optimiser)
        plan.expect(plan.call("optim.grad_scaler_step", scaler, optimiser), factor < 2, "stepped")
        plan.call("optim.grad_scaler_update", scaler)
        reference.zero_grad()
        twin.scale((theirs * factor).sum()).backward()
        twin.step(reference)
        twin.update()
        plan.expect(plan.call("optim.grad_scaler_current_scale", scaler), twin.get_scale(), "scale")
    plan.expect(plan.operator("aten::detach", ours), theirs, "a scaled run")
    plan.expect(plan.call("optim.grad_scaler_state_dict", scaler), twin.state_dict(), "the scaler")


def build(plan):
    assert declared("optim") == {*cases.OPTIMISERS, "LBFGS"}
    assert declared("lr_scheduler") == {*cases.SCHEDULERS, *cases.SCHEDULERS_WITH_CALLBACKS}
    torch.manual_seed(0)
    values = torch.randn(7, 3, 2)
    values -= values.mean(0)  # so that their running sum keeps changing its sign
    dense = [(plan.operator("aten::clone", each.clone()), each) for each in values]
    sparse = [(plan.operator("aten::to_sparse", ref), each.to_sparse()) for ref, each in dense]
    for name, variants in cases.OPTIMISERS.items():
        for arguments in [{}, *variants]:
            check_optimiser(plan, name, arguments, sparse if name == "SparseAdam" else dense)
    for name, variants in cases.SCHEDULERS.items():
        for arguments in variants:
            check_scheduler(plan, name, arguments)
    check_moving_a_run(plan, dense[0])
    check_groups(plan)
    check_scaler(plan)
    plan.note(
        f"{len(cases.OPTIMISERS)} of {len(declared('optim'))} optimisers and "
        f"{len(cases.SCHEDULERS)} of {len(declared('lr_scheduler'))} schedulers have Python's bits "
        f"after {STEPS} steps (the rest need a callback)"
    )
