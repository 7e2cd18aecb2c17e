"""Other machines' archives, other containers, and shards."""

import collections
import io
import json
import os
import pickle
import struct
import tarfile
import zipfile

import numpy
import safetensors.torch
import torch

from .common import CLASSIC, bits, form, model, repack, sample, saved


@form
def from_gpu(path):
    """With no GPU at hand, the file differs only in the names of its devices."""
    value = saved(path)
    repack(path, lambda _, content: content.replace(b"X\x03\0\0\0cpu", b"X\x06\0\0\0cuda:7"))
    with zipfile.ZipFile(path) as archive:
        assert b"cuda:" in archive.read(archive.namelist()[0])
    return value


@form
def deflated(path):
    value = saved(path)
    repack(path, lambda _, content: content, zipfile.ZIP_DEFLATED)
    return value


@form
def big_endian(path):
    value = saved(path, lambda: {name: sample(name) for name in CLASSIC})
    tensors = list(value.values())

    def swap(name, content):
        if name.startswith("data/"):
            width = tensors[int(name[5:])].dtype.to_real().itemsize
            return numpy.frombuffer(content, f"u{width}").byteswap().tobytes()
        return b"big" if name == "byteorder" else content

    repack(path, swap)
    assert [*map(bits, torch.load(path).values())] == [*map(bits, tensors)]
    return value


@form
def tar(path):
    """The first releases' format, which PyTorch still reads and no longer writes."""

    def dump(*values):
        return b"".join(pickle.dumps(value, 2) for value in values)

    def view(key, storage, *numbers):
        header = struct.pack(f"<{len(numbers) + 1}q", len(numbers) // 2, *numbers)
        return dump((key, storage, torch.FloatTensor)) + header

    class Numbering(pickle.Pickler):
        def persistent_id(self, value):
            return str(int(value)) if isinstance(value, float) else None

    Numbering(top := io.BytesIO(), 2).dump(collections.OrderedDict(whole=20.0, part=21.0))
    members = {
        "sys_info": dump({"protocol_version": 1000, "little_endian": True}),
        "pickle": top.getvalue(),
        "tensors": dump(2) + view(20, 10, 2, 3, 3, 1, 0) + view(21, 11, 2, 2, 1),
        "storages": dump(1, (10, "cpu", torch.FloatStorage))
        + struct.pack("<q6f", 6, *range(6))
        + dump([(11, 10, 2, 4)]),
    }
    with tarfile.open(path, "w", format=tarfile.PAX_FORMAT) as archive:
        for name, content in members.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return torch.load(path, weights_only=False)


def torchscript(path):
    net = model()
    torch.jit.script(net).save(path)
    return net.state_dict()


def exported_program(path):
    net = torch.nn.Linear(3, 2)
    with open(path, "wb") as file:
        torch.export.save(torch.export.export(net, (torch.ones(3),)), file)
    return net.state_dict()


if hasattr(torch.jit, "script"):
    form(torchscript)
if torch.__version__ >= (2, 9):
    form(exported_program)


@form
def libtorch_pickle(path):
    """What torch::pickle_save writes in C++."""
    value = {name: sample(name) for name in CLASSIC}
    path.write_bytes(torch._C._pickle_save(value))
    return value


@form
def safetensors_file(path):
    value = {name: sample(name) for name in CLASSIC if "complex" not in name}
    safetensors.torch.save_file(value, path)
    return value


def sharded(path, save, pattern, index, as_folder):
    """As in the hub's cache, each name is a link to a file elsewhere."""
    folder, blobs = path if as_folder else path.parent, path.with_name(f"{path.name}.blobs")
    folder.mkdir(exist_ok=True)
    blobs.mkdir()
    value, places = model().state_dict(), {}
    for i in 0, 1:
        shard = {name: value[name] for name in list(value)[i::2]}
        save(shard, blobs / str(i))
        (folder / pattern.format(i + 1)).symlink_to(os.path.relpath(blobs / str(i), folder))
        places |= dict.fromkeys(shard, pattern.format(i + 1))
    (blobs / "index").write_text(json.dumps({"metadata": {}, "weight_map": places}, indent=2))
    (folder / index if as_folder else path).symlink_to(os.path.relpath(blobs / "index", folder))
    return value


for name, save, stem, ending in [
    ("safetensors", safetensors.torch.save_file, "model", "safetensors"),
    ("torch", torch.save, "pytorch_model", "bin"),
]:
    for as_folder in False, True:
        form(
            sharded,
            f"sharded_{name}_{'folder' if as_folder else 'index'}",
            save=save,
            pattern=f"{stem}-0000{{}}-of-00002.{ending}",
            index=f"{stem}.{ending}.index.json",
            as_folder=as_folder,
        )
