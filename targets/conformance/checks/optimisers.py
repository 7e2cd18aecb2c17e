"""Every declared optimiser and scheduler has Python's values and state after 100 steps."""

import ir
import torch
from cases import optimisers as cases

STEPS = 100


def declared(namespace):
    names = (each["name"].split(".") for each in ir.IR["classes"])
    return {name for space, name in names if space == namespace}


def leaf(b, *shape):
    """A parameter on each side."""
    theirs = torch.randn(shape, requires_grad=True)
    return b.operator("aten::requires_grad_", theirs.detach()), theirs


def check_optimiser(b, name, arguments, gradients):
    """The gradients are left to add up, which saves a call a step."""
    label = f"{name}{arguments}"
    ours, theirs = leaf(b, 3, 2)
    optimiser = b.call(f"optim.{name}", [ours], **arguments)
    reference = getattr(torch.optim, name)([theirs], **arguments)
    for step in range(STEPS):
        gradient, same = gradients[step % len(gradients)]
        b.backward(ours, gradient)
        b.call("optim.optimizer_step", optimiser)
        theirs.backward(same)
        reference.step()
    b.expect(b.operator("aten::detach", ours), theirs, label)
    state = b.call("optim.optimizer_state_dict", optimiser)
    b.expect(state, reference.state_dict(), f"{label}: state")


def two_groups(b, name="SGD"):
    (first, first_twin), (second, second_twin) = leaf(b, 2), leaf(b, 1)
    ours = b.call(f"optim.{name}", [first], lr=0.1)
    b.call("optim.optimizer_add_param_group", ours, [second], {"lr": 0.05, "weight_decay": 0.5})
    theirs = getattr(torch.optim, name)([first_twin], lr=0.1)
    theirs.add_param_group({"params": [second_twin], "lr": 0.05, "weight_decay": 0.5})
    return ours, theirs


def check_scheduler(b, name, arguments):
    label = f"{name}{arguments}"
    optimiser, reference = two_groups(b)
    ours = cases.make_scheduler(
        lambda kind, **given: b.call(f"lr_scheduler.{kind}", **given), name, optimiser, arguments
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
            b.call("lr_scheduler.scheduler_step_with_metric", ours, cases.metric_at(step))
            theirs.step(cases.metric_at(step))
        else:
            b.call("lr_scheduler.scheduler_step", ours)
            theirs.step()
        if step % 33 == 0:
            rates = b.call("lr_scheduler.scheduler_last_lr", ours)
            b.expect(rates, theirs.get_last_lr(), f"{label}: step {step}")
    if not any(map(callable, arguments.values())):
        b.expect(b.call("lr_scheduler.scheduler_state_dict", ours), theirs.state_dict(), label)
    state = b.call("optim.optimizer_state_dict", optimiser)
    b.expect(state, reference.state_dict(), f"{label}: groups")


def check_moving_a_run(b, gradient):
    """From Python's file, one step further, and back into a file that Python reads."""
    ours, theirs = leaf(b, 3, 2)
    reference = torch.optim.AdamW([theirs], lr=0.0, betas=(0.5, 0.7))
    schedule = torch.optim.lr_scheduler.StepLR(reference, 2)
    theirs.grad = torch.ones(3, 2)
    reference.step()
    schedule.step()
    reference.zero_grad()
    reference.param_groups[0]["lr"] = 0.25
    path = b.folder / "run.pt"
    torch.save({"optimiser": reference.state_dict(), "scheduler": schedule.state_dict()}, path)

    optimiser = b.call("optim.AdamW", [ours])
    scheduler = b.call("lr_scheduler.StepLR", optimiser, 50)
    saved = b.load_checkpoint(str(path))
    b.call("optim.optimizer_load_state_dict", optimiser, saved["optimiser"])
    b.call("lr_scheduler.scheduler_load_state_dict", scheduler, saved["scheduler"])
    b.backward(ours, gradient[0])
    b.call("optim.optimizer_step", optimiser)
    b.call("lr_scheduler.scheduler_step", scheduler)
    theirs.backward(gradient[1])
    reference.step()
    schedule.step()
    state = b.call("optim.optimizer_state_dict", optimiser)
    b.save_checkpoint(str(path), state)
    b.expect(torch.load(path), reference.state_dict(), "a run that moved")
    b.expect(b.operator("aten::detach", ours), theirs, "its parameter")
    b.expect(b.call("lr_scheduler.scheduler_last_epoch", scheduler), 2, "its epoch")


def check_groups(b):
    optimiser, reference = two_groups(b, "Adam")
    b.call("optim.optimizer_set_lr", optimiser, 0.25, 1)
    b.call("optim.optimizer_set_option", optimiser, "betas", [0.5, 0.75])
    b.expect(b.call("optim.optimizer_group_count", optimiser), 2, "groups")
    b.expect(b.call("optim.optimizer_lr", optimiser), 0.1, "the first rate")
    b.expect(b.call("optim.optimizer_lr", optimiser, 1), 0.25, "the second rate")
    b.expect(b.call("optim.optimizer_option", optimiser, "betas", 1), (0.5, 0.75), "betas")
    params = b.call("optim.optimizer_group_params", optimiser, 1)
    b.expect(params, reference.param_groups[1]["params"], "a group's parameters")
    with b.fails("no group 2"):
        b.call("optim.optimizer_lr", optimiser, 2)
    with b.fails("param_groups is missing"):
        b.call("optim.optimizer_load_state_dict", optimiser, {"state": 1})
    restarts = b.call("lr_scheduler.CosineAnnealingWarmRestarts", optimiser, 4)
    b.call("lr_scheduler.scheduler_step_to", restarts, 6.0)
    b.expect(b.call("lr_scheduler.scheduler_last_lr", restarts), [0.05, 0.125], "step_to")

    ours, theirs = leaf(b, 2)
    state = b.call("optim.optimizer_state_dict", b.call("optim.LBFGS", [ours], max_iter=8))
    wanted = torch.optim.LBFGS([theirs], max_iter=8).state_dict()
    wanted["param_groups"][0].setdefault("maximize", False)  # which older releases lack
    b.expect(state, wanted, "LBFGS's options")


def check_closures(b):
    ours, theirs = leaf(b, 3)
    optimiser, reference = b.call("optim.LBFGS", [ours]), torch.optim.LBFGS([theirs])

    def our_loss():
        b.clear_grad(ours)
        b.backward(loss := b.sum(b.cosh(ours)))
        return loss

    def their_loss():
        theirs.grad = None
        (loss := theirs.cosh().sum()).backward()
        return loss

    b.call("optim.optimizer_step_with_closure", optimiser, our_loss)
    reference.step(their_loss)
    b.expect(ours, theirs, "LBFGS")


def check_scaler(b):
    ours, theirs = leaf(b, 2)
    optimiser, reference = b.call("optim.SGD", [ours], lr=0.1), torch.optim.SGD([theirs], lr=0.1)
    scaler = b.call("optim.new_grad_scaler", "cpu", init_scale=1000.0, growth_interval=2)
    twin = torch.amp.GradScaler("cpu", init_scale=1000.0, growth_interval=2)
    for factor in (1.5, 1e38, 0.3, 0.7):
        b.call("optim.optimizer_zero_grad", optimiser)
        loss = b.operator("aten::sum", b.operator("aten::mul.Scalar", ours, factor))
        b.backward(b.call("optim.grad_scaler_scale", scaler, loss))
        b.call("optim.grad_scaler_unscale", scaler, optimiser)
        b.expect(b.call("optim.grad_scaler_step", scaler, optimiser), factor < 2, "stepped")
        b.call("optim.grad_scaler_update", scaler)
        reference.zero_grad()
        twin.scale((theirs * factor).sum()).backward()
        twin.step(reference)
        twin.update()
        b.expect(b.call("optim.grad_scaler_current_scale", scaler), twin.get_scale(), "scale")
    b.expect(b.operator("aten::detach", ours), theirs, "a scaled run")
    b.expect(b.call("optim.grad_scaler_state_dict", scaler), twin.state_dict(), "the scaler")


def test_optimisers(b):
    assert declared("optim") == {*cases.OPTIMISERS, "LBFGS"}
    assert declared("lr_scheduler") == {*cases.SCHEDULERS, *cases.SCHEDULERS_WITH_CALLBACKS}
    torch.manual_seed(0)
    values = torch.randn(7, 3, 2)
    values -= values.mean(0)  # so that their running sum keeps changing its sign
    dense = [(b.operator("aten::clone", each.clone()), each) for each in values]
    sparse = [(b.operator("aten::to_sparse", ref), each.to_sparse()) for ref, each in dense]
    for name, variants in cases.OPTIMISERS.items():
        for arguments in [{}, *variants]:
            check_optimiser(b, name, arguments, sparse if name == "SparseAdam" else dense)
    for name, variants in [*cases.SCHEDULERS.items(), *cases.SCHEDULERS_WITH_CALLBACKS.items()]:
        for arguments in variants:
            check_scheduler(b, name, arguments)
    check_moving_a_run(b, dense[0])
    check_groups(b)
    check_closures(b)
    check_scaler(b)
    b.notes += [f"{len(declared(space))} classes of {space}" for space in ("optim", "lr_scheduler")]
