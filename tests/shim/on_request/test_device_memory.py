"""Running out of a device's memory, and what the shim then asks of a host with a collector."""

import io
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import ShimError, shim

call = shim.call
GIGABYTE = 1 << 30


def bytes_on_cuda(count):
    return call("empty.memory_format", [count], dtype=torch.uint8, device="cuda")


class Memory(unittest.TestCase):
    def assert_out_of_memory(self, function, *arguments):
        with pytest.raises(ShimError) as caught:
            function(*arguments)
        assert caught.value.kind == "OutOfMemory", caught.value
        assert "frame #" not in str(caught.value)

    def test_a_full_device_is_an_error_that_passes(self):
        held, shim.flags_seen = [], 0
        self.assert_out_of_memory(
            lambda: [held.append(bytes_on_cuda(GIGABYTE)) for _ in range(999)]
        )
        assert shim.flags_seen & shim.flag.RETRY
        assert call("memory_stats", "cuda")[0] >= len(held) * GIGABYTE
        held.clear()
        assert bytes_on_cuda(2 * GIGABYTE).numel() == 2 * GIGABYTE
        call("empty_cache", "cuda")
        assert call("memory_stats", "cuda")[2] < GIGABYTE

    def test_a_product_on_a_new_thread_gets_the_cached_memory(self):
        """cuBLAS allocates for itself as it makes that thread's handle."""
        x, held = torch.ones(8, 8, device="cuda"), []
        for size in (GIGABYTE, 16 << 20, 1 << 20):
            self.assert_out_of_memory(
                lambda n: [held.append(bytes_on_cuda(n)) for _ in range(9999)], size
            )
        held.clear()

        def multiply_twice():
            try:
                call("mm", x, x)
            except ShimError as error:
                print(f"# the first product failed: {error}")
                assert error.kind == "OutOfMemory"
            return call("mm", x, x)

        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(multiply_twice).result().eq(8).all()

    def test_inside_a_script(self):
        source = "def forward(self, x: Tensor):\n  return x.expand(1 << 40).contiguous()\n"
        module = torch.jit.script(torch.nn.Module())
        module.define(source)
        with tempfile.NamedTemporaryFile() as file:
            module.save(file.name)
            loaded = call("load_script_module", file.name, "cuda")
        self.assert_out_of_memory(call, "script_module_run", loaded, [torch.ones(1, device="cuda")])

    def test_garbage_on_the_device_brings_a_collection(self):
        shim.c.atb_collected()
        held, shim.flags_seen = [], 0
        while not shim.flags_seen & shim.flag.COLLECT:
            held.append(bytes_on_cuda(256 << 20))
        assert len(held) * (256 << 20) < torch.cuda.mem_get_info()[1] / 2

    def test_what_was_saved_from_the_device_loads_anywhere(self):
        tensor, file = torch.randn(3, 4, device="cuda").t(), io.BytesIO()
        torch.save({"x": tensor}, file)
        for device in ("cpu", "cuda"):
            loaded = call("load_tensors_from_bytes", file.getvalue(), device)["x"]
            assert (loaded.device.type, loaded.tolist()) == (device, tensor.tolist())
