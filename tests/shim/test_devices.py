"""What the switches do, streams and events, and the profiler, on ATB_DEVICE."""

import json
import os
import re
import tempfile
import unittest
from pathlib import Path

import pytest
import torch
from support import ShimError, shim

DEVICE = os.environ.get("ATB_DEVICE", "cpu")
call = shim.call
on_cuda = unittest.skipUnless(DEVICE == "cuda", "ATB_DEVICE is not cuda")


def op(name, *arguments):
    return call("call_operator", name, list(arguments))[0]


class Switches(unittest.TestCase):
    def set(self, name, *arguments, back):
        call(name, *arguments)
        self.addCleanup(call, name, *arguments[:-1], back)

    def test_pytorch_sees_each(self):
        backends = torch.backends
        for name, arguments, ask in (
            ("deterministic_algorithms", [], torch.are_deterministic_algorithms_enabled),
            ("anomaly_detection", [], torch.is_anomaly_enabled),
            ("cudnn_benchmark", [], lambda: backends.cudnn.benchmark),
            ("cudnn_deterministic", [], lambda: backends.cudnn.deterministic),
            ("cudnn_tf32", [], lambda: backends.cudnn.allow_tf32),
            ("matmul_tf32", [], lambda: backends.cuda.matmul.allow_tf32),
            ("attention_backend", ["math"], backends.cuda.math_sdp_enabled),
            ("attention_backend", ["flash"], backends.cuda.flash_sdp_enabled),
            ("attention_backend", ["efficient"], backends.cuda.mem_efficient_sdp_enabled),
            ("attention_backend", ["cudnn"], backends.cuda.cudnn_sdp_enabled),
        ):
            usual = ask()
            for value in (not usual, usual):
                call(f"set_{name}", *arguments, value)
                assert (ask(), call(f"uses_{name}", *arguments)) == (value, value), name

    def test_deterministic_algorithms_refuse_a_kernel(self):
        self.set("set_deterministic_algorithms", True, back=False)
        x, index = torch.ones(2, device=DEVICE), torch.tensor([0, 0], device=DEVICE)
        with pytest.raises(ShimError, match="deterministic"):
            op("put_", x, index, x.clone())

    def test_anomaly_detection_names_the_operator(self):
        self.set("set_anomaly_detection", True, back=False)
        x = torch.tensor(-1.0, device=DEVICE, requires_grad=True)
        with pytest.raises(ShimError, match="SqrtBackward.*nan"):
            call("backward", op("sqrt", x))

    def test_the_host_keeps_its_denormals(self):
        self.set("set_flush_denormal", True, back=False)
        tiny, seen = 1e-310, []
        assert op("mul.Scalar", torch.tensor(tiny, dtype=torch.float64), 2) == 0
        call("with_stream", call("current_stream", "cpu"), lambda: seen.append(tiny * 2))
        assert (seen, tiny * 2 > 0) == ([2e-310], True)

    def test_the_generators_state(self):
        state = call("rng_state", DEVICE)
        drawn = torch.rand(4, device=DEVICE)
        call("set_rng_state", state, DEVICE)
        assert torch.equal(torch.rand(4, device=DEVICE), drawn)

    @on_cuda
    def test_tf32_changes_a_product(self):
        x = torch.randn(256, 256, device=DEVICE)
        exact = op("mm", x, x)
        self.set("set_matmul_precision", "high", back="highest")
        assert (op("mm", x, x) - exact).abs().max() > 0.001


class Streams(unittest.TestCase):
    def test_work_on_a_stream_is_ordered_and_timed(self):
        usual, side = call("current_stream", DEVICE), call("new_stream", DEVICE)
        x, made = torch.ones(512, 512, device=DEVICE), []
        call("stream_wait_stream", side, usual)
        start = call("stream_record_event", side, timing=True)
        call("with_stream", side, lambda: made.append(op("mm", x, x)))
        end = call("stream_record_event", side, timing=True)
        call("stream_wait_event", usual, end)
        assert made[0].min() == 512
        assert call("device_event_milliseconds_to", start, end) > 0
        assert call("device_event_is_done", end) and call("stream_is_done", side)
        with pytest.raises(ShimError, match="timing"):
            call("device_event_milliseconds_to", start, call("stream_record_event", side))

    @on_cuda
    def test_a_block_is_on_its_stream_and_no_longer(self):
        side, usual, seen = call("new_stream", DEVICE), torch.cuda.current_stream(), []

        def slow_then_fail():
            seen.append(torch.cuda.current_stream())
            torch.cuda._sleep(500_000_000)
            raise KeyError

        with pytest.raises(KeyError):
            call("with_stream", side, slow_then_fail)
        assert seen[0] != usual
        assert torch.cuda.current_stream() == usual
        assert not call("stream_is_done", side)
        call("stream_synchronize", side)
        assert call("stream_is_done", side)


class Profiler(unittest.TestCase):
    def work(self):
        x = torch.ones(64, 32, device=DEVICE, requires_grad=True)
        for _ in range(3):
            call("backward", op("sum", op("linear", x, x)))

    def test_it_counts_what_pytorch_does(self):
        with torch.profiler.profile() as theirs:
            self.work()
        wanted = {row.key: row.count for row in theirs.key_averages()}
        timeline = call("profile", self.work, record_shapes=True)
        rows = {name: row for name, *row in zip(*call("timeline_totals", timeline), strict=True)}
        for name in ("aten::linear", "aten::mm", "aten::sum", "MmBackward0"):
            assert rows[name][0] == wanted[name], name
        assert rows["aten::linear"][1] < rows["aten::linear"][2]
        table = call("timeline_table", timeline, 1000)
        assert re.search(r"aten::linear +cpu +3 ", table)
        assert (" device " in table) == (DEVICE == "cuda")
        with tempfile.TemporaryDirectory() as folder:
            call("timeline_save_chrome_trace", timeline, f"{folder}/trace.json")
            events = json.loads(Path(folder, "trace.json").read_text())["traceEvents"]
        shapes = [event["args"]["shapes"] for event in events if event["name"] == "aten::linear"]
        assert shapes == ["[64, 32], [64, 32], []"] * 3

    def test_it_ends_with_a_block_that_fails(self):
        with pytest.raises(ShimError, match="another block"):
            call("profile", lambda: call("profile", self.work))
        names, calls, *_ = call("timeline_totals", call("profile", self.work))
        assert calls[names.index("aten::linear")] == 3
