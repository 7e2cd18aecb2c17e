"""Makes tests/shim/mock, whose library ATB_MOCK names, PyTorch's device "mock"."""

import os
import types

import ir
import torch

torch.ops.load_library(os.environ["ATB_MOCK"])
torch.utils.rename_privateuse1_backend("mock")
module = types.ModuleType("torch.mock")
vars(module).update(
    is_available=lambda: True,
    device_count=lambda: 2,
    current_device=torch.accelerator.current_device_index,
    device=lambda device: torch.accelerator.device_index(torch.device(device).index),
    _is_in_bad_fork=lambda: False,
    manual_seed_all=lambda seed: None,
    get_rng_state=lambda device: torch.get_rng_state(),
    set_rng_state=lambda state, device: torch.set_rng_state(state),
    get_amp_supported_dtype=lambda: [torch.float16, torch.bfloat16],
)
torch._register_device_module("mock", module)
ir.ENUMS["DeviceType"]["mock"] = ir.ENUMS["DeviceType"].pop("private_use1")
