"""Images, transforms and the example classify, against Pillow and torchvision."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness.commands import run
from harness.files import read
from harness.libtorch import find_torchvision
from harness.places import ROOT, TESTS
from harness.workers import shared

pytestmark = pytest.mark.vision
TWIN = TESTS / "bindings/vision/classify.py"


@shared
def recorded():
    return find_torchvision().recorded("bindings/vision/record.py")


def test_images_and_transforms(libtorch, shim):
    libtorch.pytest(TESTS / "shim/on_request/test_vision.py", env={"ATB_VISION": recorded()})


@pytest.mark.languages("go")
def test_classify_learns_as_its_twin_does(package):
    for command in ([package.example("classify")], [find_torchvision().interpreter, TWIN]):
        progress = run(*command, recorded() / "photographs", 8)
        assert int(re.findall(r"120/120 images, .*?(\d+)% right", progress)[7]) > 90
        points = ElementTree.parse("loss.svg").getroot()[0].get("points").split()
        losses = [-float(point.split(",")[1]) for point in points]
        assert len(losses) == 64 and sum(losses[-8:]) < sum(losses[:8]) / 2
        Path("classifier.pt").unlink()


def test_classify_is_at_most_twice_as_long_as_its_twin():
    def measure(path):
        lines = [line.strip() for line in read(path).splitlines()]
        code = [line for line in lines if line and not line.startswith(("//", '"""'))]
        return len(code), sum(map(len, code))

    ours, twin = measure(ROOT / "examples/go/classify/main.go"), measure(TWIN)
    print("lines and characters:", ours, "against", twin)
    assert ours[0] <= 2 * twin[0] and ours[1] <= 2 * twin[1]
