"""Writes image files as programs really save them, with what Pillow and torchvision make of them.

usage: python record.py FOLDER
"""

import sys
from pathlib import Path

import numpy
import torch
from PIL import Image, ImageOps
from torchvision import datasets, io
from torchvision.transforms import v2

MODES = {"rgb": "RGB", "rgb_alpha": "RGBA", "gray": "L", "gray_alpha": "LA"}
TRANSFORMS = [
    *(
        ("Resize", [[20]], {"interpolation": way})
        for way in ("nearest", "nearest-exact", "bilinear", "bicubic")
    ),
    ("Resize", [[70, 9]], {"antialias": False}),
    ("Resize", [[30]], {"max_size": 33}),
    ("CenterCrop", [[20]], {}),
    ("CenterCrop", [[50, 9]], {}),
    ("RandomCrop", [[30]], {"padding": [2, 3], "fill": 1}),
    ("RandomCrop", [[50, 20]], {"pad_if_needed": True, "padding_mode": "edge"}),
    ("RandomCrop", [[30]], {"padding": [1, 2, 3, 4], "padding_mode": "reflect"}),
    ("RandomResizedCrop", [[16]], {}),
    ("RandomResizedCrop", [[16]], {"scale": [0.99, 1.0], "ratio": [0.3, 0.4]}),
    ("RandomHorizontalFlip", [], {}),
    ("RandomVerticalFlip", [], {}),
    ("ColorJitter", [0.4, 0.4, 1.5], {}),
    ("ColorJitter", [], {"hue": 0.5}),
    *(("ToDtype", [dtype, True], {}) for dtype in (torch.float32, torch.uint8, torch.int16)),
    ("Normalize", [[0.1, 0.2, 0.3], [0.5, 0.6, 0.7]], {}),
]


def picture(height=37, width=51):
    coarse = torch.randint(256, (1, 3, 5, 6)).float()
    smooth = torch.nn.functional.interpolate(coarse, (height, width), mode="bilinear")
    return Image.fromarray(smooth[0].permute(1, 2, 0).byte().numpy())


def as_tensor(image):
    return torch.tensor(numpy.atleast_3d(image)).permute(2, 0, 1)


def write_files(folder):
    rgb = picture()
    clear = rgb.copy()
    clear.putalpha(picture().convert("L"))
    files = {
        "plain.jpg": (rgb, {}),
        "PROGRESSIVE.JPEG": (rgb, {"progressive": True}),
        "grey.jpg": (rgb.convert("L"), {}),
        "cmyk.jpg": (Image.merge("CMYK", clear.split()), {}),
        "really a png.jpg": (rgb, {"format": "PNG"}),
        "naïve.Png": (rgb, {}),
        "alpha.png": (clear, {}),
        "grey_alpha.png": (clear.convert("LA"), {}),
        "one_bit.png": (rgb.convert("1"), {}),
        "palette.png": (rgb.quantize(16), {"bits": 4}),
        "clear_palette.png": (rgb.quantize(64), {"transparency": 3}),
    }
    for turn in range(1, 9):
        exif = Image.Exif()
        exif[0x112], exif.endian = turn, "<>"[turn % 2]
        files[f"turned{turn}.{'png' if turn == 6 else 'jpg'}"] = rgb, {"exif": exif}
    for name, (image, options) in files.items():
        image.save(folder / name, **options)
    upright = {name: ImageOps.exif_transpose(Image.open(folder / name)) for name in files}
    upright["cmyk.jpg"] = upright["cmyk.jpg"].convert("RGB")
    return {
        name: {ours: as_tensor(image.convert("RGBA").convert(mode)) for ours, mode in MODES.items()}
        for name, image in upright.items()
    }


def write_classes(root, each=5, size=(37, 51)):
    """Each class has stripes in a direction of its own, on a picture of any colours."""
    for label, name in enumerate(["across", "down", "plain"]):
        for index in range(each):
            pixels = numpy.array(picture(size[0] + index % 7, size[1]))
            if label < 2:
                pixels.swapaxes(0, label)[numpy.arange(pixels.shape[label]) % 12 < 5] //= 4
            path = (
                root
                / name
                / ("more" if index % 2 else "")
                / f"{index}.{['jpg', 'PNG', 'JPEG'][index % 3]}"
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(path)


def transformed(image, name, arguments, keywords):
    way = (
        {"interpolation": v2.InterpolationMode(keywords["interpolation"])}
        if "interpolation" in keywords
        else {}
    )
    torch.manual_seed(0)
    transform = getattr(v2, name)(*arguments, **keywords | way)
    return [transform(image) for _ in range(8)]


def main(folder):
    torch.manual_seed(0)
    (folder / "files").mkdir(parents=True)
    record = {"files": write_files(folder / "files"), "deep": torch.randint(65536, (1, 9, 7))}
    Image.fromarray(record["deep"][0].numpy().astype("uint16")).save(folder / "deep.png")
    picture().save(folder / "animation.gif")
    write_classes(folder / "classes")
    write_classes(folder / "photographs", 40, (96, 128))
    found = datasets.ImageFolder(folder / "classes", v2.PILToTensor())
    record["folder"] = found.classes, [*map(list, found)]
    image = io.decode_image(str(folder / "files/plain.jpg"))
    record["jpeg"] = io.encode_jpeg(image, 60)
    record["transforms"] = [
        (*row, given, transformed(given, *row))
        for given in (image, image.contiguous() / 255, torch.stack([image, image.flip(0)]) / 255)
        for row in TRANSFORMS
        if row[0] != "Normalize" or given.is_floating_point()
    ]
    torch.save(record, folder / "record.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
