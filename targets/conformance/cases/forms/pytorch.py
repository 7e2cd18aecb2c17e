"""What torch.save can hold."""

import argparse

import numpy
import torch

from .common import DEVICE, NEWER, form, model, sample, saved

for protocol in range(6):
    for container in "zip", "legacy":
        form(
            saved,
            f"{container}_protocol_{protocol}",
            pickle_protocol=protocol,
            _use_new_zipfile_serialization=container == "zip",
        )
form(saved, "newer_dtypes", make=lambda: {n: sample(n) for n in NEWER if hasattr(torch, n)})


form(saved, "state_dict", make=lambda: model().state_dict())


def whole_module(path, **options):
    return saved(path, model, **options).state_dict()


form(whole_module)
form(whole_module, "whole_module_legacy", _use_new_zipfile_serialization=False)
form(whole_module, "whole_module_protocol_1", pickle_protocol=1)


class Tagged(torch.Tensor):
    pass


@form
def subclasses(path):
    noted, parameter = torch.randn(2), torch.nn.Parameter(torch.randn(2))
    noted.note = parameter.note = "an attribute"
    plain = {"noted": noted, "parameter": parameter, "subclass": torch.randn(2)}
    torch.save(plain | {"subclass": plain["subclass"].as_subclass(Tagged)}, path)
    return plain


@form
def lazy_views(path):
    y, z = (torch.randn(3, dtype=torch.complex64, device=DEVICE) for _ in range(2))
    return saved(path, lambda: {"conjugate": y.conj(), "negated": z.conj().imag})


@form
def lone_tensor(path):
    return {"tensor": saved(path, lambda: sample("float32"))}


@form
def training_checkpoint(path):
    net = model()
    optimizer = torch.optim.SGD(net[0].parameters(), lr=0.1, momentum=0.9)
    net(torch.randn(2, 3, device=DEVICE)).square().sum().backward()
    optimizer.step()
    mean, generator = torch.randn(3), numpy.random.RandomState(1).get_state()
    value = {
        "model": net.state_dict(),
        "optimizer": optimizer.state_dict(),
        "arguments": argparse.Namespace(rate=0.1, mean=mean, digest=b"\xff\x00"),
        "generator": generator,
        "best": numpy.float32(0.5),
    }
    torch.save(value, path)
    states = value["optimizer"]["state"].items()
    return (
        {f"model.{name}": tensor for name, tensor in value["model"].items()}
        | {f"optimizer.state.{i}.momentum_buffer": s["momentum_buffer"] for i, s in states}
        | {"arguments.mean": mean, "generator.1": torch.from_numpy(generator[1])}
    )


@form
def sparse(path):
    dense = torch.tensor([[0.0, 1, 0, 0], [2, 0, 0, 3]], device=DEVICE)
    repeated = torch.tensor([[1, 1, 0]], device=DEVICE)
    value = {
        "coo": dense.to_sparse(),
        "uncoalesced": torch.sparse_coo_tensor(repeated, dense[1, 1:], (3,)),
        "csr": dense.to_sparse_csr(),
        "csc": dense.to_sparse_csc(),
        "bsr": dense.to_sparse_bsr((1, 2)),
        "bsc": dense.to_sparse_bsc((1, 2)),
    }
    return saved(path, lambda: value)


@form
def quantized(path):
    x, scales, zeros = torch.randn(2, 3), torch.tensor([0.1, 0.2]), torch.tensor([1, 2])
    dtypes = torch.qint8, torch.quint8, torch.qint32
    value = {str(dtype): torch.quantize_per_tensor(x, 0.1, 3, dtype) for dtype in dtypes}
    value["per_channel"] = torch.quantize_per_channel(x, scales, zeros, 0, torch.qint8)
    return saved(path, lambda: value)
