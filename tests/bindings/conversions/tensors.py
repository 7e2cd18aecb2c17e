"""The awkward tensors, as a TorchScript module that any language can ask for the n-th.

TorchScript can neither store nor reinterpret every dtype, so a caller takes three steps:
`make(aten::view.dtype(*seed(n)), n)`, for each n below `count()`.
"""

import random

import torch
from torch import Tensor

DTYPES = """bool uint8 int8 int16 int32 int64 uint16 uint32 uint64 float16 bfloat16 float32 float64
complex32 complex64 complex128 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz
float8_e8m0fnu float4_e2m1fn_x2 bits8 bits16""".split()
ELEMENTS = 24

KINDS = """plain empty empty-rows all-ones sign-bit largest one-of-many expanded transposed offset
strided channels-last conjugate conjugate-one negated negated-one zero zero-one needs-gradient sparse
sparse-one compressed nested quantized quantized-one meta meta-one""".split()


def awkward(x: Tensor, kind: str) -> Tensor:
    if kind.endswith("-one"):
        x, kind = x[5:6], kind[:-4]
    if kind == "empty":
        return x[:0]
    if kind == "empty-rows":
        return x.view(4, 6)[2:2]
    if kind == "all-ones":
        return x[0]
    if kind == "sign-bit":
        return x[1]
    if kind == "largest":
        return x[2]
    if kind == "one-of-many":
        return x.view(4, 6)[1:2, 3:4]
    if kind == "expanded":
        return x[3:6].expand(2, 3)
    if kind == "transposed":
        return x.view(4, 6).t()
    if kind == "offset":
        return x[7:]
    if kind == "strided":
        return x[1::5]
    if kind == "channels-last":
        return x.view(1, 2, 4, 3).permute(0, 3, 1, 2)
    if kind == "conjugate":
        return x.conj()
    if kind == "negated":
        return torch._neg_view(x)
    if kind == "zero":
        return torch._efficientzerotensor(x.shape, dtype=x.dtype)
    if kind == "needs-gradient":
        return x[4:5].clone().requires_grad_()
    if kind == "sparse":
        return x.to_sparse()
    if kind == "compressed":
        return x.view(4, 6).to_sparse_csr()
    if kind == "nested":
        return torch._nested_tensor_from_tensor_list([x[:2], x[2:5]])
    if kind == "quantized":
        return torch.quantize_per_tensor(x.sign().nan_to_num(), 0.25, 3, torch.qint8)
    if kind == "meta":
        return x.to("meta")
    return x.view(2, 3, 4)


def seed_bytes(name: str) -> Tensor:
    """Random elements, after three with edge patterns: all ones, the sign bit, and all but that."""
    size = getattr(torch, name).itemsize
    edges = [255] * size + [0] * (size - 1) + [128] + [255] * (size - 1) + [127]
    data = edges + list(random.Random(name).randbytes(size * (ELEMENTS - 3)))
    return torch.tensor([byte % 2 if name == "bool" else byte for byte in data], dtype=torch.uint8)


@torch.jit.script
def dtype_number(x: Tensor) -> int:
    return x.dtype


class Tensors(torch.nn.Module):
    def __init__(self, cases: list[tuple[str, str]]) -> None:
        super().__init__()
        self.seeds = [seed_bytes(name) for name, _ in cases]
        self.dtypes = [dtype_number(torch.empty(0, dtype=getattr(torch, n))) for n, _ in cases]
        self.kinds = [kind for _, kind in cases]

    @torch.jit.export
    def count(self) -> int:
        return len(self.kinds)

    @torch.jit.export
    def seed(self, n: int) -> tuple[Tensor, int]:
        return self.seeds[n].clone(), self.dtypes[n]

    @torch.jit.export
    def make(self, x: Tensor, n: int) -> Tensor:
        return awkward(x, self.kinds[n])
