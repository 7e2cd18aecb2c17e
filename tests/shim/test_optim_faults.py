"""What the optimisers do with wrong arguments, spoilt states, odd modes and many threads."""

import inspect
import threading

import torch
from cases import optimisers as cases
from support import shim
from support.twins import DEVICE, Case, Run, call, frozen, leaves

REFUSED_FROM_2_16 = [
    ("RMSprop", "alpha", 1.5),
    ("ASGD", "lambd", -0.5),
    ("ASGD", "alpha", -0.5),
    ("Rprop", "step_sizes", (-0.5, 50)),
    ("Rprop", "step_sizes", (1e-6, -0.5)),
]


class Faults(Case):
    def test_what_python_refuses_is_refused_by_name(self):
        refused = 0
        for name in [*cases.OPTIMISERS, "LBFGS"]:
            for argument, spec in inspect.signature(getattr(torch.optim, name)).parameters.items():
                if isinstance(spec.default, tuple):
                    tried = [(bad, *spec.default[1:]) for bad in (-0.5, 1.5)]
                    tried += [(*spec.default[:-1], bad) for bad in (-0.5, 0.5, 1.0)]
                elif isinstance(spec.default, float) or argument in (
                    "lr",
                    "momentum",
                    "weight_decay",
                ):
                    tried = [-0.5, 0.0, 0.5, 1.5]
                else:
                    continue
                for value in tried:
                    given = {"params": leaves((2, 2)), argument: value}
                    with self.subTest(name, **{argument: value}):
                        try:
                            getattr(torch.optim, name)(**given)
                            if (name, argument, value) in REFUSED_FROM_2_16:
                                raise ValueError
                        except ValueError:
                            refused += 1
                            self.assert_fails("Value", argument, call, name, **given)
                        else:
                            call(name, **given)
        assert refused > 70

    def test_wrong_arguments(self):
        (p,) = leaves((2,))
        for kind, words, name, params, arguments in [
            ("Value", "params is empty", "SGD", [], {}),
            ("Value", "params[1] is the result of an operator", "SGD", [p, p * 2], {}),
            ("Value", "params[1] is in the optimiser already", "SGD", [p, p], {}),
            ("Value", "params[0] must be a matrix", "Muon", [p], {}),
            ("Value", "nesterov needs a momentum", "SGD", [p], {"nesterov": True}),
            ("Value", "betas must be two numbers, but is [0.9]", "Adam", [p], {"betas": [0.9]}),
            ("Value", "lr must be at least 0, but is nan", "Adam", [p], {"lr": float("nan")}),
            ("Value", "cannot both be true", "Adam", [p], {"fused": True, "foreach": True}),
            ("Value", "strong_wolfe", "LBFGS", [p], {"line_search_fn": "weak"}),
            ("NotImplemented", "capturable is not", "Adam", [p], {"capturable": True}),
            ("NotImplemented", "differentiable is not", "SGD", [p], {"differentiable": True}),
        ]:
            with self.subTest(words):
                self.assert_fails(kind, words, call, name, params, **arguments)

    def test_wrong_calls(self):
        p, q = leaves((2,), (3,))
        adam, lbfgs = call("Adam", [p]), call("LBFGS", [p])
        before = call("optimizer_state_dict", adam)
        for kind, words, method, *arguments in [
            ("Value", "Adam has no option l_r", "add_param_group", adam, [q], {"l_r": 1.0}),
            ("Value", "in the optimiser already", "add_param_group", adam, [q, p]),
            ("Value", 'must be a number, but is "x"', "set_option", adam, "eps", "x"),
            ("Index", "no group -1", "set_lr", adam, 0.1, -1),
            ("Value", "no option momentum", "option", adam, "momentum"),
            ("Value", "only one group", "add_param_group", lbfgs, [q]),
            ("Value", "step_with_closure", "step", lbfgs),
        ]:
            with self.subTest(words):
                self.assert_fails(kind, words, call, f"optimizer_{method}", *arguments)
        assert call("optimizer_state_dict", adam) == before

    def test_a_refused_gradient_changes_nothing(self):
        run = Run(True, "Adam", {}).train([1])
        run.params[2].grad = run.params[2].grad.to_sparse()
        before = frozen(run.outcome())
        self.assert_fails("Runtime", "needs dense gradients", call, "optimizer_step", run.optimiser)
        self.assert_same(run.outcome(), before)

    def test_a_parameter_that_was_replaced(self):
        run = Run(True, "Adam", {"fused": True}).train([1])
        run.params[0].data = torch.zeros(500, device=DEVICE)
        self.assert_fails("Runtime", "no longer has its parameter's shape", run.train, [2])

    def test_a_failed_load_changes_nothing(self):
        run = Run(True, "Adam", {}).train([1])
        before, other = frozen(run.state()), Run(False, "Adam", {"lr": 0.5}).train([2, 4]).state()
        for words, spoil in [
            ("has 1 groups", lambda s: s["param_groups"].pop()),
            ("param_groups[1] has 0 parameters", lambda s: s["param_groups"][1]["params"].pop()),
            ("param_groups[1].betas is missing", lambda s: s["param_groups"][1].pop("betas")),
            ("param_groups[1].eps must be a number", lambda s: s["param_groups"][1].update(eps=[])),
            ("state[2].exp_avg is missing", lambda s: s["state"][2].pop("exp_avg")),
            ("state[2].sum is no part", lambda s: s["state"][2].update(sum=1)),
            ("shape [2, 3, 4], but", lambda s: s["state"][2].update(exp_avg=torch.ones(4))),
            ("state[2].step must be a number", lambda s: s["state"][2].update(step="1")),
            ("number of a parameter", lambda s: s["state"].update({9: {}})),
            ("state must be a dict", lambda s: s.update(state=[])),
        ]:
            with self.subTest(words):
                spoil(state := frozen(other))
                self.assert_fails(
                    "Value", words, call, "optimizer_load_state_dict", run.optimiser, state
                )
                self.assert_same(run.state(), before)

    def test_the_state_of_an_older_release_loads(self):
        source, run = Run(False, "AdamW", {}).train([1]), Run(True, "AdamW", {})
        state = frozen(source.state())
        for group in state["param_groups"]:
            del group["decoupled_weight_decay"], group["fused"]
        state["state"][0]["step"] = 1
        call("optimizer_load_state_dict", run.optimiser, state)
        self.assert_same(run.state(), source.state())

    def test_state_that_is_made_in_inference_mode_stays_usable(self):
        run = Run(True, "Adam", {})
        with shim.modes(inference=True):
            run.train([1])
        self.assert_same(run.train([2]).outcome(), Run(False, "Adam", {}).train([1, 2]).outcome())

    def test_steps_from_many_threads_are_all_taken(self):
        run, alone = Run(True, "Adam", {}).train([1]), Run(False, "Adam", {}).train([1] * 101)

        def work():
            for _ in range(25):
                call("optimizer_step", run.optimiser)
                call("optimizer_set_option", run.optimiser, "eps", 1e-8)

        threads = [threading.Thread(target=work) for _ in range(4)]
        for action in (threading.Thread.start, threading.Thread.join):
            for thread in threads:
                action(thread)
        self.assert_same(run.outcome(), alone.outcome())
