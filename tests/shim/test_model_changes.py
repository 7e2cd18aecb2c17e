"""A model that is tied, frozen, moved or reloaded, and the optimiser and scheduler beside it."""

import collections
import tempfile
from pathlib import Path

import pytest
import torch
from support import ShimError, shim
from support.twins import Case, call, our_scheduler, their_scheduler
from test_nn import do, make
from torch import nn, optim


def descend(step, weight):
    weight.grad = 2 * weight.detach()
    step()


class Members(Case):
    def test_a_frozen_table_stays_frozen_in_a_tie(self):
        table, head = make("Embedding", 4, 2), make("Linear", 2, 4, bias=False)
        model = make("Sequential", [table, head])
        do(table, "freeze")
        do(head, "set_parameter", "weight", do(table, "parameter", "weight"))
        assert [p.requires_grad for p in do(model, "parameters")] == [False]

    def test_a_computed_tensor_is_no_parameter(self):
        layer, source = make("Linear", 2, 2), torch.ones(2, 2, requires_grad=True)
        for method, name in ("set_parameter", "weight"), ("add_parameter", "other"):
            self.assert_fails("Type", "etach", do, layer, method, name, source * 2)

    def test_a_model_on_meta_takes_what_is_loaded(self):
        theirs = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)).eval()
        layers = [make("Linear", 2, 3, device="meta"), make("BatchNorm1d", 3, device="meta")]
        model, x = make("Sequential", layers), torch.randn(4, 2)
        do(model, "eval")
        self.assert_fails("Runtime", "meta", do, model, "forward", x)
        weight = do(model, "parameter", "0.weight")
        do(model, "load_state_dict", dict(theirs.state_dict()))
        self.assert_same([do(model, "forward", x), weight], [theirs(x), theirs[0].weight])
        assert weight.requires_grad

    def test_a_move_leaves_the_callers_tensor_and_other_models_alone(self):
        table, moved, other = torch.tensor([1.001]), make("new_module"), make("new_module")
        own = do(moved, "add_buffer", "table", table)
        do(other, "add_buffer", "table", table)
        do(moved, "to_dtype", torch.bfloat16)
        dtypes = [each.dtype for each in (own, table, do(other, "buffer", "table"))]
        assert dtypes == [torch.bfloat16, torch.float32, torch.float32]

    def test_a_copy_is_only_as_deep_as_it_is(self):
        model = make("Sequential", [make("Tanh")])
        for _ in range(600):
            do(model, "set_child", "0", make("Sequential", [make("Tanh")]))
            model = do(model, "deep_copy")
        assert len(do(model, "named_modules")) == 3

    def test_a_name_that_promises_a_whole_model_is_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            for name, writer in ("m.onnx", "torch.onnx.export"), ("m.pt2", "export_model"):
                with pytest.raises(ShimError, match=writer):
                    do(make("Linear", 1, 1), "save", f"{folder}/{name}")
            assert list(Path(folder).iterdir()) == []


class Optimisers(Case):
    def test_states_that_python_wrote_resume(self):
        for name, options, edits in [
            ("SGD", {"momentum": 0.9, "nesterov": 1}, {}),
            ("Adam", {"amsgrad": 1, "maximize": 0}, {}),
            ("Adam", {"fused": True}, {"capturable": True}),
        ]:
            theirs = torch.tensor([1.0, -3.0], requires_grad=True)
            optimiser = getattr(optim, name)([theirs], lr=0.1, **options)
            descend(optimiser.step, theirs)
            state = optimiser.state_dict()
            state["param_groups"][0].update(edits)
            ours = theirs.detach().clone().requires_grad_()
            resumed = call(name, [ours])
            call("optimizer_load_state_dict", resumed, state)
            descend(optimiser.step, theirs)
            descend(lambda resumed=resumed: call("optimizer_step", resumed), ours)
            self.assert_same(ours, theirs)

    def test_a_step_after_a_move_has_pythons_values(self):
        for name in "SGD", "Adagrad", "RMSprop", "Adadelta", "ASGD", "Rprop":
            theirs, ours = nn.ParameterList([torch.tensor([1.0, 2.0])]), make("new_module")
            weight = do(ours, "add_parameter", "weight", theirs[0].detach().clone())
            their_step, optimiser = getattr(optim, name)(theirs).step, call(name, [weight])
            for dtype in torch.float32, torch.float64:
                theirs.to(dtype)
                do(ours, "to_dtype", dtype)
                descend(their_step, theirs[0])
                descend(lambda optimiser=optimiser: call("optimizer_step", optimiser), weight)
            with self.subTest(name):
                self.assert_same(weight, theirs[0])

    def test_muon_keeps_its_momentum_with_bfloat16_parameters(self):
        weight = torch.ones(2, 3, dtype=torch.bfloat16, requires_grad=True)
        muon = call("Muon", [weight], momentum=0.5, nesterov=False)
        weight.grad = torch.full_like(weight, 8)
        call("optimizer_step", muon)
        momentum = call("optimizer_state_dict", muon)["state"][0]["momentum_buffer"]
        assert momentum.unique().tolist() == [4]

    def test_what_the_newest_pytorch_refuses(self):
        weight = [torch.ones(1, requires_grad=True)]
        self.assert_fails("Value", "dampening", call, "SGD", weight, dampening=2.0)
        self.assert_fails("Value", "alpha", call, "RMSprop", weight, alpha=2.0)


class Schedulers(Case):
    def test_python_resumes_a_sequence_with_our_milestones(self):
        def make_all(make_one, optimiser):
            parts = [("ConstantLR", {"total_iters": 2}), ("MultiStepLR", {"milestones": [1, 1, 3]})]
            return [make_one(name, optimiser, options) for name, options in parts]

        ours = call("SGD", [torch.ones(1, requires_grad=True)], lr=1.0)
        sequence = shim.call("lr_scheduler.SequentialLR", ours, make_all(our_scheduler, ours), [2])
        theirs = optim.SGD([torch.ones(1, requires_grad=True)], lr=1.0)
        resumed = optim.lr_scheduler.SequentialLR(theirs, make_all(their_scheduler, theirs), [2])
        with tempfile.NamedTemporaryFile() as file:
            shim.call("save_checkpoint", file.name, call("scheduler_state_dict", sequence))
            state = torch.load(file.name)
        assert isinstance(state["_schedulers"][1]["milestones"], collections.Counter)
        resumed.load_state_dict(state)
        theirs.step()
        for _ in range(6):
            resumed.step()
            call("scheduler_step", sequence)
            assert call("scheduler_last_lr", sequence) == resumed.get_last_lr()
