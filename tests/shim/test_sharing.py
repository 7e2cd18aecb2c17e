"""Tensors over the host's memory, borrowed data, and DLPack with NumPy and PyTorch as the peers."""

import ctypes
import os
import struct
import weakref

import numpy
import pytest
import torch
from support import ShimError, shim

call = shim.call
api = ctypes.pythonapi
api.PyCapsule_New.restype = ctypes.py_object
api.PyCapsule_GetPointer.restype = ctypes.c_int64
FRESH, USED = b"dltensor", b"used_dltensor"


class Exported:
    """What a consumer in Python asks for."""

    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, **_):
        return api.PyCapsule_New(ctypes.c_int64(call("to_dlpack", self.tensor)), FRESH, None)

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()


def imported(array):
    capsule = ctypes.py_object(array.__dlpack__())
    tensor = call("from_dlpack", api.PyCapsule_GetPointer(capsule, FRESH))
    api.PyCapsule_SetName(capsule, USED)
    return tensor


def test_the_owner_lives_as_long_as_any_view():
    data = bytearray(struct.pack("4f", 1, 2, 3, 4))
    row = call("from_buffer", data, data, torch.float32, [2, 2])[1]
    row.mul_(2)
    call("live_handles")
    assert (struct.unpack("4f", data), len(shim.loans)) == ((1, 2, 6, 8), 1)
    del row
    call("live_handles")
    assert shim.loans == {}


def test_growing_leaves_the_buffer():
    data = bytearray(struct.pack("2f", 1, 2))
    tensor = call("from_buffer", data, data, torch.float32, [2]).resize_(100000)
    assert tensor[:2].tolist() == [1, 2]
    tensor.fill_(7)
    assert struct.unpack("2f", data) == (1, 2)


def test_faults_of_buffers():
    for words, data, dtype, shape in (
        ("do not fill", bytes(8), torch.float32, [3]),
        ("only 0 and 1", b"\2", torch.bool, [1]),
    ):
        with pytest.raises(ShimError, match=words):
            call("from_buffer", data, data, dtype, shape)
    assert shim.loans == {}


def test_the_data_outlives_a_resize_and_the_tensor():
    before = call("memory_stats", "cpu")[0]
    tensor = torch.arange(1 << 20, dtype=torch.int32)
    address, count, borrow = call("borrow_data", tensor[1:], torch.int32)
    data = (ctypes.c_int32 * count).from_address(address)
    data[0] = -5
    assert tensor[1] == -5
    tensor.resize_(1 << 22).zero_()
    del tensor
    assert (data[0], data[-1]) == (-5, count)
    assert round((call("memory_stats", "cpu")[0] - before) / (4 << 20)) == 1
    borrow.free()
    assert round((call("memory_stats", "cpu")[0] - before) / (4 << 20)) == 0


def test_faults_of_borrows():
    for words, tensor in (
        ("contiguous", torch.ones(2, 2, dtype=torch.complex64).t()),
        ("holds float32", torch.ones(2)),
        ("resolve_conj", torch.ones(2, dtype=torch.complex64).conj()),
        ("meta", torch.ones(2, device="meta")),
    ):
        with pytest.raises(ShimError, match=words):
            call("borrow_data", tensor, torch.complex64)


def test_numpy_reads_ours():
    tensor = torch.arange(12.0).reshape(3, 4)[1:, ::2]
    array = numpy.from_dlpack(Exported(tensor))
    tensor.mul_(2)
    del tensor
    assert array.tolist() == [[8, 12], [16, 20]]


def test_we_read_numpys_and_let_it_go():
    array = numpy.arange(12, dtype=numpy.int16).reshape(3, 4).copy()
    tensor, alive = imported(array.T[1:]), weakref.ref(array)
    array[0, 1] = 99
    del array
    assert (tensor[0].tolist(), tensor.dtype) == ([99, 5, 9], torch.int16)
    assert alive() is not None
    del tensor
    assert alive() is None


def test_both_ways_on_the_device():
    tensor = torch.arange(6.0, device=os.environ.get("ATB_DEVICE", "cpu"))
    for other in (imported(tensor), torch.from_dlpack(Exported(tensor))):
        assert (other.data_ptr(), other.device) == (tensor.data_ptr(), tensor.device)


def test_faults_of_dl_pack():
    with pytest.raises(ShimError, match="resolve_conj"):
        call("to_dlpack", torch.ones(1, dtype=torch.complex64).conj())
    with pytest.raises(ShimError, match="detach"):
        call("to_dlpack", torch.ones(1, requires_grad=True))
    with pytest.raises(ShimError, match="negative"):
        imported(numpy.arange(3)[::-1])
    with pytest.raises(ShimError, match="null"):
        call("from_dlpack", 0)
