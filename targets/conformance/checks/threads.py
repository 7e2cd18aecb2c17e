"""Calls from many of the language's tasks at once, and the memory of the whole process."""

import time
from pathlib import Path

import torch
from binding import NotOffered

MEGABYTE = 1 << 20


def test_each_task_gets_its_own_errors_and_results(b):
    x = b.put(torch.tensor([10, 20]))
    failing = [b.start(50, "select.int", x, 0, 100 + task) for task in range(64)]
    adding = [b.start(50, "add.Scalar", x, task) for task in range(64)]
    for task in range(64):
        b.expect([f"index {100 + task} " in said for said in b.join(failing[task])[1]], [True])
        b.expect(b.join(adding[task]), [[torch.tensor([10, 20]) + task], []])


def test_a_free_races_with_uses(b):
    ones = b.ones([1000])
    for _ in range(50):
        x = b.clone(ones)
        tasks = [b.start(200, "assert_close", x, ones) for _ in range(4)]
        b.act("free", object=x)
        b.expect([said for task in tasks for said in b.join(task)[1] if "freed" not in said], [])


def test_the_thread_count_reaches_every_task(b):
    for count in (2, 1):
        b.set_num_threads(count)
        tasks = [b.start(1, "num_threads") for _ in range(8)]
        b.expect([b.join(task)[0] for task in tasks], [[count]] * 8)


def test_long_calls_stall_neither_small_ones_nor_the_collector(b):
    b.set_heavy_call_limit(1)
    endless = b.expand(b.ones([1]), [1 << 48])  # its sum takes hours, and no memory
    for _ in range(3):
        b.start(1, "sum", endless)
    time.sleep(0.2)
    b.settle()
    b.expect(b.neg(b.ones([1])), -torch.ones(1))


def megabytes(b, field):
    status = Path(f"/proc/{b.process.pid}/status")
    if not status.exists():
        raise NotOffered("/proc, by this system")
    return int(status.read_text().partition(f"{field}:")[2].split()[0]) // 1024


def test_many_tasks_garbage_stays_bounded(b):
    """The kept results, those of unreturned calls and the budget are 256 MB each."""
    b.set_heavy_call_limit(4)
    b.discard("ones", [1])
    before = megabytes(b, "VmRSS")
    for task in [b.start(30, "ones", [2 * MEGABYTE]) for _ in range(32)]:
        b.expect(b.join(task, keep=False)[1], [])
    growth = megabytes(b, "VmHWM") - before
    b.require(growth > 1000 and f"memory grew by {growth} MB")


def test_a_models_small_results_hold_little(b):
    if not hasattr(torch.jit, "script"):
        raise NotOffered("TorchScript, by this PyTorch")
    layers = torch.nn.Conv2d(3, 32, 3), torch.nn.ReLU(), torch.nn.AdaptiveMaxPool2d(1)
    torch.jit.script(torch.nn.Sequential(*layers).requires_grad_(False)).save(b.folder / "cnn.pt")
    model, image = b.load_script_module(str(b.folder / "cnn.pt")), b.ones([1, 3, 224, 224])
    b.script_module_run(model, [image])
    before = megabytes(b, "VmRSS")
    for _ in range(150):
        b.script_module_run(model, [image])
    growth = megabytes(b, "VmRSS") - before
    b.require(growth > 100 and f"memory grew by {growth} MB")
