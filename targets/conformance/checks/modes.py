"""Grad mode, inference mode and autocast hold inside their blocks, and nowhere else."""

import contextlib

import ir
import torch
from binding import OwnError

CPU = ir.ENUMS["DeviceType"]["cpu"]


def expect_modes(b, x, records=True, inference=False, dtype=torch.float32):
    y = b.mm(x, x)
    b.expect([b.requires_grad(y), b.is_inference(y), b.dtype(y)], [records, inference, dtype])


def test_grad_modes_nest_and_end_on_any_exit(b):
    x = b.put(torch.ones(2, 2, requires_grad=True))
    with b.block("no_grad"):
        with b.block("no_grad"):
            expect_modes(b, x, records=False)
        with contextlib.suppress(OwnError), b.block("enable_grad"):
            expect_modes(b, x)
            raise OwnError
        expect_modes(b, x, records=False)
    with contextlib.suppress(OwnError), b.block("inference_mode"):
        expect_modes(b, x, records=False, inference=True)
        raise OwnError
    expect_modes(b, x)


def test_autocast(b):
    x = b.put(torch.ones(2, 2, requires_grad=True))
    with b.block("autocast", device_type=CPU, dtype=torch.bfloat16):
        with b.block("no_autocast", device_type=CPU):
            expect_modes(b, x)
        expect_modes(b, x, dtype=torch.bfloat16)
    expect_modes(b, x)
    with b.fails("float16", "Value"), b.block("autocast", device_type=CPU, dtype=torch.int32):
        pass


def test_a_query_describes_the_tensor_itself(b):
    z = b.conj(b.call("slice.Tensor", torch.tensor([1j, 2j, 3j]), 0, 1))
    with b.block("inference_mode"):
        b.expect([b.is_conj(z), b.is_inference(z), b.is_neg(b.imag(z))], [True, False, True])
        b.expect(b.storage_offset(z), 1)
