"""What the loaders make of a file beyond its tensors' bits, which tests/plans/weights.py compares."""

import argparse
import collections
import dataclasses
import enum
import os
import pickle
import resource
import signal
import sys
import tempfile
import unittest
from pathlib import Path

import numpy
import pytest
import safetensors.torch
import torch
from cases.forms import DEVICE, FORMS, bits
from support import ShimError, shim

Pair = collections.namedtuple("Pair", "left right")


@dataclasses.dataclass(slots=True)
class Slotted:
    weight: torch.Tensor


class Mode(enum.Enum):
    FAST = 1


class Table(dict):
    pass


class Rows(list):
    pass


class Trap:
    """Python would make a folder as it loaded this."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def is_mapped(path):
    return str(path) in Path("/proc/self/maps").read_text()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "file"

    def reload(self, value, function="load_checkpoint", **options):
        torch.save(value, self.path, **options)
        return shim.call(function, str(self.path))


class Values(Case):
    def test_plain_values_at_every_protocol(self):
        same = [None, True, False, 0, 255, 256, -1, 2**31, -(2**63), 2**63 - 1, 0.1, -1e308, 5e-324]
        same += [float("inf"), 1 - 2j, "", "a\nb\\u0041\0é名𝄞", (), ((1,), [2]), {1: 2, "1": 2.5}]
        same += [torch.device("cpu"), torch.device("cuda", 1), list(range(2500)), 2**63, 2**64 - 1]
        changed = [
            (2**64, str(2**64)),
            (-(7**200), str(-(7**200))),
            (10**32, str(10**32)),
            ({3}, [3]),
            (frozenset(), []),
            (collections.OrderedDict(b=1, a=2), {"b": 1, "a": 2}),
            (collections.Counter({30: 1}), {30: 1}),
            (collections.defaultdict(list, a=[]), {"a": []}),
            ({(1, "a"): 0, None: 1, float("nan"): 2}, {"(1, a)": 0, "None": 1, "nan": 2}),
            (torch.Size([2, 3]), (2, 3)),
            (torch.bfloat16, "torch.bfloat16"),
            (torch.nn.Linear, "torch.nn.modules.linear.Linear"),
            (numpy.float32(0.5), 0.5),
            (numpy.int16(-3), -3),
            (numpy.bool_(True), True),
            (numpy.uint64(2**64 - 1), 2**64 - 1),
            (numpy.str_("é名"), "é名"),
            (numpy.array([None, "a"]), [None, "a"]),
        ]
        for protocol in range(6):
            for given, wanted in [*zip(same, same, strict=True), *changed]:
                with self.subTest(protocol=protocol, value=repr(given)[:40]):
                    got = self.reload(given, pickle_protocol=protocol)
                    assert repr(got) == repr(wanted)

    def test_bytes_are_tensors_but_not_weights(self):
        value = [b"", bytes(range(256)), bytearray(b"\xff")]
        for protocol in range(6):
            got = self.reload(value, pickle_protocol=protocol)
            assert [bytes(tensor.tolist()) for tensor in got] == value
            assert shim.call("load_tensors", str(self.path)) == {}

    def test_python_2(self):
        text = b"(dp0\nS'a\\n'\np1\n(iold\nClass\n(dp2\nU\x01bL5L\nsbsS'raw'\nS'\\xff'\ns."
        got = shim.call("load_checkpoint_from_bytes", text)
        assert got.pop("raw").tolist() == [255]
        assert got == {"a\n": {"__class__": "old.Class", "b": 5}}

    def test_unknown_classes_keep_their_tensors(self):
        x = torch.ones(1)
        value = [argparse.Namespace(w=x), Slotted(x), Pair(1, x), Table(w=x), Rows([x]), Mode.FAST]
        names = ["0.w", "1.weight", "2.__args__.1", "3.w", "4.__items__.0"]
        for protocol in 2, 5:
            assert [*self.reload(value, "load_tensors", pickle_protocol=protocol)] == names
        mode = {"__class__": f"{__name__}.Mode", "__args__": (1,)}
        assert self.reload(Mode.FAST) == mode

    def test_nothing_is_called(self):
        got = self.reload({"trap": Trap(self.folder / "made"), "weight": torch.ones(1)})
        assert got["trap"]["__class__"] == "posix.mkdir"
        assert [*self.folder.iterdir()] == [self.path]

    def test_a_cycle_is_cut(self):
        parent = argparse.Namespace(weight=torch.ones(1))
        parent.child = argparse.Namespace(parent=parent)
        assert self.reload(parent)["child"]["parent"] is None

    def test_a_whole_optimiser(self):
        (weight := torch.ones(2, requires_grad=True)).sum().backward()
        (optimizer := torch.optim.SGD([weight], momentum=0.9)).step()
        assert "state.#0.momentum_buffer" in self.reload(optimizer, "load_tensors")

    def test_a_frozen_module_gives_its_constants(self):
        layer = torch.nn.Linear(2, 3, bias=False).eval()
        torch.jit.freeze(torch.jit.script(layer)).save(self.path)
        got = shim.call("load_tensors", str(self.path))
        assert {n: bits(t) for n, t in got.items()} == {"constants.0": bits(layer.weight)}


class Tensors(Case):
    def check_views(self, got, wanted):
        for name, tensor in wanted.items():
            form = [(t.stride(), t.storage_offset(), t.requires_grad) for t in (got[name], tensor)]
            self.assertEqual(*form, name)
        shared = "base", "tied", "transposed", "slice", "expanded", "scalar"
        assert len({got[name].untyped_storage().data_ptr() for name in shared}) == 1

    def test_views_and_sharing_survive_both_ways(self):
        for form in "zip_protocol_2", "legacy_protocol_2":
            wanted = FORMS[form](self.path)
            self.check_views(shim.call("load_checkpoint", str(self.path), DEVICE), wanted)
        shim.call("save_checkpoint", str(self.path), wanted)
        self.check_views(torch.load(self.path), wanted)
        assert torch.load(self.path)["base"].device.type == DEVICE.type

    def test_the_target_device(self):
        for form in "from_gpu", "legacy_protocol_2", "npz_compressed", "safetensors_file", "sparse":
            FORMS[form](self.path)
            for device in None, DEVICE, torch.device("meta"):
                with self.subTest(form=form, device=device):
                    got = shim.call("load_tensors", str(self.path), device).values()
                    assert {t.device.type for t in got} == {device.type if device else "cpu"}
                    assert not any(t.requires_grad for t in got)

    def test_meta_tensors(self):
        shim.call("save_checkpoint", str(self.path), torch.empty(2, 3, device="meta").t())
        for got in torch.load(self.path), shim.call("load_checkpoint", str(self.path)):
            assert (got.is_meta, got.shape, got.stride()) == (True, (3, 2), (1, 3))

    def test_one_storage_with_two_dtypes_is_saved(self):
        x = torch.ones(2)
        shim.call("save_checkpoint", str(self.path), value := [x, x.view(torch.int32)])
        assert [*map(bits, torch.load(self.path))] == [*map(bits, value)]

    def test_a_tensor_that_several_threads_read(self):
        self.addCleanup(torch.set_num_threads, torch.get_num_threads())
        shim.call("set_num_threads", 3)
        x = torch.arange(2_000_003, dtype=torch.int32)
        assert torch.equal(self.reload(x), x)

    def test_odd_bools_become_one(self):
        odd = torch.tensor([0, 2, 255], dtype=torch.uint8).view(torch.bool)
        assert self.reload(odd, "map_checkpoint").view(torch.uint8).tolist() == [0, 1, 1]


@unittest.skipUnless(sys.platform == "linux", "it reads /proc")
class Mapping(Case):
    def test_a_writable_file_may_be_truncated(self):
        got = self.reload(torch.arange(9000))
        assert not is_mapped(self.path)
        self.path.write_bytes(b"")
        assert torch.equal(got, torch.arange(9000))

    def test_a_file_is_mapped_while_its_tensors_live(self):
        for form in "zip_protocol_2", "safetensors_file", "npy_f4":
            FORMS[form](path := self.folder / form)
            got = shim.call("map_tensors", str(path))
            assert is_mapped(path), form
            del got
            assert not is_mapped(path), form

    def test_a_mapped_tensor_can_be_changed_and_saved_over_its_file(self):
        got = self.reload(torch.arange(9000), "map_checkpoint")
        got[0] = -1
        assert torch.load(self.path)[0] == 0
        shim.call("save_checkpoint", str(self.path), got[:2].clone())
        assert torch.load(self.path).tolist() == [-1, 1]
        assert torch.equal(got.resize_(20000)[1:9000], torch.arange(1, 9000))


@unittest.skipUnless(sys.platform == "linux", "it reads /proc")
class Memory(Case):
    def test_a_load_needs_its_size_once(self):
        def megabytes(field):
            return int(Path("/proc/self/status").read_text().split(field)[1].split()[0]) / 1024

        x, kept = torch.ones(12 * 2**20), []
        for name, write in {
            "zip": lambda file: torch.save(x, file),
            "legacy": lambda file: torch.save(x, file, _use_new_zipfile_serialization=False),
            "safetensors": lambda file: file.write(safetensors.torch.save({"x": x})),
            "npy": lambda file: numpy.save(file, x.numpy().astype(">f4")),
            "npz": lambda file: numpy.savez_compressed(file, x.numpy()),
        }.items():
            with self.path.open("wb") as file:
                write(file)
            try:
                Path("/proc/self/clear_refs").write_text("5")
            except OSError:
                self.skipTest("this system cannot reset a process's peak memory")
            before = megabytes("VmRSS:")
            kept.append(shim.call("load_tensors", str(self.path)))
            self.assertAlmostEqual(megabytes("VmHWM:") - before, 48, delta=12, msg=name)


class Saving(Case):
    def test_what_cannot_be_saved_is_located(self):
        value = {"state": [0, shim.call("new_generator", 1)]}
        with pytest.raises(ShimError, match="'state.1'.*save its state"):
            shim.call("save_checkpoint", str(self.path), value)
        assert [*self.folder.iterdir()] == []

    def test_a_failed_write_keeps_the_old_file(self):
        script = self.folder / "script"
        torch.jit.script(torch.nn.Linear(300, 300)).save(script)
        module = shim.call("load_script_module", str(script))
        self.path.write_bytes(pickle.dumps("old"))
        self.addCleanup(
            signal.signal, signal.SIGXFSZ, signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        )
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        for call in (
            ("save_checkpoint", str(self.path), torch.ones(90000)),
            ("script_module_save", module, str(self.path)),
        ):
            with pytest.raises(ShimError, match=f"{self.path}: File too large"):
                try:
                    resource.setrlimit(resource.RLIMIT_FSIZE, (10000, limits[1]))
                    shim.call(*call)
                finally:
                    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert shim.call("load_checkpoint", str(self.path)) == "old"
        assert {*self.folder.iterdir()} == {self.path, script}
