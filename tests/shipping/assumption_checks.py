"""What the shim assumes of libtorch's insides, in the conformance kit's manner, for any release."""

import tempfile
import zipfile
from pathlib import Path

import torch


def test_a_query_gets_the_tensor_and_no_copy(b):
    """core/queries.cpp"""
    z = b.conj(torch.tensor([1j, 2j]))
    b.expect([b.operator("aten::is_conj", z), b.operator("aten::is_neg", b.imag(z))], [True, True])


def test_gloos_stand_ins_fit(b):
    """parts/dist/stand_ins"""
    if b.call("dist.is_backend_available", "gloo"):
        meeting = {"init_method": f"file://{b.folder}/store", "network_interface": "lo"}
        group = b.call("dist.init_process_group", rank=0, world_size=1, **meeting)
        b.expect(b.call("dist.process_group_all_gather", group, torch.ones(2)), [torch.ones(2)])


class Tripler(torch.nn.Module):
    def forward(self, x):
        return x * 3


def test_an_exported_models_folder_rules_and_checks(b):
    """parts/models/package_internals.h and input_rules.cpp"""
    if torch.__version__ < "2.6":
        with b.fails("need libtorch 2.6", "NotImplemented"):
            b.load_exported_model("")
        return
    whole, stripped = (str(b.folder / name) for name in ("whole.pt2", "stripped.pt2"))
    shapes = [{0: torch.export.Dim("batch")}]
    program = torch.export.export(Tripler(), (torch.ones(6, 4),), dynamic_shapes=shapes)
    torch._inductor.aoti_compile_and_package(program, package_path=whole)
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(stripped, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, "" if name.endswith(".cpp") else source.read(name))
    model, sourceless = b.load_exported_model(whole), b.load_exported_model(stripped)
    b.expect([*Path(tempfile.gettempdir()).glob("*/**/aotinductor")], [])
    b.expect(b.exported_model_run(model, [torch.ones(1, 4)]), [torch.full((1, 4), 3.0)])
    for each, words in ((model, "takes 4 in"), (sourceless, "")):
        with b.fails(words, "Runtime"):
            b.exported_model_run(each, [torch.ones(2, 3)])
