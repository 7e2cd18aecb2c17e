"""One rank's data-parallel training, as ours and as Python's."""

import contextlib
import warnings

import torch
from torch import nn
from torch.utils.data import DistributedSampler

from support import shim
from support.jobs import Ours, join, join_as_python

ROWS, BATCH, EPOCHS = 45, 4, 2
LAYERS = [("Linear", 6, 33), ("BatchNorm1d", 33), ("Tanh",), ("Linear", 33, 17), ("Linear", 17, 1)]
SPARES = ("sometimes", "never")

warnings.filterwarnings("ignore", "`broadcast_buffers` is deprecated")


class PythonsModel(nn.Module):
    def __init__(self, spares):
        super().__init__()
        self.body = nn.Sequential(*(getattr(nn, name)(*sizes) for name, *sizes in LAYERS))
        for name in spares:
            self.add_module(name, nn.Linear(6, 1))

    def forward(self, x, is_special):
        return self.body(x) + self.sometimes(x) if is_special else self.body(x)


class PythonsRank:
    def __init__(self, address, rank, size, device, backend, spares, **options):
        join_as_python(address, rank, size, backend)
        self.model = PythonsModel(spares).to(device)
        self.parallel = nn.parallel.DistributedDataParallel(self.model, **options)
        self.sgd = torch.optim.SGD(self.model.parameters(), 0.05, 0.9, weight_decay=0.1)
        self.sampler = DistributedSampler(range(ROWS), seed=5)

    def rows(self, epoch):
        self.sampler.set_epoch(epoch)
        return torch.tensor(list(self.sampler))

    def backward(self, x, is_special, exchange):
        with contextlib.nullcontext() if exchange else self.parallel.no_sync():
            self.parallel(x, is_special).square().mean().backward()

    def step(self):
        self.sgd.step()
        self.sgd.zero_grad()

    def finish(self):
        torch.distributed.barrier()
        torch.distributed.destroy_process_group()
        return dict(self.model.state_dict())


class OurRank:
    def __init__(self, address, rank, size, device, backend, spares, **options):
        self.group = join(address, rank, size, backend=backend)
        self.model = shim.call("nn.new_module")
        layers = [shim.call(f"nn.{name}", *sizes) for name, *sizes in LAYERS]
        self.body = self.add("body", shim.call("nn.Sequential", layers))
        self.spares = [self.add(name, shim.call("nn.Linear", 6, 1)) for name in spares]
        shim.call("nn.module_to_device", self.model, device)
        made = shim.call("dist.new_data_parallel", self.group.handle, self.model, **options)
        self.parallel = Ours("data_parallel", made)
        params = shim.call("nn.module_parameters", self.model)
        self.sgd = shim.call("optim.SGD", params, 0.05, 0.9, weight_decay=0.1)

    def add(self, name, child):
        return shim.call("nn.module_add", self.model, name, child)

    def rows(self, epoch):
        return self.group.sample_indices(ROWS, epoch, seed=5)

    def loss(self, x, is_special=False):
        y = shim.call("nn.module_forward", self.body, x)
        y = y + shim.call("nn.module_forward", self.spares[0], x) if is_special else y
        return y.square().mean()

    def backward(self, x, is_special, exchange):
        self.parallel.backward(self.loss(x, is_special), exchange)

    def step(self):
        shim.call("optim.optimizer_step", self.sgd)
        shim.call("optim.optimizer_zero_grad", self.sgd)

    def finish(self):
        self.group.barrier()
        self.group.leave()
        return shim.call("nn.module_state_dict", self.model)


class AveragingRank(OurRank):
    def backward(self, x, is_special, exchange):
        self.loss(x, is_special).backward()
        if exchange:
            self.parallel.average_gradients()


def data_set():
    return torch.randn(ROWS, 6, generator=torch.Generator().manual_seed(9))


def train(kinds, address, rank, accumulate=1, device="cpu", backend="gloo", **options):
    """Returns the final state. Each rank has a seed of its own, so they start apart."""
    spares = SPARES if options.get("find_unused_parameters") else ()
    torch.manual_seed(rank)
    replica = kinds[rank](address, rank, len(kinds), device, backend, spares, **options)
    data, count = data_set().to(device), 0
    for epoch in range(EPOCHS):
        for rows in replica.rows(epoch).split(BATCH)[:-1]:
            count += 1
            is_special = bool(spares) and rank == len(kinds) - 1 and count % 3 == 1
            replica.backward(data[rows], is_special, count % accumulate == 0)
            if count % accumulate == 0:
                replica.step()
    return {name: tensor.cpu() for name, tensor in replica.finish().items()}


def parameters_in(state):
    return {name: tensor for name, tensor in state.items() if name.endswith(("weight", "bias"))}
