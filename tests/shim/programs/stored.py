"""Checkpoints that a release wrote must open whole, and go on as Python does from the same files.

usage: python stored.py check FOLDER
       python stored.py write FOLDER    with the shim of the release that is being frozen
"""

import sys
import warnings
from pathlib import Path

import safetensors.torch
import torch
from comparing import difference
from support import shim
from support.twins import Run, call
from test_nn import do, make
from test_schedulers import Schedule, cases

SAVED_STEPS, LATER_STEPS = range(4), range(4, 9)


def new_model():
    layers = [
        make("Embedding", 5, 3),
        make("BatchNorm1d", 3),
        make("Linear", 3, 5),
        make("GRU", 2, 2),
    ]
    model = make("Sequential", layers)
    do(model, "tie", "2.weight", "0.weight")
    return model


def new_run(is_ours, name):
    return Run(is_ours, name, cases.OPTIMISERS[name][0])


def new_schedule(is_ours, name):
    return Schedule(is_ours, name, cases.SCHEDULERS[name][0])


def write(folder):
    for name in "model.pt", "model.safetensors":
        do(new_model(), "save", str(folder / name))
    optimisers = {name: new_run(True, name).train(SAVED_STEPS).state() for name in cases.OPTIMISERS}
    schedulers = {}
    for name in cases.SCHEDULERS:
        (schedule := new_schedule(True, name)).advance(SAVED_STEPS)
        schedulers[name] = [schedule.run.state(), schedule.state()]
    scaler = call("grad_scaler_state_dict", call("new_grad_scaler", "cpu", init_scale=32.0))
    state = {"optimisers": optimisers, "schedulers": schedulers, "scaler": scaler}
    shim.call("save_checkpoint", str(folder / "training.pt"), state)


def require_same(what, got, wanted):
    if problem := difference(got, wanted):
        sys.exit(f"{what}: {problem}")


def check(folder):
    for name, load in ("model.pt", torch.load), ("model.safetensors", safetensors.torch.load_file):
        do(model := new_model(), "load", str(folder / name))
        loaded = [
            dict(sorted(each.items())) for each in (do(model, "state_dict"), load(folder / name))
        ]
        require_same(name, *loaded)

    stored = torch.load(folder / "training.pt")
    opened = shim.call("load_checkpoint", str(folder / "training.pt"))
    for name, state in opened["optimisers"].items():
        ours, theirs = new_run(True, name), new_run(False, name)
        call("optimizer_load_state_dict", ours.optimiser, state)
        require_same(name, ours.state(), stored["optimisers"][name])
        theirs.optimiser.load_state_dict(stored["optimisers"][name])
        require_same(name, ours.train(LATER_STEPS).outcome(), theirs.train(LATER_STEPS).outcome())
    for name, (optimiser, scheduler) in opened["schedulers"].items():
        ours, theirs = new_schedule(True, name), new_schedule(False, name)
        call("optimizer_load_state_dict", ours.run.optimiser, optimiser)
        call("scheduler_load_state_dict", ours.scheduler, scheduler)
        theirs.advance(SAVED_STEPS)
        require_same(name, ours.advance(LATER_STEPS), theirs.advance(LATER_STEPS))
    call("grad_scaler_load_state_dict", scaler := call("new_grad_scaler"), opened["scaler"])
    require_same("the scaler", call("grad_scaler_state_dict", scaler), stored["scaler"])
    print(
        f"# {len(opened['optimisers'])} optimisers and {len(opened['schedulers'])} schedulers resume"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"check": check, "write": write}[sys.argv[1]](Path(sys.argv[2]))
