"""Weights, exported models and process groups on ATB_DEVICE, which is cuda or the mock."""

import os

import pytest
import safetensors.torch
import torch
from support import shim
from support.collectives import check_collectives
from support.exported import Function, close, export, load, loaded, same
from support.jobs import join, run_ranks
from support.replicas import OurRank, parameters_in, train
from torch import nn

call = shim.call
DEVICE = torch.device(os.environ["ATB_DEVICE"])
DEVICE = torch.device(DEVICE.type, DEVICE.index or 0)
on_cuda = pytest.mark.skipif(DEVICE.type != "cuda", reason="this needs CUDA")


@pytest.fixture(autouse=True)
def own_folder_and_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)


# These come first, since a rank is a fork. test_dist_cuda.py has CUDA's.
@pytest.mark.skipif(DEVICE.type != "mock", reason="this needs the mock")
class TestGloo:
    def test_collectives(self, tmp_path):
        address = f"file://{tmp_path}/store"
        run_ranks(2, lambda rank: check_collectives(join(address, rank, 2), f"mock:{rank}"))

    def test_training_gives_what_it_does_on_the_cpu(self, tmp_path):
        def job(name, devices):
            address, options = f"file://{tmp_path}/{name}", {"find_unused_parameters": True}
            states = run_ranks(
                2, lambda r: train([OurRank] * 2, address, r, device=devices[r], **options)
            )
            return [*map(parameters_in, states)]  # the mock's batch norm keeps no statistics

        torch.testing.assert_close(job("ours", ["mock:0", "mock:1"]), job("plain", ["cpu"] * 2))


def network():
    layers = [nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.Flatten(), nn.Linear(16, 5)]
    shift = lambda self, x: self.body(x) + torch.arange(5, device=x.device) * self.scale  # noqa: E731
    return Function(shift, body=nn.Sequential(*layers), scale=torch.rand(5)).eval()


def moved(model):
    model.scale = model.scale.to(DEVICE)
    return model.to(DEVICE)


@pytest.mark.parametrize("name", ["weights.pt", "weights.safetensors"])
def test_weights_go_from_the_device_and_come_back(name):
    base = torch.randn(4, 6, device=DEVICE)
    tensors = {
        "base": base,
        "turned": base.t() * 2,
        "half": base[1:].bfloat16(),
        "none": base[:0] + 1,
    }
    call("save_checkpoint" if name.endswith(".pt") else "save_safetensors", name, tensors)
    theirs = torch.load(name, "cpu") if name.endswith(".pt") else safetensors.torch.load_file(name)
    torch.testing.assert_close(theirs, tensors, check_device=False, rtol=0, atol=0)
    torch.testing.assert_close(call("load_tensors", name, DEVICE), tensors, rtol=0, atol=0)


def test_a_script_module_loads_there():
    module, x = nn.Linear(3, 2), torch.randn(4, 3, device=DEVICE)
    torch.jit.script(module).save("script.pt")
    ours = call("load_script_module", "script.pt", DEVICE)
    close(call("script_module_run", ours, [x]), module.to(DEVICE)(x))


@pytest.mark.parametrize("how", ["loaded", "moved", "optimized"])
def test_pythons_program_runs_there(how):
    model, x = network(), torch.randn(2, 3, 4, 4)
    ours = loaded(torch.export.export(model, (x,)), device=None if how == "moved" else DEVICE)
    if how == "moved":
        ours.to_device(DEVICE)
    if how == "optimized":
        ours = ours.frozen()
    close(ours(x.to(DEVICE)), moved(model)(x.to(DEVICE)), 2e-3 if how == "optimized" else 0)


def test_a_program_from_the_device_runs_on_the_cpu():
    layer, x = call("nn.Linear", 3, 2, device=DEVICE), torch.randn(4, 3, device=DEVICE)

    def forward(x):
        ones = call("ones", [2], device=DEVICE)
        return call("add.Tensor", call("nn.module_forward", layer, x), ones)

    ours = export(forward, [x], [torch.randn(6, 3, device=DEVICE)])
    same(ours(x), [forward(x)])
    ours.save("ours.pt2")
    close(load("ours.pt2")(x.cpu()), forward(x).cpu())


@on_cuda
def test_a_compiled_model_runs_on_the_current_stream():
    model, x = moved(network()), torch.randn(2, 3, 4, 4, device=DEVICE)
    with torch.no_grad():
        program = torch.export.export(model, (x,))
        torch._inductor.aoti_compile_and_package(program, package_path="compiled.pt2")
    ours, side, made = load("compiled.pt2", device=DEVICE), call("new_stream", DEVICE), []
    close(ours(x), model(x), 2e-3)
    late = torch.zeros_like(x)
    call("synchronize", DEVICE)

    def run_late():
        torch.cuda._sleep(200_000_000)
        made.append(ours(late.copy_(x)))

    call("with_stream", side, run_late)
    call("stream_synchronize", side)
    close(made[0], model(x), 2e-3)
