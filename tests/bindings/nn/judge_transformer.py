"""Runs what the example `transformer` exported, at a batch size and a length that it has not seen.

usage: python judge_transformer.py MODEL python|onnx, with the example's output as its input
"""

import sys

import torch

program = torch.export.load(sys.argv[1])
module, rows = program.module(), torch.randint(10, (50, 13), generator=torch.manual_seed(0))
with torch.no_grad():
    scores = module(rows)
    printed = module(torch.tensor([[3, 1, 4, 1]])).flatten()

if sys.argv[2] == "python":
    assert torch.equal(torch.tensor([*map(float, sys.stdin.read().split())]), printed)
    assert (scores.argmax(-1) == rows.cummax(1).values).float().mean() > 0.95
    assert "block.self_attn.in_proj_weight" in program.state_dict
else:
    import onnxruntime

    torch.onnx.export(program, f="model.onnx", verbose=False)
    session = onnxruntime.InferenceSession("model.onnx")
    (got,) = session.run(None, {"input_0": rows.numpy()})
    torch.testing.assert_close(torch.from_numpy(got), scores, rtol=1e-4, atol=1e-4)
