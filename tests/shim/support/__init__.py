"""The shim's ABI, called from a Python process that also runs PyTorch.

ATB_SHIM names the shim's prefix, and ATB_IR a file with the output of `atenbind ir`.
"""

import os

from .abi import Handle, Shim, ShimError, shim

if "ATB_MOCK" in os.environ:
    from . import mock  # noqa: F401

__all__ = ["Handle", "Shim", "ShimError", "shim"]
