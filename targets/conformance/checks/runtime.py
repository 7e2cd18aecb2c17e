"""Autograd, generators, devices and threads."""

import torch
from torch import tensor


def test_autograd(b):
    x = b.put(tensor([3.0], requires_grad=True))
    b.expect(b.grad(x), None)
    b.backward(b.call("mul.Tensor", x, x), tensor([10.0]))
    b.expect(b.grad(x), tensor([60.0]))
    b.clear_grad(x)
    b.expect(b.grad(x), None)
    first = b.autograd_grad([b.call("pow.Tensor_Scalar", x, 3)], [x], create_graph=True)
    b.expect(b.autograd_grad(first, [x]), [tensor([18.0])])


def test_generators(b):
    generator, theirs = b.new_generator(5), torch.Generator().manual_seed(5)
    state, draws = b.generator_state(generator), [torch.rand(4, generator=theirs) for _ in "12"]
    for _ in range(2):
        b.expect([b.call("rand.generator", [4], generator) for _ in draws], draws)
        b.generator_set_state(generator, state)
    b.manual_seed(b.generator_seed(generator))
    b.expect(b.rand([4]), draws[0])


def test_devices_and_versions(b):
    b.expect(b.device_of(tensor(1)), "cpu")
    b.expect(b.parse_device("cuda:1"), "cuda:1")
    b.expect(b.device_name("cuda:1"), "cuda:1")
    b.expect(b.device_count("cpu"), 1)
    b.expect(b.device_available("cuda"), torch.cuda.is_available())
    b.synchronize("cpu")
    b.empty_cache("cpu")
    b.expect(b.libtorch_version(), torch.__version__.partition("+")[0])
    b.expect(f"={b.libtorch_version()}" in b.libtorch_config(), True)
    for count in (2, 1):
        b.set_num_threads(count)
        b.expect(b.num_threads(), count)
