"""Random sequences of changes to a model, its optimiser and its scheduler, here and in Python.

A failure shrinks to a short program. ATB_SEED and ATB_SEQUENCES choose other sequences, or more.
"""

import os
import sys
import tempfile
import warnings
from pathlib import Path

import torch
from comparing import difference
from support import ShimError

try:
    import hypothesis
except ImportError:
    print("skipped: this Python has no Hypothesis")
    sys.exit(77)

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support.sequence_sides import OPTIMISERS, SCHEDULERS, WEIGHTS, Ours, Pythons

KINDS = {TypeError: "Type", ValueError: "Value", IndexError: "Index", RuntimeError: "Runtime"}

weights, seeds = st.sampled_from(WEIGHTS), st.integers(1, 3)
dtypes = st.sampled_from([torch.float32, torch.float64])
optimisers, schedulers = st.sampled_from([*OPTIMISERS]), st.sampled_from([*SCHEDULERS])
files, writers = st.sampled_from(["model.pt", "model.safetensors"]), st.sampled_from([0, 1])
children = st.sampled_from(["0", "1", "2", "3"])


def kind_of_error(function, *arguments):
    try:
        function(*arguments)
    except ShimError as error:
        return error.kind, str(error)
    except tuple(KINDS) as error:
        return KINDS[type(error)], str(error)
    return None, ""


class Training(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folders = [tempfile.TemporaryDirectory() for _ in range(2)]
        self.ours, self.pythons = (
            Ours(Path(self.folders[0].name)),
            Pythons(Path(self.folders[1].name)),
        )
        self.sides = self.ours, self.pythons

    def teardown(self):
        for folder in self.folders:
            folder.cleanup()

    def both(self, method, *arguments):
        """Tells whether it succeeded."""
        ours, pythons = (kind_of_error(getattr(side, method), *arguments) for side in self.sides)
        assert ours[0] == pythons[0], f"{method}: ours gave {ours}, and Python's {pythons}"
        return ours[0] is None

    @invariant()
    def the_sides_agree(self):
        problem = difference(self.ours.view(), self.pythons.view())
        assert problem is None, problem

    def names(self, leaving=""):
        return [name for name, _ in self.pythons.parameters() if name[0] != leaving]

    def groups(self):
        """By their names in the model, or None if the optimiser has parameters that have left it."""
        names = {id(parameter): name for name, parameter in self.pythons.parameters()}
        groups = [group["params"] for group in self.pythons.optimiser.param_groups]
        groups = [[names.get(id(parameter)) for parameter in group] for group in groups]
        return None if any(None in group for group in groups) else groups

    def start_training(self, optimiser, scheduler, leaving=""):
        self.kinds = optimiser, scheduler
        self.both("make_optimiser", optimiser, self.names(leaving))
        self.both("make_scheduler", scheduler)

    @initialize(optimiser=optimisers, scheduler=schedulers, leaving=children)
    def begin(self, optimiser, scheduler, leaving):
        self.start_training(optimiser, scheduler, leaving)

    @rule(optimiser=optimisers, scheduler=schedulers, leaving=children)
    def start_again(self, optimiser, scheduler, leaving):
        self.start_training(optimiser, scheduler, leaving)

    @rule(how=st.sampled_from(["tie", "share"]), name=weights, source=weights)
    def tie(self, how, name, source):
        self.both(how, name, source)

    @rule(child=children, is_frozen=st.booleans())
    def freeze(self, child, is_frozen):
        self.both("set_frozen", child, is_frozen)

    @rule(mode=st.booleans())
    def set_training(self, mode):
        self.both("set_training", mode)

    @rule(child=st.sampled_from(["1", "3"]), seed=seeds, dtype=dtypes)
    def replace_layer(self, child, seed, dtype):
        self.both("replace", child, seed, dtype)

    @rule(name=weights, seed=seeds, is_computed=st.booleans())
    def replace_weight(self, name, seed, is_computed):
        self.both("set_weight", name, seed, is_computed)

    @rule(dtype=dtypes)
    def move(self, dtype):
        self.both("move", dtype)

    @rule()
    def copy(self):
        self.both("copy")
        self.start_training(*self.kinds)

    @rule(child=children)
    def add_group(self, child):
        if names := [name for name in self.names() if name[0] == child]:
            self.both("add_group", names)

    @rule(steps=st.integers(1, 3), autocast=st.sampled_from([None, torch.bfloat16]))
    def train(self, steps, autocast):
        for _ in range(steps):
            if self.both("train", autocast):
                self.both("advance")

    @rule(name=files, writer=writers, seed=seeds, is_meta=st.booleans(), ties=st.booleans())
    def load_into_a_new_model(self, name, writer, seed, is_meta, ties):
        first_names = {}
        for weight in WEIGHTS:
            first_names.setdefault(id(self.pythons.parameter(weight)), weight)
        sources = {weight: first_names[id(self.pythons.parameter(weight))] for weight in WEIGHTS}
        self.both("save_model", name)
        self.both("build", seed, is_meta)
        # Python's safetensors keeps one name of a tie, so only a tied model can read that.
        for weight, source in sources.items() if ties or name != "model.pt" else ():
            self.both("tie", weight, source)
        self.start_training(*self.kinds)
        self.both("load_model", self.sides[writer].folder / name)

    @precondition(lambda self: self.groups())
    @rule(writer=writers, order=st.permutations(["model", "optimiser", "make", "scheduler"]))
    def resume(self, writer, order):
        """Python resumes only if the optimiser is loaded last. Ours does in any order."""
        first, *later = self.groups()
        folder = self.sides[writer].folder
        self.both("save_model", "model.pt")
        self.both("save_training")
        self.both("make_optimiser", self.kinds[0], first)
        for names in later:
            self.both("add_group", names)
        making = iter(["make", "scheduler"])
        order = [part if part in ("model", "optimiser") else next(making) for part in order]
        for side, parts in zip(self.sides, [order, ["model", "make", "scheduler", "optimiser"]]):
            for part in parts:
                if part == "make":
                    side.make_scheduler(self.kinds[1])
                elif part == "model":
                    side.load_model(folder / "model.pt")
                else:
                    side.load_training(part, folder / "training.pt")


def test_the_sides_agree_after_each_step():
    warnings.simplefilter("ignore")
    settings = hypothesis.settings(
        max_examples=int(os.environ.get("ATB_SEQUENCES", "120")),
        stateful_step_count=20,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    seeded = hypothesis.seed(int(os.environ.get("ATB_SEED", "0")))(Training)
    run_state_machine_as_test(seeded, settings=settings)
