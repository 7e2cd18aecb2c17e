"""The register of forms, and what several of them write."""

import os
import warnings
import zipfile

import torch

DEVICE = torch.device(os.environ.get("ATB_DEVICE", "cpu"))
CLASSIC = (
    "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
).split()
NEWER = (
    "uint16 uint32 uint64 complex32 float8_e5m2 float8_e4m3fn float8_e5m2fnuz float8_e4m3fnuz "
    "float8_e8m0fnu float4_e2m1fn_x2"
).split()

FORMS = {}


def form(function, name=None, **options):
    def write(path):
        torch.manual_seed(0)
        with warnings.catch_warnings(action="ignore"):
            return function(path, **options)

    FORMS[name or function.__name__] = write
    return function


def sample(name):
    """Every byte differs from its neighbours, and none makes a NaN."""
    dtype = getattr(torch, name)
    if dtype == torch.bool:
        return torch.tensor([[True, False, True], [False, False, True]], device=DEVICE)
    data = torch.arange(1, 6 * dtype.itemsize + 1, dtype=torch.uint8, device=DEVICE)
    return data.view(dtype).view(2, 3)


def weights():
    base = torch.randn(4, 6, device=DEVICE)
    return {name: sample(name) for name in CLASSIC} | {
        "base": base,
        "tied": base,
        "transposed": base.t(),
        "slice": base[1:3, ::2],
        "expanded": base[0].expand(3, 6),
        "scalar": base[2, 3],
        "empty": torch.empty(0, 3, device=DEVICE),
        "parameter": torch.nn.Parameter(torch.randn(3, device=DEVICE)),
        "ünï/cödé 名": torch.ones(1, device=DEVICE),
    }


def saved(path, make=weights, **options):
    value = make()
    torch.save(value, path, **options)
    return value


def model():
    layers = torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4), torch.nn.Sequential(torch.nn.PReLU())
    return torch.nn.Sequential(*layers).to(DEVICE)


def repack(path, change, method=zipfile.ZIP_STORED):
    """Rewrites an archive. `change` gets each member's name after the first slash, and its bytes."""
    with zipfile.ZipFile(path) as old:
        members = [(name, old.read(name)) for name in old.namelist()]
    with zipfile.ZipFile(path, "w", method) as new:
        for name, content in members:
            if (content := change(name.partition("/")[2], content)) is not None:
                new.writestr(name, content)


def bits(tensor):
    """All that a tensor's value consists of, in a form that == compares."""
    tensor = tensor.detach().cpu()
    if tensor.is_quantized:
        parts = [tensor.int_repr(), tensor.dequantize()]
    elif tensor.layout != torch.strided:
        parts = [tensor.to_dense(), tensor._values() if tensor.is_sparse else tensor.values()]
    else:
        parts = [tensor.resolve_conj().resolve_neg()]
    data = [torch.empty(p.shape, dtype=p.dtype).copy_(p).flatten().view(torch.uint8) for p in parts]
    return tensor.dtype, tensor.layout, tuple(tensor.shape), [part.tolist() for part in data]
