import gc

import pytest
import torch

# PyTorch's modules and samples are millions of objects, which Python's collector would keep tracing.
gc.set_threshold(50_000, 20, 100)


@pytest.fixture(autouse=True)
def own_folder_and_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
