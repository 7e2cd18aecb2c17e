"""NumPy's files, and its arrays in a plain pickle."""

import contextlib
import pickle
import zipfile

import numpy
import torch

from .common import DEVICE, form

NUMPY = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()


def arrays():
    def array(code):
        values = numpy.arange(-5, 19).reshape(2, 3, 4) * (1 - 2j if code[0] == "c" else 1)
        return values.astype(code)

    return (
        {code: array(code) for code in NUMPY}
        | {f"big_{code}": array(code).astype(f">{code}") for code in NUMPY}
        | {
            "fortran": numpy.asfortranarray(array("f4")),
            "permuted": array("f4").transpose(1, 0, 2),
            "scalar": numpy.array(2.5),
            "empty": numpy.zeros((0, 2), "f4"),
            "long": numpy.arange(1100, dtype="f4"),
        }
    )


def as_tensors(named):
    return {n: torch.from_numpy(a.astype(a.dtype.newbyteorder("="))) for n, a in named.items()}


def npy(path, which, version=None):
    array = arrays()[which]
    with open(path, "wb") as file:
        numpy.lib.format.write_array(file, array, version)
    return as_tensors({"tensor": array})


for which in "f4", "big_i4", "big_c8", "fortran", "scalar", "empty":
    form(npy, f"npy_{which}", which=which)
for major in 2, 3:
    form(npy, f"npy_version_{major}", which="f2", version=(major, 0))


def npz(path, save):
    records = numpy.array([(1, 2.5), (-3, 4.0)], "i4,>f8")
    with open(path, "wb") as file:
        save(file, **arrays(), labels=["cat", "dog"], records=records)
    return as_tensors(arrays() | {"records.f0": records["f0"], "records.f1": records["f1"]})


form(npz, save=numpy.savez)
form(npz, "npz_compressed", save=numpy.savez_compressed)


@form
def zip64(path):
    """With its limits lowered, zipfile writes the fields that a file over 4 GB has."""
    with contextlib.ExitStack() as stack:
        for limit in "ZIP64_LIMIT", "ZIP_FILECOUNT_LIMIT":
            stack.callback(setattr, zipfile, limit, getattr(zipfile, limit))
            setattr(zipfile, limit, 1)
        return npz(path, numpy.savez)


@form
def npy_of_a_dict(path):
    with open(path, "wb") as file:
        numpy.save(file, arrays())
    return as_tensors(arrays())


@form
def npz_of_objects_and_notes(path):
    rows = [numpy.arange(3.0), numpy.arange(5.0)]
    with open(path, "wb") as file:
        numpy.savez(file, ragged=numpy.array(rows, object), params={"bias": rows[0]})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("README.txt", "not an array")
    return as_tensors({"ragged.0": rows[0], "ragged.1": rows[1], "params.bias": rows[0]})


@form
def pickle_of_one_array_as_text(path):
    path.write_bytes(pickle.dumps(arrays()["f8"], 0))
    return as_tensors({"tensor": arrays()["f8"]})


def plain_pickle(path, protocol):
    value = {"weight": torch.randn(2, 3, device=DEVICE)}
    path.write_bytes(pickle.dumps(arrays() | value, protocol))
    return as_tensors(arrays()) | value


for protocol in 0, 2, 4, 5:
    form(plain_pickle, f"pickle_protocol_{protocol}", protocol=protocol)
