"""Runs every function of the runtime that takes a tensor against Python, on awkward tensors.

usage: python compare.py FIXTURES SCRATCH [SEED], with tests/bindings/conversions on PYTHONPATH

The value, or the kind of error, must agree. Each side runs in child processes, so that Python's
never has the shim loaded, and a crash is one more outcome.
"""

import os
import pickle
import random
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

import ir
import torch
from counterparts import all_pairs, raw
from record import MODES, exists, make
from tensors import DTYPES, KINDS

USUAL_DTYPES = ("float32", "complex64")
ERRORS = {
    torch.linalg.LinAlgError: "LinearAlgebra",
    NotImplementedError: "NotImplemented",
    IndexError: "Index",
    TypeError: "Type",
    ValueError: "Value",
    RuntimeError: "Runtime",
}
# These have tests of their own, in tests/shim and in the conformance kit.
TESTED_ELSEWHERE = """forward_function_reply backward_function_reply gradient_hook_reply segment_reply
loss_closure_reply converted rows_of only_element set_grad function_context_save_for_backward
function_context_mark_non_differentiable function_context_mark_dirty apply_function register_hook
checkpoint borrow_data to_dlpack set_rng_state assert_close script_module_load_state_dict
export_model tensor_function_reply exported_model_load_state_dict exported_model_optimize
module_forward_reply item_function_reply""".split()
NO_COUNTERPART = {"is_uniquely_owned": "Python's own reference would always count"}

# Where the shim differs on purpose: a function, a test of the case and of Python's outcome, and why.
# The shim must then give the outcome of the pair's `instead`.
DIFFERENCES = [
    (
        "index_set",
        lambda dtype, kind, want: kind == "nested" and want == ("error", "Runtime"),
        "Python assigns to a nested tensor's x[0,], and fails inside on x[0]; the shim takes both",
    ),
    (
        "to_text",
        lambda dtype, kind, want: dtype.startswith(("bits", "float4")),
        "a dtype with no arithmetic prints as the integers that hold it",
    ),
    (
        "save_safetensors",
        lambda dtype, kind, want: dtype.endswith("fnuz") and want[0] == "error",
        "the format has dtypes that the safetensors package got only in 0.8",
    ),
]


def describe(value):
    if isinstance(value, torch.Tensor):
        flags = (
            value.dtype,
            str(value.layout),
            value.device,
            value.requires_grad,
            value.is_inference(),
        )
        return (*flags, value.is_conj(), value.is_neg(), *contents(value.detach()))
    return [describe(item) for item in value] if type(value) is list else value


def contents(x):
    if x.is_nested:
        return [describe(item) for item in x.unbind()] if not x.is_meta else ()
    if x.is_meta:
        return (x.shape,)
    if x.is_quantized:
        return x.q_scale(), x.q_zero_point(), describe(x.int_repr())
    if x.layout == torch.strided:
        return x.shape, x.stride(), raw(x)
    return x.shape, describe(x._values() if x.is_sparse else x.values())


def outcome(run):
    try:
        result = run()
    except Exception as error:
        kinds = [kind for cause, kind in ERRORS.items() if isinstance(error, cause)]
        return ("error", getattr(error, "kind", [*kinds, type(error).__name__][0])), str(error)
    except BaseException as error:  # how a panic in the safetensors package arrives
        return ("crash", type(error).__name__), ""
    try:
        return ("value", describe(result)), ""
    except RuntimeError as error:  # some results exist, and cannot be read
        return ("unreadable", str(error)[:40]), ""


def choose_jobs(pairs, seed):
    """Each function meets every kind of tensor in every mode, and every dtype in every kind.

    The seed chooses which of a function's uses that is, and the rest of the case.
    """
    choose = random.Random(seed).choice
    settings = [(made, mode) for made in ("plain", "inference") for mode in MODES]
    tensors = [(dtype, kind) for dtype in DTYPES for kind in KINDS if exists(dtype, kind)]
    usual = [(dtype, kind) for dtype, kind in tensors if dtype in USUAL_DTYPES]
    uses = {}
    for pair in pairs:
        uses.setdefault(pair.name.split()[0], []).append(pair)
    jobs = [(pair, *tensor, *choose(settings)) for pair in pairs for tensor in usual]
    for some in uses.values():
        jobs += [(choose(some), *tensor, *setting) for tensor in usual for setting in settings]
        for _ in range(1 + len(some) // 8):
            jobs += [(choose(some), *tensor, *choose(settings)) for tensor in tensors]
    return jobs


def in_python(pair, dtype, kind, made, mode):
    x = make(dtype, kind, made)

    def run():
        with MODES[mode]():
            try:
                return pair.python(x)
            except Exception as error:
                # A frame may hold a guard, which would put this mode back whenever it is dropped.
                traceback.clear_frames(error.__traceback__)
                raise

    found = outcome(run)
    assert torch.is_grad_enabled() and not torch.is_autocast_enabled("cpu"), pair.name
    return found


def outcomes(run, jobs):
    done = []
    while len(done) < len(jobs):
        with tempfile.TemporaryFile(buffering=0) as file:
            if not os.fork():
                try:
                    for job in jobs[len(done) :]:
                        file.write(pickle.dumps(run(*job)))
                    os._exit(0)
                finally:
                    traceback.print_exc()
                    os._exit(1)
            status = os.waitstatus_to_exitcode(os.wait()[1])
            assert status <= 0, "the test itself failed"
            file.seek(0)
            with open(file.fileno(), "rb", closefd=False) as results:
                while results.peek(1):
                    done.append(pickle.load(results))
        if status:
            done.append((("crash", signal.Signals(-status).name), ""))
    return done


def in_shim(pair, dtype, kind, made, mode):
    from support import shim

    x, autocast = make(dtype, kind, made), mode == "autocast" and ("cpu", torch.bfloat16)

    def call(*words):
        with shim.modes(mode not in ("no-grad", "inference"), mode == "inference", autocast):
            return shim.call(*words)

    return outcome(lambda: pair.ours(call, x))


def main(fixtures, scratch, seed="0"):
    warnings.simplefilter("ignore")
    # Python replaces some of libtorch's kernels for meta tensors, which a binding's user lacks.
    torch._meta_registrations._meta_lib_dont_use_me_use_register_meta._destroy()
    runtime = [fn for fn in ir.IR["runtime"] if fn["name"] not in TESTED_ELSEWHERE]
    predicates = {fn["name"] for fn in runtime if fn["origin"] == "predicate"} - set(NO_COUNTERPART)
    pairs = list(all_pairs(sorted(predicates), Path(fixtures), Path(scratch)))
    takers = {
        fn["name"]
        for fn in runtime
        if any("tensor" in parameter["type"] for parameter in fn["parameters"])
    }
    missing = takers - {pair.name.split()[0] for pair in pairs} - set(NO_COUNTERPART)
    assert len(takers) > 30 and not missing, f"these have no counterpart in Python: {missing}"

    jobs = choose_jobs(pairs, seed)
    expected = zip(jobs, outcomes(in_python, jobs), strict=True)
    expected = [(job, found) for job, found in expected if found[0][0] != "crash"]

    counts, wrong = Counter(), {}
    ours = outcomes(in_shim, [job for job, _ in expected])
    for ((pair, *case), (want, why)), (got, message) in zip(expected, ours, strict=True):
        if got == want:
            counts["error" if want[0] == "error" else "value"] += 1
        elif reason := explain(pair, case, want, got):
            counts[reason] += 1
        else:
            key = (pair.name, want[:2] if why else want[0], got[:2] if message else got[0])
            report = f"{case}\n  Python: {str(want)[:300]} {why[:150]!r}"
            wrong.setdefault(key, []).append(
                f"{report}\n  shim: {str(got)[:300]} {message[:150]!r}"
            )
    for key, reports in wrong.items():
        print(f"MISMATCH {key[0]}, {len(reports)} times, first on {reports[0]}")
    print(
        f"# {len(jobs)} calls of {len(takers)} functions: "
        f"{counts['value']} equal values, {counts['error']} equal errors, "
        f"{sum(counts[reason] for *_, reason in DIFFERENCES)} listed differences, "
        f"{len(jobs) - len(expected)} left out because Python itself crashes"
    )
    assert not wrong and counts["value"] > counts["error"] > 0


def explain(pair, case, want, got):
    for function, applies, reason in DIFFERENCES:
        if pair.name.startswith(function) and pair.instead and applies(*case[:2], want):
            [(stated, _)] = outcomes(in_python, [(pair._replace(python=pair.instead), *case)])
            return reason if got == stated and got[0] != "crash" else None
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
