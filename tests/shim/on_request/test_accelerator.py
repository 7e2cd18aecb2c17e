"""What only an accelerator can get wrong. ATB_DEVICE is cuda, or the mock."""

import io
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import ShimError, shim

call = shim.call
DEVICE = torch.device(os.environ["ATB_DEVICE"])
KIND, MEGABYTE = DEVICE.type, 1 << 20
on_mock = pytest.mark.skipif(KIND != "mock", reason="this steers the mock")


def op(name, *arguments):
    return call("call_operator", name, list(arguments))[0]


def on_device(count, device=DEVICE):
    return call("empty.memory_format", [count], dtype=torch.uint8, device=device)


def delay_the_stream():
    """The mock's work is always late."""
    if KIND == "cuda":
        torch.cuda._sleep(500_000_000)


def in_new_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


@pytest.fixture
def last_device():
    last = torch.device(KIND, call("device_count", KIND) - 1)
    yield last
    call("set_device", f"{KIND}:0")


@pytest.fixture
def small_device():
    torch.ops.mock.set_capacity(128 * MEGABYTE)
    yield
    torch.ops.mock.set_capacity(4096 * MEGABYTE)
    shim.c.atb_collected()


def test_every_thread_follows_the_default_device(last_device):
    file = io.BytesIO()
    torch.save({"x": torch.ones(2)}, file)

    def devices():
        return {
            on_device(1, KIND).device,
            call("current_device", KIND),
            call("stream_device", call("current_stream", KIND)),
            call("load_tensors_from_bytes", file.getvalue(), KIND)["x"].device,
            call("nn.module_parameters", call("nn.Linear", 1, 1, device=KIND))[0].device,
        }

    with ThreadPoolExecutor(1) as earlier:
        assert earlier.submit(devices).result() == {torch.device(KIND, 0)}
        call("set_device", last_device)
        assert (
            devices() == earlier.submit(devices).result() == in_new_thread(devices) == {last_device}
        )
    with pytest.raises(ShimError, match=f"there is no device {KIND}:9"):
        call("set_device", f"{KIND}:9")


def test_a_choice_that_is_made_inside_a_block_outlasts_it(last_device):
    call("with_stream", call("new_stream", f"{KIND}:0"), lambda: call("set_device", last_device))
    assert call("current_device", KIND) == last_device


@on_mock
def test_a_hook_is_on_its_gradients_device(last_device):
    call("set_device", "mock:0")
    x, seen = torch.ones(2, device=last_device, requires_grad=True), []
    hook = call("register_hook", x, lambda grad: seen.append(call("current_device", KIND)))
    call("backward", op("sum", x))
    assert hook and seen == [last_device]


@on_mock
@pytest.mark.parametrize("live", [0, 100])
def test_garbage_brings_a_collection_before_a_small_device_is_full(small_device, live):
    kept = on_device(max(1, live * MEGABYTE))
    shim.c.atb_collected()
    garbage, shim.flags_seen = [], 0
    while not shim.flags_seen & shim.flag.COLLECT:
        garbage.append(on_device(MEGABYTE))
    assert 8 <= len(garbage) <= (128 - kept.numel() // MEGABYTE) // 2


@on_mock
def test_a_chosen_budget_holds_for_a_device():
    call("set_memory_budget", 20 * MEGABYTE)
    shim.c.atb_collected()
    garbage, shim.flags_seen = [], 0
    while not shim.flags_seen & shim.flag.COLLECT:
        garbage.append(on_device(MEGABYTE))
    call("set_memory_budget", 0)
    assert 20 <= len(garbage) <= 23


@on_mock
def test_a_full_device_is_an_error_that_passes(small_device):
    held, shim.flags_seen = [], 0
    with pytest.raises(ShimError) as caught:
        while True:
            held.append(on_device(10 * MEGABYTE))
    assert (caught.value.kind, len(held)) == ("OutOfMemory", 12)
    assert shim.flags_seen & shim.flag.RETRY
    held.clear()
    assert on_device(100 * MEGABYTE).numel() == 100 * MEGABYTE


@on_mock
@pytest.mark.parametrize(
    "status", ["CUBLAS_STATUS_ALLOC_FAILED", "CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"]
)
def test_a_library_that_runs_out_gets_the_cached_memory(status):
    on_device(MEGABYTE)
    before = torch.ops.mock.count_emptied_caches()
    with pytest.raises(ShimError) as caught:
        call("call_operator", "mock::fail", [f"CUDA error: {status}"])
    assert caught.value.kind == "OutOfMemory"
    assert torch.ops.mock.count_emptied_caches() > before


@pytest.mark.parametrize("share", ["borrow", "dlpack"])
def test_a_copy_from_shared_pinned_memory_outlives_its_source(share):
    pinned = torch.full((1 << 18,), 7.0).pin_memory()
    if share == "borrow":
        call("borrow_data", pinned, torch.float32)
    else:
        call("from_dlpack", call("to_dlpack", pinned))
    torch.empty_like(pinned, device=DEVICE)  # so that the copy need not wait for an allocation
    delay_the_stream()
    copy = call("to_device", pinned, DEVICE, True)
    del pinned
    torch.empty(1 << 18, pin_memory=True).zero_()
    assert copy.cpu().eq(7).all()


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("pins", [False, True])
def test_a_loader_pins_its_batches_if_asked(workers, pins):
    rows = call("datasets.TensorDataset", [torch.ones(4, 2)])
    loader = call("datasets.DataLoader", rows, 2, num_workers=workers, pin_memory=pins)
    (batch,) = call("datasets.batches_next", call("datasets.loader_start", loader))
    assert batch.is_pinned() == pins and batch.equal(torch.ones(2, 2))


def test_an_export_by_dlpack_waits_for_its_stream():
    x, side = torch.zeros(1 << 18, device=DEVICE), call("new_stream", DEVICE)
    x.add_(0)  # loading a kernel waits for the whole device
    call("synchronize", DEVICE)

    def fill_and_export():
        delay_the_stream()
        call("add_.Scalar", x, 7)
        call("to_dlpack", x)

    call("with_stream", side, fill_and_export)
    assert x.cpu().eq(7).all()


def test_a_lazily_negated_tensor_keeps_its_sign_between_devices():
    z = torch.tensor([1 + 2j, 3 + 4j])
    buffer = bytearray(8)
    call("copy_to_host", z.to(DEVICE).conj().imag, torch.float32, buffer)
    assert torch.frombuffer(buffer, dtype=torch.float32).tolist() == [-2, -4]
    for here, there in [("cpu", DEVICE), (DEVICE, "cpu")]:
        layer = call("nn.PReLU", 2, device=here)
        call("nn.module_load_state_dict", layer, {"weight": z.to(there).conj().imag})
        assert call("nn.module_parameters", layer)[0].tolist() == [-2, -4]


def test_a_new_threads_first_product_gives_no_warning():
    x, warnings = torch.ones(8, 8, device=DEVICE), []
    torch.empty_like(x)  # the product then needs no new memory, which would give it a context
    call("set_warning_handler", warnings.append)
    in_new_thread(call, "mm", x, x)
    call("set_warning_handler", None)
    assert not warnings


def test_many_threads_take_few_handles():
    x, count = torch.ones(64, 64, device=DEVICE), 48
    all_alive = threading.Barrier(count)

    def multiply(_):
        product = call("mm", x, x)
        with pytest.raises(ShimError, match="cannot be multiplied"):
            call("mm", x, product[:3])
        all_alive.wait(60)
        return product.cpu().eq(64).all()

    before = call("memory_stats", DEVICE)[0]
    with ThreadPoolExecutor(count) as pool:
        assert all(pool.map(multiply, range(count)))
    if KIND == "mock":
        assert 8 < torch.ops.mock.count_handles() <= 14
    else:
        grown = (call("memory_stats", DEVICE)[0] - before) // MEGABYTE
        print(f"# {count} threads took {grown} MB")
        assert grown <= 13 * 34


@on_mock
def test_a_backend_with_one_queue_serves_the_same_program():
    torch.ops.mock.have_one_queue(True)
    try:
        stream, made = call("new_stream", DEVICE), []
        call("with_stream", stream, lambda: made.append(op("neg", torch.ones(2, device=DEVICE))))
        event = call("stream_record_event", stream)
        call("stream_synchronize", stream)
        assert call("device_event_is_done", event) and call("stream_is_done", stream)
        assert made[0].tolist() == [-1, -1]
    finally:
        torch.ops.mock.have_one_queue(False)


def test_the_mock_or_the_gpu_is_really_late():
    """The tests of order would pass on a device that did its work at once."""
    x, side = torch.zeros(4, device=DEVICE), call("new_stream", DEVICE)
    x.add_(0)
    call("synchronize", DEVICE)
    call("with_stream", side, lambda: (delay_the_stream(), call("add_.Scalar", x, 7)) and None)
    assert x.tolist() == [0] * 4
    call("stream_synchronize", side)
    assert x.tolist() == [7] * 4
