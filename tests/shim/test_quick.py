"""Which calls the shim runs under ATB_ONLY_QUICK, and which results it marks as ATB_SMALL."""

import ctypes
from unittest import mock

import ir
import pytest
import torch
from support import ShimError, shim
from support.abi import Handle


def flags_of(name, *arguments, flags=0, **keywords):
    """The flags that come back. The results are dropped."""
    function, kept = shim.functions[name], []
    values = shim.encode_all(function, ir.bind(name, arguments, keywords), kept)
    with mock.patch.object(shim, "flags_seen", 0):
        for result in shim.send(function, values, 0, flags):
            if result.tag == shim.tag.HANDLE:
                Handle(shim.c, result.first).free()
        return shim.flags_seen


def is_quick(name, *arguments, **keywords):
    flags_of(name, *arguments, flags=shim.flag.ONLY_QUICK, **keywords)  # it may be the first
    flags = flags_of(name, *arguments, flags=shim.flag.ONLY_QUICK, **keywords)
    return not flags & shim.flag.DECLINED


def is_small(name, *arguments):
    return bool(flags_of(name, *arguments) & shim.flag.SMALL)


def own(*shape):
    """A tensor from the shim's allocator."""
    return shim.call("ones", list(shape))


def test_tiny_calls_run():
    assert is_quick("add.Tensor", own(3), own(3), alpha=1000000000.0)
    assert is_quick("cat", [own(2), own(2)], 0)
    assert is_quick("sum.dim_IntList", own(2, 3), [0, -1], True)
    assert is_quick("arithmetic", "*", own(4), 2.5)


def test_whatever_may_take_long_is_declined():
    many = 10**9
    for name, *arguments in (
        ("add.Tensor", own(5000), own(1)),
        ("add.Tensor", own(1000, 1), own(1, 1000)),
        ("add.Tensor", own(1).expand(many), own(1)),
        ("clone", own(100_000)[:1]),
        ("mm", own(many, 0), own(0, many)),
        ("repeat", own(1), [many]),
        ("arange.start_step", 0, 1, 1e-9),
        ("randperm", many),
        ("repeat_interleave.Tensor", own(1).long() * many),
        ("special_chebyshev_polynomial_v", own(1) * 2, own(1) * many),
        ("add.Tensor", own(2, 2).to_sparse(), own(2, 2).to_sparse()),
        ("backward", own(1)),
        ("call_operator", "aten::add.Tensor", [own(1), own(1)]),
    ):
        assert not is_quick(name, *arguments), name


def test_a_tensor_that_has_grown_is_no_longer_tiny():
    kept = []
    shim.encode(own(1), None, kept)
    assert is_quick("neg", kept[0])
    flags_of("resize_", kept[0], [100_000])
    assert not is_quick("neg", kept[0])


def test_nothing_is_quick_while_a_warning_could_call_the_host():
    shim.call("set_warning_handler", print)
    assert not is_quick("neg", own(1))
    shim.call("set_warning_handler", None)
    assert is_quick("neg", own(1))


def test_a_quick_call_still_reports_errors():
    with pytest.raises(ShimError, match="must match"):
        is_quick("add.Tensor", own(2), own(3))


def test_only_what_holds_little():
    assert is_small("neg", own(1024))
    assert not is_small("neg", own(1025))
    assert not is_small("select.int", own(100000), 0, 0)
    assert not is_small("sum", own(100000).requires_grad_())
    assert not is_small("neg", torch.ones(1, device="meta"))
    assert not is_small("new_generator", 1)


def test_many_handles_are_freed_at_once():
    kept = []
    shim.encode([own(1), own(1), own(1)], None, kept)
    numbers = [each.number for each in kept if isinstance(each, Handle)]
    before = shim.call("live_handles")
    batch = (ctypes.c_uint64 * 4)(numbers[0], 0, numbers[0], numbers[2])
    shim.c.atb_free_many(batch, ctypes.c_int64(4))
    assert shim.call("live_handles") == before - 2
