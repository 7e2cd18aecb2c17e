"""Images against Pillow, and transforms against torchvision. ATB_VISION has record.py's folder."""

import os
import shutil
import struct
import zlib
from pathlib import Path

import pytest
import torch
from support import ShimError, shim
from support.operators import assert_same
from test_loaders import epoch_of

FOLDER = Path(os.environ["ATB_VISION"])
RECORD = torch.load(FOLDER / "record.pt")


def call(name, *arguments, **keywords):
    given = [str(each) if isinstance(each, Path) else each for each in arguments]
    return shim.call(f"vision.{name}", *given, **keywords)


@pytest.mark.parametrize("name", RECORD["files"])
def test_files_read_as_pillow_shows_them(name):
    for mode, wanted in RECORD["files"][name].items():
        got = call("read_image", FOLDER / "files" / name, mode)
        torch.testing.assert_close(got, wanted, rtol=0, atol=name == "cmyk.jpg")


def test_sixteen_bits_are_kept_or_scaled():
    deep = call("read_image", FOLDER / "deep.png", "unchanged")
    assert deep.dtype == torch.uint16 and deep.long().equal(RECORD["deep"])
    assert call("read_image", FOLDER / "deep.png", "gray").long().equal(RECORD["deep"] >> 8)
    again = call("decode_image", bytes(call("encode_png", deep).numpy()), "unchanged")
    assert again.long().equal(RECORD["deep"])


def test_what_is_written_reads_back(tmp_path):
    for channels in range(1, 5):
        image = torch.randint(256, (channels, 300, 200), dtype=torch.uint8)
        call("write_image", tmp_path / "image.PNG", image)
        assert_same(call("read_image", tmp_path / "image.PNG", "unchanged"), image)
    call("write_image", tmp_path / "noise.jpg", image[:1], 100)
    torch.testing.assert_close(
        call("read_image", tmp_path / "noise.jpg", "gray"), image[:1], rtol=0, atol=2
    )
    assert_same(call("encode_jpeg", RECORD["files"]["plain.jpg"]["rgb"], 60), RECORD["jpeg"])
    for words, arguments in {
        "must end in": ("a.gif", image),
        "1 or 3": ("a.jpg", image),
        "ToDtype": ("a.png", image / 2),
    }.items():
        with pytest.raises(ShimError, match=words):
            call("write_image", tmp_path / arguments[0], arguments[1])


def test_a_bad_file_is_named_with_its_cause(tmp_path):
    jpeg, png = ((FOLDER / "files" / name).read_bytes() for name in ("plain.jpg", "alpha.png"))
    header = b"IHDR" + struct.pack(">II", 900000, 900000) + png[24:29]
    size = jpeg.index(b"\xff\xc0") + 5
    for words, content in {
        "Premature end of JPEG": jpeg[:-200],
        "Premature end of PNG": png[:-200],
        "IDAT": png[:200] + bytes(8) + png[208:],
        "900000 by 900000 pixels": png[:12]
        + header
        + struct.pack(">I", zlib.crc32(header))
        + png[33:],
        "65000 by 65000 pixels": jpeg[:size] + struct.pack(">HH", 65000, 65000) + jpeg[size + 4 :],
        "a GIF": (FOLDER / "animation.gif").read_bytes(),
        "web page": b"<!DOCTYPE html>",
        "empty": b"",
    }.items():
        (tmp_path / "bad.jpg").write_bytes(content)
        with pytest.raises(ShimError, match=f"bad.jpg: .*{words}"):
            call("read_image", tmp_path / "bad.jpg")


@pytest.mark.parametrize("row", RECORD["transforms"], ids=lambda row: row[0])
def test_transforms_have_torchvisions_values(row):
    name, arguments, keywords, image, wanted = row
    transform = call(name, *arguments, **keywords)
    torch.manual_seed(0)
    got = [shim.call("nn.module_forward", transform, image) for _ in wanted]
    # The hue is turned by another formula, which rounds in its own way.
    tolerance = 0 if "hue" not in keywords else 1 if image.dtype == torch.uint8 else 2e-6
    torch.testing.assert_close(got, wanted, rtol=0, atol=tolerance)


def test_a_folder_has_torchvisions_items_whatever_systems_add_to_it(tmp_path):
    root = Path(shutil.copytree(FOLDER / "classes", tmp_path / "é"))
    for junk in (
        ".ipynb_checkpoints/a.jpg",
        "__MACOSX/down/._0.jpg",
        "down/._0.jpg",
        "down/Thumbs.db",
    ):
        (root / junk).parent.mkdir(parents=True, exist_ok=True)
        (root / junk).write_text("junk")
    (root / "down/loop").symlink_to(root)
    folder, (classes, items) = call("ImageFolder", root), RECORD["folder"]
    assert shim.call("datasets.dataset_classes", folder) == classes
    got = [
        shim.call("datasets.dataset_item", folder, i)
        for i in range(shim.call("datasets.dataset_length", folder))
    ]
    assert_same(got, [[image, torch.tensor(label)] for image, label in items])
    with pytest.raises(ShimError, match="It needs one for each class"):
        call("ImageFolder", root / "down/more")
    with pytest.raises(ShimError, match="too small.*across/0.jpg"):
        epoch_of(
            shim.call("datasets.DataLoader", call("ImageFolder", root, call("RandomCrop", 99)))
        )


def test_augmentations_do_not_depend_on_the_threads():
    steps = [
        call("RandomResizedCrop", 200),
        call("RandomHorizontalFlip"),
        call("ToDtype", torch.float32, True),
    ]
    folder = call(
        "ImageFolder", FOLDER / "classes", call("Compose", [*steps, call("ColorJitter", 0.3, 0.3)])
    )
    runs = [
        epoch_of(shim.call("datasets.DataLoader", folder, 4, True, workers, seed=1))
        for workers in (0, 1, 5)
    ]
    assert runs[0][0][0].shape == (4, 3, 200, 200) and runs[0][0][0].is_contiguous()
    assert_same(runs[1:], runs[:1] * 2)
