"""Every form of weight file, written by Python. The plan, the shim's tests and the fuzzers use them.

A form writes one file at a path, and returns the tensors that load_tensors must find there.
"""

from . import containers, numpy_files, pytorch
from .common import DEVICE, FORMS, bits, repack

__all__ = ["DEVICE", "FORMS", "bits", "containers", "numpy_files", "pytorch", "repack"]
