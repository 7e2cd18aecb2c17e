"""The shim's ABI, called from a Python process that also runs PyTorch.

ATB_SHIM names the shim's prefix, and ATB_IR a file with the output of `atenbind ir`.
"""

from .abi import Handle, Shim, ShimError, shim

__all__ = ["Handle", "Shim", "ShimError", "shim"]
