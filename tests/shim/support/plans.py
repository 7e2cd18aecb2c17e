"""Plans: lists of calls, with the values that PyTorch gives for them.

A plan is `build(plan)` in a file of tests/plans/. It is run through the ABI, and replayed by each
language's driver. tests/plans/README.md has the format.

usage: plans.py run NAME... | write FOLDER [NAME]... | judge FOLDER (NAME RESULT_FILE)...
"""

import contextlib
import copy
import importlib.util
import math
import sys
import tempfile
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import Handle, ShimError, shim

PLANS = Path(__file__).parents[2] / "plans"


class Ref:
    """A value that a step will give. Index it for a part; a step of several results unpacks."""

    def __init__(self, path, count=None):
        self.path, self.count = path, count

    def __getitem__(self, key):
        return Ref([*self.path, key])

    def __iter__(self):
        assert self.count, "only a step of several results can be unpacked"
        return (self[index] for index in range(self.count))


def frozen(value):
    """A copy that later changes do not reach."""
    if isinstance(value, torch.Tensor):
        return copy.deepcopy(value.detach()) if value.is_mkldnn else value.detach().clone()
    if isinstance(value, dict):
        return {key: frozen(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(frozen, value))
    return value


def plain(value, type):
    """An argument as a plan's file holds it."""
    kind = type and type["kind"]
    if isinstance(value, Ref):
        return {"$ref": value.path}
    if isinstance(value, torch.Tensor):
        # A clone would close up a view's gaps, and strides can decide which kernel runs.
        return copy.deepcopy(value.detach()).requires_grad_(value.requires_grad)
    if isinstance(value, torch.dtype):
        return shim.number_of(value)
    if isinstance(value, torch.device):
        return str(value)
    if isinstance(value, bytes | bytearray):
        return torch.tensor(list(value), dtype=torch.uint8)
    if isinstance(value, dict):
        return {key: plain(item, None) for key, item in value.items()}
    if type and type["element"] and value is not None:
        items = value if isinstance(value, list | tuple) else [value]
        return [plain(item, shim.types[type["element"]]) for item in items]
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(plain(item, None) for item in value)
    if kind == "enum" and isinstance(value, str):
        return shim.enums[type["name"]][value]
    return float(value) if kind == "float" and value is not None else value


class Plan:
    """`folder` is for the files that the plan reads. `output(name)` names one that it writes."""

    def __init__(self, folder):
        self.folder, self.steps, self.checks, self.notes = folder, [], [], []

    def output(self, name):
        """A relative path: a driver runs in the folder of its result file."""
        return f"{self.folder.name}-{name}"

    def note(self, line):
        """Shown to the user if the plan passes."""
        self.notes.append(line)

    def call(self, name, /, *arguments, **keywords):
        function = shim.functions[name]
        types = {p["name"]: shim.types[p["type"]] for p in function["parameters"]}
        given = shim.bind(name, arguments, keywords)
        self.steps.append([name, {k: plain(v, types[k]) for k, v in given.items()}, False])
        step, count = len(self.steps) - 1, len(function["results"])
        return Ref([step, 0]) if count == 1 else Ref([step], count)

    def operator(self, name, /, *arguments, **keywords):
        """The first result of a registered operator."""
        return self.operator_results(name, *arguments, **keywords)[0]

    def operator_results(self, name, /, *arguments, **keywords):
        return self.call("call_operator", name, [*arguments, *keywords.values()], [*keywords])

    def add_check(self, path, kind, wanted, label):
        self.steps[path[0]][2] = True
        self.checks.append((path, kind, wanted, label))

    def snapshot(self, ref, wanted):
        """Pairs of a ref and a value, with each tensor copied as it is at this step."""
        if isinstance(wanted, torch.Tensor):
            return [(self.operator("aten::clone", ref), wanted)]
        is_dict = isinstance(wanted, dict)
        if not is_dict and not isinstance(wanted, list | tuple):
            return []
        items = wanted.items() if is_dict else enumerate(wanted)
        return [pair for key, item in items for pair in self.snapshot(ref[key], item)]

    def expect(self, ref, wanted, label, tolerance=0, clone=True):
        """Bit for bit, unless there is a tolerance. `clone=False` if no later step changes it."""
        wanted = frozen(wanted)
        self.add_check(ref.path, "outline" if clone else "value", (wanted, tolerance), label)
        for part, tensor in self.snapshot(ref, wanted) if clone else []:
            self.add_check(part.path, "value", (tensor, tolerance), label)

    def expect_error(self, ref, words, label):
        """The step fails, with a message that holds `words`."""
        self.add_check(ref.path[:1], "error", words, label)

    def expect_file(self, name, wanted, label, read=torch.load):
        """What `read` makes of the file `output(name)`. It must be a module's own function."""
        self.checks.append((self.output(name), "file", (frozen(wanted), read), label))


def bytes_of(tensor):
    if tensor.is_quantized:
        return torch.cat([bytes_of(tensor.int_repr()), bytes_of(tensor.dequantize())])
    dense = tensor.detach().to_dense().cpu().resolve_conj().resolve_neg()
    return dense.reshape(-1).clone(memory_format=torch.contiguous_format).view(torch.uint8)


def difference(got, wanted, tolerance=0, outline=False):
    """What differs, or None. An outline leaves out the elements of tensors."""
    if isinstance(wanted, torch.Tensor):
        if not isinstance(got, torch.Tensor):
            return f"{got!r} is no tensor"
        if outline:
            return None
        ours, theirs = ((t.dtype, t.layout, list(t.shape)) for t in (got, wanted))
        if ours != theirs:
            return f"{ours} is not {theirs}"
        if tolerance and torch.allclose(got.cpu(), wanted.cpu(), tolerance, tolerance, True):
            return None
        same = wanted.is_meta or torch.equal(bytes_of(got), bytes_of(wanted))
        return None if same else f"{got} is not {wanted}"
    if isinstance(wanted, dict):
        # Some languages' maps have no order.
        if not isinstance(got, dict) or got.keys() != wanted.keys():
            return f"{got!r:.300} does not have the keys {[*wanted]}"
        parts = [(key, got[key], item) for key, item in wanted.items()]
    elif isinstance(wanted, list | tuple):
        if not isinstance(got, list | tuple) or len(got) != len(wanted):
            return f"{got!r:.300} does not have {len(wanted)} items"
        parts = [(index, got[index], item) for index, item in enumerate(wanted)]
    else:
        wanted = plain(wanted, None)
        if isinstance(wanted, float) and isinstance(got, float):
            close = math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
            if close or (math.isnan(got) and math.isnan(wanted)):
                return None
        same = got == wanted and isinstance(got, bool) == isinstance(wanted, bool)
        return None if same else f"{got!r} is not {wanted!r}"
    found = ((key, difference(a, b, tolerance, outline)) for key, a, b in parts)
    return next((f"[{key!r}]: {problem}" for key, problem in found if problem), None)


def follow(value, path):
    for key in path:
        value = value[key]
    return value


def problem_of(check, reports, folder):
    path, kind, wanted, _ = check
    if kind == "file":
        return difference(wanted[1](folder / path), wanted[0])
    report = reports[path[0]]
    error = report.get("$error") if isinstance(report, dict) else None
    if kind == "error":
        return None if error and wanted in error else f"{error!r} does not say {wanted!r}"
    return error or difference(follow(report, path[1:]), *wanted, outline=kind == "outline")


def judge(name, plan, results, folder):
    reported = [index for index, step in enumerate(plan.steps) if step[2]]
    assert plan.checks, "the plan expects nothing"
    reports = dict(zip(reported, results, strict=True))
    problems = [(check[3], problem_of(check, reports, folder)) for check in plan.checks]
    problems = [f"{name}: {label}: {problem}" for label, problem in problems if problem]
    if problems:
        sys.exit(
            "\n".join([*problems[:40], f"{len(problems)} of {len(plan.checks)} checks failed"])
        )
    print("# " + "; ".join([f"{name}: {len(plan.checks)} checks", *plan.notes]))


def resolved(value, values):
    if isinstance(value, dict):
        if [*value] == ["$ref"]:
            return follow(values, value["$ref"])
        return {key: resolved(item, values) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(resolved(item, values) for item in value)
    return value


def as_reported(value):
    if isinstance(value, dict):
        return {key: as_reported(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(as_reported, value))
    if isinstance(value, torch.device):
        return str(value)
    return None if isinstance(value, Handle) else value


def drive(steps):
    """What each language's driver does."""
    values, reports = [], []
    for name, arguments, report in steps:
        arguments = resolved(arguments, values)
        for parameter in shim.functions[name]["parameters"]:
            if parameter["type"] == "bytes":
                arguments[parameter["name"]] = arguments[parameter["name"]].numpy().tobytes()
        try:
            values.append(shim.results(name, **arguments))
            reports += [as_reported(values[-1])] if report else []
        except ShimError as error:
            if not report:
                sys.exit(f"step {len(values)}, {name} {arguments!r:.300}: {error}")
            values.append(None)
            reports.append({"$error": str(error)})
    return reports


def build(name, folder):
    spec = importlib.util.spec_from_file_location(name, PLANS / f"{name}.py")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if folder is None:
        return None
    plan = Plan(folder / name)
    plan.folder.mkdir(parents=True, exist_ok=True)
    module.build(plan)
    return plan


def main(command, *words):
    if command == "run":
        for name in words:
            with tempfile.TemporaryDirectory() as folder:
                plan = build(name, Path(folder))
                with contextlib.chdir(folder):
                    judge(name, plan, drive(plan.steps), Path(folder))
    elif command == "write":
        folder = Path(words[0]).resolve()
        for name in words[1:] or sorted(path.stem for path in PLANS.glob("*.py")):
            plan = build(name, folder)
            torch.save(plan.steps, folder / f"{name}.plan")
            plan.steps = [(None, None, step[2]) for step in plan.steps]
            torch.save(vars(plan), folder / f"{name}.checks")
    else:
        folder = words[0]
        for name, results in zip(words[1::2], words[2::2], strict=True):
            build(name, None)  # for the functions that its checks name
            plan = Plan(None)
            vars(plan).update(torch.load(Path(folder, f"{name}.checks"), weights_only=False))
            judge(name, plan, torch.load(results), Path(results).parent)


if __name__ == "__main__":
    main(*sys.argv[1:])
