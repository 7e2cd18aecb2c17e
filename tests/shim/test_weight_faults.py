"""Files that are damaged, hostile or of another kind: each gets an error that says so."""

import io
import json
import os
import pickle
import random
import struct
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy
import pytest
import torch
from cases.forms import FORMS, repack
from support import ShimError, shim

MUTANTS = int(os.environ.get("WEIGHT_MUTANTS", "60"))  # of each form


class Call:
    """Pickles as a call of one of PyTorch's functions, with any arguments."""

    def __init__(self, name, *arguments):
        self.call = getattr(torch._utils, name), arguments

    def __reduce__(self):
        return self.call


def view(offset, shape, strides):
    storage = torch.zeros(6)._typed_storage()
    return Call("_rebuild_tensor_v2", storage, offset, shape, strides, False, {})


def npy(header, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + data


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "file"

    def refused(self, words, content=None, path=None, function="load_tensors"):
        if content is not None:
            self.path.write_bytes(content)
        with self.subTest(words), pytest.raises(ShimError, match=f"{self.folder}.*{words}"):
            shim.call(function, str(path or self.path))

    def refused_value(self, words, value):
        torch.save(value, self.path)
        self.refused(words)


class Damage(Case):
    def test_views_outside_their_storage(self):
        for words, arguments in [
            ("does not fit its storage of 6", (0, (7,), (1,))),
            ("does not fit", (1, (2, 3), (3, 1))),
            ("does not fit", (6, (), ())),
            ("does not fit", (5, (2,), (-1,))),
            ("does not fit", (0, (5,), (2**62,))),
            ("does not fit", (0, (2, 3), (1,))),
            ("negative", (-1, (1,), (1,))),
            ("no tensor can have", (0, (-1,), (1,))),
            ("no tensor can have", (0, (2**40, 2**40), (0, 0))),
            ("65 dimensions", (0, (1,) * 65, (1,) * 65)),
            ("not an integer", (0.5, (1,), (1,))),
        ]:
            self.refused_value(f"at 'model.w': .*{words}", {"model": {"w": view(*arguments)}})

    def test_sparse_indices(self):
        def sparse(layout, *parts):
            return Call("_rebuild_sparse_tensor", layout, parts)

        def coo(indices, values, *more):
            return sparse(torch.sparse_coo, indices, values, (3,), *more)

        one, rows, many = torch.ones(1), torch.tensor([0, 1]), 2**40
        self.refused_value("inconsistent with indices", coo(torch.tensor([[3]]), one))
        self.refused_value("negative index", coo(torch.tensor([[-1]]), one))
        self.refused_value("is_coalesced", coo(torch.tensor([[1, 1]]), torch.ones(2), True))
        self.refused_value("far larger", coo(rows[:1].expand(1, many), one.expand(many)))
        self.refused_value("col_indices", sparse(torch.sparse_csr, rows, rows[1:] + 5, one, (1, 2)))

    def test_storages(self):
        for words, change in [
            ("has 16 bytes, and its 1000 elements need 4000", lambda content: content[:16]),
            ("lacks 'file/data/0'", lambda content: None),
        ]:
            torch.save(torch.ones(1000), self.path)
            repack(self.path, lambda name, data, f=change: f(data) if name == "data/0" else data)
            self.refused(words)

    def test_every_truncation(self):
        for form in "lone_tensor", "whole_module_legacy", "npy_f4", "safetensors_file":
            FORMS[form](self.path)
            whole = self.path.read_bytes()
            for size in range(len(whole) - 1, -1, -max(1, len(whole) // 400)):
                with self.assertRaises(ShimError, msg=f"{form} at {size}"):
                    shim.call("load_tensors_from_bytes", whole[:size])

    def test_archives(self):
        numpy.savez_compressed(buffer := io.BytesIO(), x=numpy.arange(100))
        whole = buffer.getvalue()

        def entry_with(offset, number):
            at = whole.rindex(b"PK\x01\x02") + offset
            return whole[:at] + struct.pack("<I", number) + whole[at + 4 :]

        self.refused("at 'x': .*checksum", entry_with(16, 1))
        self.refused("cannot hold 4000000000 bytes", entry_with(24, 4_000_000_000))
        self.refused("ends early", entry_with(20, 90))
        self.refused("not where", entry_with(42, 1))
        self.refused("encrypted", entry_with(8, 1))

    def test_arrays(self):
        def header(type, shape):
            return npy(f"{{'descr': {type}, 'fortran_order': False, 'shape': {shape}}}", bytes(8))

        self.refused("needs 4000000000000 bytes", header("'<f4'", (10**12,)))
        self.refused("no tensor can have", header("'<f4'", (2**62, 2**62)))
        self.refused("malformed", header("'<f4'", (-1,)))
        self.refused("pickle cannot be read", header("'|O'", (1,)))
        self.refused("its records need 4000 bytes", header("[('a', '<f4')]", (1000,)))
        self.refused("'<M8', for which", header("'<M8'", (1,)))
        self.refused("lacks its type", npy("{'shape': ()}"))

    def test_pickles(self):
        for words, content in [
            ("byte 2: there is no opcode 255", b"\x80\x02\xff"),
            ("protocol is 6", b"\x80\x06N."),
            ("a value is missing", b"\x80\x02."),
            ("a mark is missing", b"\x80\x02t."),
            ("has not given", b"\x80\x02h\x05."),
            ("truncated", b"\x80\x04\x8e" + b"\xff" * 8),
            ("data outside it", b"\x80\x02NQ."),
        ]:
            self.refused(words, content)

    def test_mutants_never_crash(self):
        chance, outcomes = random.Random(0), set()
        for form, write in FORMS.items():
            write(path := self.folder / form)
            for _ in range(0 if form.startswith("sharded") else MUTANTS):
                content = bytearray(path.read_bytes())
                for _ in range(chance.randint(1, 3)):
                    at = int(len(content) * chance.random() ** 2)
                    content[at] = chance.choice([0, 255, content[at] ^ 1, chance.choice(content)])
                try:
                    loaded = shim.call("load_tensors_from_bytes", content)
                except ShimError:
                    outcomes.add("refused")
                else:
                    outcomes.add("loaded")
                    for tensor in loaded.values():  # PyTorch checks a view as it makes one
                        if tensor.layout == torch.strided and not tensor.is_quantized:
                            tensor.as_strided(tensor.shape, tensor.stride())
        assert outcomes == {"refused", "loaded"}


class Limits(Case):
    def test_depth(self):
        def nested(depth):
            return b"\x80\x02" + b"N" + b"\x85" * depth + b"."

        assert shim.call("load_checkpoint_from_bytes", nested(64)) == pickle.loads(nested(64))
        self.refused("more than 64 deep", nested(65))
        self.refused("more than 64 deep", nested(200_000))
        chain = [()]
        for _ in range(100):  # each link is shallow when it is first met
            chain.append((chain[-1],))
        self.refused("more than 64 deep", pickle.dumps(chain))

    def test_shared_values_that_expand(self):
        doubled = [0]
        for _ in range(50):
            doubled = [doubled, doubled]
        self.refused("expand to more than", pickle.dumps(doubled))
        self.refused("expand to more than", pickle.dumps(["x" * 100_000] * 10_000))
        modest = [[0] * 100] * 100
        assert shim.call("load_checkpoint_from_bytes", pickle.dumps(modest)) == modest

    def test_names(self):
        x = torch.ones(1)
        self.refused_value("two tensors would have the name 'a.b'", {"a.b": x, "a": {"b": x}})
        self.refused_value("names have more than 256 MB", {"k" * 2**20: [x] * 300})

    def test_keys_that_collide(self):
        inverse = pow(11400714819323198485, -1, 2**64)  # of the multiplier in Fibonacci hashing
        keys = [(i * inverse + 2**63) % 2**64 - 2**63 for i in range(24)]
        self.refused("chosen to collide", pickle.dumps(dict.fromkeys(keys)))
        for step in 1, 1000, 2**32, 6765:
            spaced = dict.fromkeys(range(0, 3000 * step, step))
            assert shim.call("load_checkpoint_from_bytes", pickle.dumps(spaced)) == spaced

    def test_an_endless_integer(self):
        self.refused("the limit is 1024", pickle.dumps([2**9000]))


class Shards(Case):
    def index(self, shard):
        return json.dumps({"weight_map": {"w": shard}}).encode()

    def test_names_stay_inside_the_folder(self):
        (inner := self.folder / "model").mkdir()
        torch.save({"w": torch.ones(1)}, outside := self.folder / "outside")
        (inner / "link").symlink_to(self.folder)
        for shard in "../outside", str(outside), "a/../../outside", "link/outside":
            (inner / "a.index.json").write_bytes(self.index(shard))
            self.refused("outside the index's folder", path=inner)

    def test_wrong_indexes(self):
        torch.save({"other": torch.ones(1)}, self.folder / "shard")
        self.refused("shard lacks 'w', which", self.index("shard"))
        self.refused("absent: No such file", self.index("absent"))
        self.refused("is JSON", self.index("file"))
        self.refused("not the name of a file", self.index(3))
        self.refused("not valid JSON", self.index("shard")[:-1])
        self.refused("no 'weight_map'", b'{"n_layer": 6}')

    def test_folders(self):
        self.refused("no weights in it", path=self.folder)
        for name, words in [
            ("a.pt", "empty"),
            ("b.pt", "both a.pt and b.pt"),
            ("model-00001-of-00002.safetensors", "but no index"),
        ]:
            (self.folder / name).touch()
            self.refused(words, path=self.folder)


class OtherKinds(Case):
    def test_each_is_named(self):
        self.refused("No such file")
        self.refused("empty", b"")
        self.refused("Git LFS pointer", b"version https://git-lfs.github.com/spec/v1\n")
        self.refused("web page", b"<!DOCTYPE html>")
        self.refused("GGUF", b"GGUF\x03\0\0\0")
        self.refused("not a file of weights", b"some words")
        with zipfile.ZipFile(self.path, "w") as archive:
            archive.writestr("notes.txt", "")
        self.refused("unpack it first")
        with tarfile.open(self.path, "w") as archive:
            archive.addfile(tarfile.TarInfo("notes.txt"))
        self.refused("unpack it first")
        os.mkfifo(self.folder / "pipe")
        self.refused("not a regular file", path=self.folder / "pipe")

    def test_other_loaders_point_here(self):
        for form in "lone_tensor", "legacy_protocol_0", "npy_f4", "npz":
            FORMS[form](self.path)
            for function in "load_safetensors", "load_script_module":
                self.refused("load_tensors", function=function)
            for loader in "safetensors", "script_module", "exported_model":
                with pytest.raises(ShimError, match="the data is .*load_tensors"):
                    shim.call(f"load_{loader}_from_bytes", self.path.read_bytes())
