"""The default generator's state, and the switches of the process."""

import torch

SWITCHES = ["anomaly_detection", "cudnn_benchmark", "cudnn_tf32", "deterministic_algorithms"]


def test_switches(b):
    torch.manual_seed(3)
    b.manual_seed(3)
    b.expect(b.operator("aten::randn", [3]), torch.randn(3), "the first draw")
    state = b.rng_state()
    b.expect(state, torch.get_rng_state(), "the state")
    drawn = torch.randn(5)
    for turn in range(2):
        b.expect(b.operator("aten::randn", [5]), drawn, f"the draw after it, turn {turn}")
        b.set_rng_state(state)
    with b.fails("state"):
        b.set_rng_state(torch.zeros(3))

    for switch in SWITCHES:
        usual = switch == "cudnn_tf32"
        for value in (not usual, usual):
            b.call(f"set_{switch}", value)
            b.expect(b.call(f"uses_{switch}"), value, switch)
    for precision in ("high", "medium", "highest"):
        b.set_matmul_precision(precision)
        b.expect(b.matmul_precision(), precision, "the precision")
    with b.fails("highest"):
        b.set_matmul_precision("best")

    for dtype in (torch.float64, torch.float32):
        b.set_default_dtype(dtype)
        b.expect(b.default_dtype(), dtype, "the default dtype")
        b.expect(b.operator("aten::ones", [2]), torch.ones(2, dtype=dtype), "a new tensor")
    with b.fails("floating"):
        b.set_default_dtype(torch.int32)

    tiny = torch.tensor([1e-310], dtype=torch.float64)
    for flush in (True, False):
        b.set_flush_denormal(flush)
        b.expect(b.operator("aten::mul.Scalar", tiny, 2), tiny * (not flush) * 2, "denormals")
