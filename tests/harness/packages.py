"""Python packages that only some tests need, from PyPI where that answers."""

import pytest

from .commands import attempt
from .files import emptied
from .libtorch import compile_imports
from .places import CACHE
from .workers import shared

HUB_CACHE = CACHE / "hub"
WANTED = {
    "transformers": ["transformers==5.27.1"],
    "onnx": ["onnxruntime==1.32.*", "onnxscript==0.7.*"],
}
USED = {"transformers": "transformers.models.bert.modeling_bert", "onnx": "onnxruntime, onnxscript"}


@shared
def beside(libtorch, name):
    """A folder for PYTHONPATH. The environment of libtorch stays as other tests expect it."""
    python = libtorch.python("--version").split()[1].rpartition(".")[0]
    folder = CACHE / f"{name}-{python}"
    stamp, specs = folder / ".atenbind-specs", " ".join(WANTED[name])
    if not stamp.exists() or stamp.read_text() != specs:
        pip = [libtorch.interpreter, "-m", "pip", "install", "--retries=1", "--no-compile"]
        if attempt(*pip, "--target", emptied(folder), *WANTED[name]).returncode:
            pytest.skip(f"pip could not install {specs}")
        compile_imports(libtorch.interpreter, USED[name], PYTHONPATH=folder)
        stamp.write_text(specs)
    return folder
