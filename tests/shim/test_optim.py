"""The optimisers and the gradient scaler against Python's, on the device that ATB_DEVICE names."""

import inspect
import sys
from unittest import mock

import torch
from cases import optimisers as cases
from support import shim
from support.twins import (
    DEVICE,
    ONE_AT_A_TIME,
    STEPS,
    Case,
    Run,
    call,
    frozen,
    leaves,
    through_file,
)

VARIANTS = [(name, given) for name, some in cases.OPTIMISERS.items() for given in [{}, *some]]
BUSIEST = [(name, some[0]) for name, some in cases.OPTIMISERS.items()]


def takes(name, argument):
    return argument in inspect.signature(getattr(torch.optim, name)).parameters


def declared_default(default):
    if not default:
        return inspect.Parameter.empty
    if default["kind"] == "list":
        return tuple(map(declared_default, default["items"]))
    readers = dict(none=lambda _: None, bool="true".__eq__, int=int, float=float, string=str)
    return readers[default["kind"]](default["text"])


class Signatures(Case):
    def test_classes_have_pythons_arguments_and_defaults(self):
        if not torch.__version__.startswith(shim.ir["libtorch_version"]):
            self.skipTest("the declarations follow another release of PyTorch")
        spaces = {"optim": torch.optim, "lr_scheduler": torch.optim.lr_scheduler}
        counts = dict.fromkeys(spaces, 0)
        for declared in shim.ir["classes"]:
            space, name = declared["name"].split(".")
            if space not in spaces:
                continue
            counts[space] += 1
            theirs = inspect.signature(getattr(spaces[space], name)).parameters.values()
            with self.subTest(name):
                assert [
                    (p["name"], declared_default(p["default"])) for p in declared["parameters"]
                ] == [(p.name, p.default) for p in theirs]
        assert counts == {"optim": 15, "lr_scheduler": 15}


class Bits(Case):
    def compare(self, name, arguments, steps=STEPS, **how):
        with self.subTest(name, **arguments, **how):
            ours, theirs = (Run(side, name, arguments, **how) for side in (True, False))
            self.assert_same(ours.state(), theirs.state())
            self.assert_same(
                ours.train(range(steps)).outcome(), theirs.train(range(steps)).outcome()
            )

    def test_every_optimiser(self):
        for name, arguments in VARIANTS:
            self.compare(name, arguments)

    def test_the_implementation_that_is_not_the_default(self):
        for name, arguments in VARIANTS:
            if takes(name, "foreach") and name not in ONE_AT_A_TIME:
                self.compare(name, arguments | {"foreach": DEVICE.type == "cpu"}, 20)

    def test_fused_adam(self):
        for name, arguments in VARIANTS:
            if name in ("Adam", "AdamW"):
                self.compare(name, arguments | {"fused": True}, 20)

    def test_other_dtypes(self):
        # Before 2.16, Python's Muon works in the very tensor that holds a momentum of bfloat16.
        muon = sys.modules["torch.optim._muon"]
        in_place = muon._zeropower_via_newtonschulz
        self.enterContext(
            mock.patch.object(muon, in_place.__name__, lambda x, *rest: in_place(x.clone(), *rest))
        )
        for name, arguments in BUSIEST:
            self.compare(name, arguments, 12, dtype=torch.float64)
            # The mock's _foreach kernels are the CPU's, which round their factors to bfloat16.
            if name != "SparseAdam" and DEVICE.type != "mock":
                self.compare(name, arguments, 12, dtype=torch.bfloat16)
            if name not in ("SparseAdam", "Adafactor", "Muon"):
                self.compare(name, arguments, 12, dtype=torch.complex64)

    def test_sparse_gradients(self):
        # On CUDA, Python itself adds a momentum's repeated rows with atomics, in any order.
        self.compare("SGD", {"momentum": 0.9} if DEVICE.type == "cpu" else {}, 12, sparse=True)
        self.compare("Adagrad", {"lr_decay": 0.1, "maximize": True}, 12, sparse=True)

    def test_sparse_momentum_on_a_device(self):
        ours, theirs = (Run(side, "SGD", {"momentum": 0.9}, sparse=True) for side in (True, False))
        torch.testing.assert_close(ours.train(range(12)).params, theirs.train(range(12)).params)

    def test_a_run_moves_to_python_and_back(self):
        for name, arguments in BUSIEST:
            with self.subTest(name):
                first = Run(True, name, arguments).train(range(7))
                second = Run(False, name, {}).take_over(first).train(range(7, 14))
                third = Run(True, name, {}).take_over(second).train(range(14, 21))
                whole = Run(False, name, arguments).train(range(21))
                self.assert_same(third.outcome(), whole.outcome())

    def test_loading_copies(self):
        source = Run(False, "Adam", {}).train(range(2))
        before = frozen(source.state())
        Run(True, "Adam", {}).take_over(source).train(range(2))
        self.assert_same(source.state(), before)


class Closures(Case):
    def descend(self, is_ours, arguments, steps, dtype, resumed=None):
        params = leaves((3,), (2, 2), dtype=dtype)
        optimiser = (OurLBFGS if is_ours else torch.optim.LBFGS)(params, **arguments)
        if resumed:
            for param, value in zip(params, resumed["params"], strict=True):
                param.data.copy_(value)
            optimiser.load_state_dict(through_file(resumed["state"]))
        losses = []
        for step in steps:

            def closure(shift=step % 5 / 10):
                optimiser.zero_grad()
                x = torch.cat([param.flatten() for param in params])
                loss = (3 * (x[1:] - x[:-1].sin()) ** 2 + (1 + shift - x[:-1]) ** 2).sum()
                loss = -loss if arguments.get("maximize") else loss
                loss.backward()
                return loss.detach()

            losses.append(optimiser.step(closure))
        state = frozen(optimiser.state_dict())
        state["state"][0].pop("al", None)  # Python's scratch space
        if not takes("LBFGS", "maximize"):
            state["param_groups"][0].pop("maximize", None)
        return {"params": params, "state": state, "last": losses[-1]}

    def test_lbfgs(self):
        for arguments in cases.LBFGS:
            if "maximize" in arguments and not takes("LBFGS", "maximize"):
                continue
            for dtype, steps in ((torch.float32, STEPS if arguments else 6), (torch.float64, 6)):
                with self.subTest(dtype=dtype, **arguments):
                    ours, theirs = (
                        self.descend(side, arguments, range(steps), dtype) for side in (True, False)
                    )
                    assert theirs["last"].isfinite()
                    self.assert_same(ours, theirs)

    def test_lbfgs_moves_to_python_and_back(self):
        arguments, state = cases.LBFGS[2], None
        for index, is_ours in enumerate((True, False, True)):
            steps = range(2 * index, 2 * index + 2)
            state = self.descend(is_ours, arguments, steps, torch.float32, state)
        self.assert_same(state, self.descend(False, arguments, range(6), torch.float32))

    def test_a_closure_has_gradients_on_and_gives_the_loss(self):
        (param,) = leaves((2,))
        optimiser, before = call("SGD", [param], lr=1.0), param.detach().clone()

        def closure():
            assert shim.call("is_grad_enabled")
            param.sum().backward()
            return torch.tensor(7.0)

        with shim.modes(grad=False):
            assert call("optimizer_step_with_closure", optimiser, closure) == 7
        self.assert_same(param, before - 1)

    def test_a_closures_error_comes_back_and_the_probe_is_undone(self):
        (param,) = leaves((2,))
        before, calls = param.detach().clone(), []
        optimiser = call("LBFGS", [param], line_search_fn="strong_wolfe")

        def closure():
            calls.append(1 / (1 - len(calls)))
            (loss := param.square().sum()).backward()
            return loss

        self.assertRaises(
            ZeroDivisionError, call, "optimizer_step_with_closure", optimiser, closure
        )
        self.assert_same(param, before)
        assert call("optimizer_state_dict", optimiser)["state"] == {}


class OurLBFGS:
    """Ours, with the methods of Python's."""

    def __init__(self, params, **arguments):
        self.handle = call("LBFGS", params, **arguments)

    def __getattr__(self, method):
        method = "step_with_closure" if method == "step" else method
        return lambda *arguments: call(f"optimizer_{method}", self.handle, *arguments)


class Scaler(Case):
    def test_pythons_values_with_overflows_clipping_and_a_reload(self):
        settings = dict(init_scale=1000.0, growth_factor=1.7, backoff_factor=0.3, growth_interval=3)
        (ours,), (theirs,) = leaves((5,)), leaves((5,))
        optimiser, reference = call("Adam", [ours]), torch.optim.Adam([theirs])
        scaler = call("new_grad_scaler", DEVICE.type, **settings)
        twin = torch.amp.GradScaler(DEVICE.type, **settings)
        for step in range(STEPS):
            factor = 1e38 if step % 11 == 5 else 0.1 * step
            call("optimizer_zero_grad", optimiser, set_to_none=step % 2 == 0)
            reference.zero_grad()
            call("grad_scaler_scale", scaler, (ours.square() * factor).sum()).backward()
            twin.scale((theirs.square() * factor).sum()).backward()
            if step % 4 == 0:
                call("grad_scaler_unscale", scaler, optimiser)
                twin.unscale_(reference)
                torch.nn.utils.clip_grad_value_([ours, theirs], 0.5)
            assert call("grad_scaler_step", scaler, optimiser) == (factor < 1e38)
            twin.step(reference)
            call("grad_scaler_update", scaler, 77.7 if step == 70 else None)
            twin.update(77.7 if step == 70 else None)
            assert call("grad_scaler_state_dict", scaler) == twin.state_dict()
            if step == 50:
                scaler = call("new_grad_scaler", DEVICE.type)
                call("grad_scaler_load_state_dict", scaler, twin.state_dict())
        self.assert_same(ours, theirs)

    def test_a_disabled_one_only_steps(self):
        (param,) = leaves((2,))
        before, scaler = param.detach().clone(), call("new_grad_scaler", "cpu", enabled=False)
        call("grad_scaler_scale", scaler, param.sum()).backward()
        assert call("grad_scaler_step", scaler, call("SGD", [param], lr=1.0))
        call("grad_scaler_update", scaler)
        self.assert_same(param, before - 1)
        assert call("grad_scaler_state_dict", scaler) == {}
        usual = call("new_grad_scaler")
        call("grad_scaler_load_state_dict", usual, {})
        assert call("grad_scaler_is_enabled", usual)
        assert call("grad_scaler_state_dict", usual)["scale"] == 65536

    def test_calls_out_of_order(self):
        (param,) = leaves((2,))
        scaler, optimiser = call("new_grad_scaler", DEVICE.type), call("SGD", [param])
        self.assert_fails(
            "Runtime", "no loss has been", call, "grad_scaler_step", scaler, optimiser
        )
        loss = call("grad_scaler_scale", scaler, param.sum())
        self.assert_fails("Runtime", "no gradients", call, "grad_scaler_step", scaler, optimiser)
        self.assert_fails("Runtime", "no optimiser has", call, "grad_scaler_update", scaler)
        loss.backward()
        call("grad_scaler_step", scaler, optimiser)
        self.assert_fails("Runtime", "stepped already", call, "grad_scaler_step", scaler, optimiser)
        self.assert_fails(
            "Runtime", "unscaled already", call, "grad_scaler_unscale", scaler, optimiser
        )
        self.assert_fails("Value", "scale", call, "grad_scaler_load_state_dict", scaler, {"a": 1})
        self.assert_fails("Value", "above 1", call, "new_grad_scaler", growth_factor=1.0)
