"""The default generator's state, and the switches of the process."""

import torch

SWITCHES = ["anomaly_detection", "cudnn_benchmark", "cudnn_tf32", "deterministic_algorithms"]


def build(plan):
    torch.manual_seed(3)
    plan.call("manual_seed", 3)
    plan.expect(plan.operator("aten::randn", [3]), torch.randn(3), "the first draw")
    state = plan.call("rng_state")
    plan.expect(state, torch.get_rng_state(), "the state")
    drawn = torch.randn(5)
    for turn in range(2):
        plan.expect(plan.operator("aten::randn", [5]), drawn, f"the draw after it, turn {turn}")
        plan.call("set_rng_state", state)
    plan.expect_error(plan.call("set_rng_state", torch.zeros(3)), "state", "a wrong state")

    for switch in SWITCHES:
        usual = switch == "cudnn_tf32"
        for value in (not usual, usual):
            plan.call(f"set_{switch}", value)
            plan.expect(plan.call(f"uses_{switch}"), value, switch)
    for precision in ("high", "medium", "highest"):
        plan.call("set_matmul_precision", precision)
        plan.expect(plan.call("matmul_precision"), precision, "the precision")
    plan.expect_error(plan.call("set_matmul_precision", "best"), "highest", "a wrong precision")

    for dtype in (torch.float64, torch.float32):
        plan.call("set_default_dtype", dtype)
        plan.expect(plan.call("default_dtype"), dtype, "the default dtype")
        plan.expect(plan.operator("aten::ones", [2]), torch.ones(2, dtype=dtype), "a new tensor")
    plan.expect_error(plan.call("set_default_dtype", torch.int32), "floating", "a wrong dtype")

    tiny = torch.tensor([1e-310], dtype=torch.float64)
    for flush in (True, False):
        plan.call("set_flush_denormal", flush)
        plan.expect(plan.operator("aten::mul.Scalar", tiny, 2), tiny * (not flush) * 2, "denormals")
