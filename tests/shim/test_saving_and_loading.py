"""What is loaded stays as it was loaded, what is saved loads, and a limit refuses a file cheaply."""

import io
import multiprocessing
import os
import re
import resource
import time
import zipfile

import numpy
import pytest
import safetensors.torch
import torch
from comparing import difference
from support import ShimError, shim
from test_nn import do, make
from test_weight_faults import Case
from torch import nn

PATTERN = torch.arange(40_000, dtype=torch.float32) + 0.5


def write_script(path):
    module = nn.Module()
    module.register_buffer("w", PATTERN.clone())
    torch.jit.save(torch.jit.script(module), path)


def write_npz(path):
    with open(path, "wb") as file:
        numpy.savez(file, w=PATTERN.numpy())


def write_safetensors(path):
    safetensors.torch.save_file({"w": PATTERN}, path)


def write_torch(path):
    torch.save({"w": PATTERN}, path)


def in_a_child(function):
    """Returns the function's result, and by how many MB the child's peak memory grew."""

    def run(results):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        result = function()
        results.put((result, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) >> 10))

    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=run, args=(results,))
    child.start()
    outcome = results.get(timeout=120)
    child.join()
    return outcome


class Loading(Case):
    def test_loaded_weights_outlast_their_file(self):
        for write in write_torch, write_safetensors, write_npz:
            write(self.path)
            self.path.chmod(0o444)
            loaded = [shim.call(f, str(self.path)) for f in ("load_tensors", "load_checkpoint")]
            self.path.chmod(0o644)
            self.path.write_bytes(b"")
            assert difference(loaded, [{"w": PATTERN}] * 2) is None

    def test_one_flipped_bit_is_found(self):
        for write, functions in [
            (write_torch, ["load_tensors", "load_checkpoint"]),
            (write_npz, ["load_tensors"]),
            (write_script, ["load_tensors", "load_script_module"]),
        ]:
            write(self.path)
            content = bytearray(self.path.read_bytes())
            content[content.index(PATTERN[777:779].numpy().tobytes())] ^= 1
            for function in functions:
                self.refused("checksum", content, function=function)
                with pytest.raises(ShimError, match="checksum"):
                    shim.call(f"{function}_from_bytes", content)

    def test_a_file_that_was_saved_with_no_checksums_loads(self):
        self.addCleanup(torch.serialization.set_crc32_options, True)
        torch.serialization.set_crc32_options(False)
        write_torch(self.path)
        assert difference(shim.call("load_tensors", str(self.path)), {"w": PATTERN}) is None

    def test_a_whole_pickled_model_has_the_keys_of_its_state_dict(self):
        model = nn.ModuleDict({"gru": nn.GRU(2, 3, 2), "norm": nn.BatchNorm1d(3)})
        model.register_buffer("cache", torch.ones(2), persistent=False)
        model.plain = torch.zeros(1)
        torch.save(model, self.path)
        loaded = shim.call("load_tensors", str(self.path))
        assert difference(loaded, dict(model.state_dict())) is None

    def test_a_tied_weight_needs_only_one_of_its_names(self):
        table = torch.randn(4, 2)
        for stored in "0.weight", "1.weight":
            model = make("Sequential", [make("Embedding", 4, 2), make("Linear", 2, 4, bias=False)])
            with pytest.raises(ShimError, match="missing"):
                do(model, "load_state_dict", {stored: table})
            do(model, "tie", "1.weight", "0.weight")
            do(model, "load_state_dict", {stored: table})
            assert difference(do(model, "parameters"), [table]) is None


class Saving(Case):
    def round_trip(self, value):
        shim.call("save_checkpoint", str(self.path), value)
        return shim.call("load_checkpoint", str(self.path))

    def test_an_unsigned_seed(self):
        value = {"seed": 2**64 - 3}
        assert self.round_trip(value) == value
        assert torch.load(self.path) == value

    def test_at_every_depth_a_value_loads_or_is_not_saved(self):
        value, refused = torch.ones(1), 0
        for _ in range(70):
            value = [value]
            try:
                shim.call("save_checkpoint", str(self.path), value)
            except ShimError:
                refused += 1
            loaded = shim.call("load_checkpoint", str(self.path))
            assert (difference(loaded, value) is None) == (not refused)
        assert refused in range(1, 30)

    def test_a_killed_save_leaves_only_the_old_file(self):
        value = {"w": torch.ones(8 << 20)}
        self.round_trip(value)

        def save_for_ever():
            while True:
                shim.call("save_checkpoint", str(self.path), value)

        for pause in 0.02, 0.035, 0.05:
            child = multiprocessing.get_context("fork").Process(target=save_for_ever)
            child.start()
            time.sleep(pause)
            child.kill()
            child.join()
            assert difference(shim.call("load_checkpoint", str(self.path)), value) is None
        self.round_trip(value)
        assert os.listdir(self.folder) == [self.path.name]


class Limits(Case):
    def write_list(self, count):
        """As torch.save writes a list of small numbers, but in a moment."""
        pickled = b"\x80\x02]" + (b"(" + b"K\x07" * 1000 + b"e") * (count // 1000) + b"."
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("archive/data.pkl", pickled)
            archive.writestr("archive/version", "3\n")
        self.path.write_bytes(content.getvalue())

    def load(self):
        try:
            return shim.call("load_tensors", str(self.path))
        except ShimError as error:
            return str(error)

    def test_a_long_list_takes_memory_in_proportion(self):
        self.write_list(5_000_000)
        loaded, megabytes = in_a_child(self.load)
        assert "limit" not in loaded
        assert megabytes < 200

    def test_a_header_past_the_limit_is_named(self):
        self.path.write_bytes((10**8 + 8).to_bytes(8, "little") + b"{")
        os.truncate(self.path, 2 * 10**8)
        assert re.search(f"{self.path}.*limit is 100 MB", self.load())

    def test_a_file_past_the_limit_is_refused_in_little_more_than_its_size(self):
        self.write_list(40_000_000)
        message, megabytes = in_a_child(self.load)
        assert re.search(f"{self.path}.*limit", message)
        assert megabytes < 200
