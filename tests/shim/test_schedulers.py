"""The schedulers against Python's: every rate on the way, their state both ways, and faults."""

import warnings

from cases import optimisers as cases
from support.twins import (
    STEPS,
    Case,
    Run,
    call,
    frozen,
    leaves,
    our_scheduler,
    their_scheduler,
    through_file,
)

VARIANTS = [
    (name, arguments)
    for table in (cases.SCHEDULERS, cases.SCHEDULERS_WITH_CALLBACKS)
    for name, some in table.items()
    for arguments in some
]


class Schedule:
    def __init__(self, is_ours, name, arguments, optimiser="SGD", run=None):
        self.is_ours, self.name = is_ours, name
        self.run = run or Run(is_ours, optimiser, {"lr": 0.1})
        make = our_scheduler if is_ours else their_scheduler
        self.scheduler = make(name, self.run.optimiser, arguments)

    def advance(self, steps):
        """Returns the groups after each step."""
        seen = []
        for step in steps:
            metric = [cases.metric_at(step)] if self.name == "ReduceLROnPlateau" else []
            if self.is_ours:
                call("scheduler_step" + "_with_metric" * len(metric), self.scheduler, *metric)
            else:
                self.scheduler.step(*metric)
            seen.append(self.run.state()["param_groups"])
        return seen

    def state(self):
        if self.is_ours:
            return call("scheduler_state_dict", self.scheduler)
        return self.scheduler.state_dict()

    def take_over(self, other):
        self.run.take_over(other.run)
        if self.is_ours:
            call("scheduler_load_state_dict", self.scheduler, other.state())
        else:
            self.scheduler.load_state_dict(through_file(other.state()))
        return self


class Schedulers(Case):
    def setUp(self):
        warnings.filterwarnings("ignore", "Detected call of")

    def test_every_rate_and_the_state(self):
        for name, arguments in VARIANTS:
            for optimiser in ("SGD", "Adam") if "Cyc" in name else ("SGD",):
                with self.subTest(name, optimiser=optimiser, **arguments):
                    ours, theirs = (
                        Schedule(side, name, arguments, optimiser) for side in (True, False)
                    )
                    self.assert_same(ours.state(), theirs.state())
                    self.assert_same(ours.advance(range(STEPS)), theirs.advance(range(STEPS)))
                    self.assert_same(ours.state(), theirs.state())

    def test_a_run_moves_to_python_and_back(self):
        for name, arguments in VARIANTS:
            with self.subTest(name, **arguments):
                seen, last = [], None
                for index, is_ours in enumerate((True, False, True)):
                    now = Schedule(is_ours, name, arguments)
                    last = now.take_over(last) if last else now
                    seen += now.advance(range(23 * index, 23 * index + 23))
                self.assert_same(seen, Schedule(False, name, arguments).advance(range(69)))

    def test_resuming_by_last_epoch(self):
        for name, arguments in VARIANTS:
            if name in ("ReduceLROnPlateau", "ChainedScheduler"):
                continue
            with self.subTest(name, **arguments):
                seen = []
                for side in (True, False):
                    (first := Schedule(side, name, arguments)).advance(range(4))
                    later = Schedule(side, name, arguments | {"last_epoch": 3}, run=first.run)
                    seen.append(later.advance(range(20)))
                self.assert_same(*seen)

    def test_fractions_of_an_epoch(self):
        for arguments in cases.SCHEDULERS["CosineAnnealingWarmRestarts"]:
            ours, theirs = (
                Schedule(side, "CosineAnnealingWarmRestarts", arguments) for side in (True, False)
            )
            for step in range(STEPS):
                call("scheduler_step_to", ours.scheduler, step * 0.625)
                theirs.scheduler.step(step * 0.625)
                self.assert_same(ours.state(), theirs.state())

    def test_a_sequence_that_begins_with_a_chain(self):
        chain = ("ChainedScheduler", cases.SCHEDULERS["ChainedScheduler"][0])
        rest = [("MultiStepLR", {"milestones": [0, 3]}), ("PolynomialLR", {}), ("LinearLR", {})]
        arguments = {"schedulers": [chain, *rest], "milestones": [5, 10, 14]}
        ours, theirs = (Schedule(side, "SequentialLR", arguments) for side in (True, False))
        self.assert_same(ours.advance(range(25)), theirs.advance(range(25)))

    def test_a_callback_may_use_the_optimiser_and_its_error_changes_nothing(self):
        optimiser = call("SGD", leaves((1,)), lr=1.0)

        def factor(epoch):
            call("optimizer_set_option", optimiser, "momentum", 0.5)
            return 1 / (2 - epoch)

        scheduler = our_scheduler("LambdaLR", optimiser, {"lr_lambda": factor})
        call("scheduler_step", scheduler)
        self.assertRaises(ZeroDivisionError, call, "scheduler_step", scheduler)
        assert call("scheduler_last_epoch", scheduler) == 1
        assert call("optimizer_option", optimiser, "momentum") == 0.5

    def test_wrong_arguments_leave_the_optimiser_alone(self):
        run = Run(True, "Adagrad", {})
        before, step = frozen(run.state()), ("StepLR", {"step_size": 1})
        for words, name, arguments in [
            ("step_size must be above 0", "StepLR", {"step_size": 0}),
            ("group 0 has no initial_lr", "StepLR", {"step_size": 1, "last_epoch": 4}),
            ("factor must be from 0 to 1", "ConstantLR", {"factor": 2.0}),
            ("start_factor must be above 0", "LinearLR", {"start_factor": 0.0}),
            ("T_max must be above 0", "CosineAnnealingLR", {"T_max": 0}),
            ("T_mult must be above 0", "CosineAnnealingWarmRestarts", {"T_0": 1, "T_mult": 0}),
            ("mode must be min or max", "ReduceLROnPlateau", {"mode": "low"}),
            ("min_lr must be a number, or a list of 2", "ReduceLROnPlateau", {"min_lr": [0.0]}),
            ("Adagrad has no momentum", "CyclicLR", {"base_lr": 0.5, "max_lr": 1.0}),
            ("needs total_steps", "OneCycleLR", {"max_lr": 1.0, "epochs": 3}),
            ("schedulers is empty", "ChainedScheduler", {"schedulers": []}),
            ("needs a metric", "ChainedScheduler", {"schedulers": [("ReduceLROnPlateau", {})]}),
        ]:
            with self.subTest(words):
                self.assert_fails("Value", words, our_scheduler, name, run.optimiser, arguments)
                self.assert_same(run.state(), before)
        arguments = {"schedulers": [step, step], "milestones": []}
        self.assert_fails(
            "Value", "one shorter", our_scheduler, "SequentialLR", run.optimiser, arguments
        )

    def test_wrong_steps(self):
        cycle = Schedule(True, "OneCycleLR", {"max_lr": 1.0, "total_steps": 5})
        cycle.advance(range(5))
        self.assert_fails("Value", "all of its total_steps", cycle.advance, [5])
        self.assert_fails(
            "Value", "is for ReduceLR", call, "scheduler_step_with_metric", cycle.scheduler, 1.0
        )
        plateau = Schedule(True, "ReduceLROnPlateau", {})
        self.assert_fails("Value", "step_with_metric", call, "scheduler_step", plateau.scheduler)

    def test_a_group_that_is_added_later(self):
        refused = 0
        for name, arguments in VARIANTS:
            ours, theirs = (Schedule(side, name, arguments) for side in (True, False))
            call("optimizer_add_param_group", ours.run.optimiser, leaves((1,)))
            theirs.run.optimiser.add_param_group({"params": leaves((1,))})
            if name == "MultiplicativeLR":  # our one function serves every group
                theirs.scheduler.lr_lambdas += theirs.scheduler.lr_lambdas[:1]
            with self.subTest(name, **arguments):
                try:
                    wanted = theirs.advance(range(12))
                except (ValueError, KeyError, IndexError, RuntimeError):
                    refused += 1
                    self.assert_fails("Value", "has gained a group", ours.advance, range(12))
                else:
                    self.assert_same(ours.advance(range(12)), wanted)
        assert refused in range(1, len(VARIANTS))

    def test_a_failed_load_changes_nothing(self):
        arguments = cases.SCHEDULERS["SequentialLR"][0]
        ours, other = (Schedule(side, "SequentialLR", arguments) for side in (True, False))
        other.advance(range(12))
        before = ours.state()
        for words, spoil in [
            ("_milestones must be a list of 5", lambda s: s["_milestones"].pop()),
            ("a state for each scheduler", lambda s: s["_schedulers"].pop()),
            ("_schedulers[5].gamma is missing", lambda s: s["_schedulers"][5].pop("gamma")),
            ("step_size must be above 0", lambda s: s["_schedulers"][3].update(step_size=0)),
            ("T_max must be a number", lambda s: s["_schedulers"][1].update(T_max="x")),
            ("last_epoch must be a whole number", lambda s: s.update(last_epoch=1e300)),
        ]:
            with self.subTest(words):
                spoil(state := frozen(other.state()))
                self.assert_fails(
                    "Value", words, call, "scheduler_load_state_dict", ours.scheduler, state
                )
                self.assert_same(ours.state(), before)
