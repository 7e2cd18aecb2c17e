"""What `show` says, and what an editor's hover does."""

import re

import pytest
from harness.cli import gives
from harness.commands import atenbind
from harness.files import read, text_in
from harness.libtorch import ir_file
from harness.package import BUNDLED
from harness.places import ROOT, TESTS


@pytest.mark.cli
def test_show_takes_pythons_names():
    for name, functions in {
        "torch.nn.functional.cross_entropy": "functional.cross_entropy",
        "cross_entropy": "functional.cross_entropy",
        "F.batch_norm": "functional.batch_norm",
        "F.gelu": "gelu gelu.out",
        "Tensor.relu": "relu",
        "Tensor.relu_": "relu_",
        "Tensor.view": "view view.dtype",
        "F.unfold": "functional.unfold",
        "F.logsigmoid": "log_sigmoid log_sigmoid.out",
        "torch.linalg.norm": "linalg_norm linalg_norm.ord_str linalg_norm.ord_str_out linalg_norm.out",
        "torch.nn.Linear": "nn.Linear",
        "AdamW": "optim.AdamW",
        "nn.init.xavier_uniform_": "nn.init_xavier_uniform",
        "torch.save": "save_checkpoint",
        "Module.zeroGrad": "nn.module_zero_grad",
        "ScriptModule.run": "script_module_run",
        "nn.Module": "nn.new_module",
    }.items():
        shown = re.findall(r"^([^ (\n]+)\(", atenbind("show", name, "--target", "c"), re.M)
        assert shown == functions.split(), name


@pytest.mark.cli
def test_show_describes_and_searches():
    for status, name, text in [
        (0, "nn.Linear", "  options   bias = true"),
        (0, "lr_scheduler.StepLR", "generated/torch.optim.lr_scheduler.StepLR.html"),
        (0, "special.erfcx", "special.html#torch.special.erfcx"),
        (0, "add.Tensor", "  tags      core, pointwise"),
        (2, "F.gellu", "did you mean 'F.gelu'?"),
        (0, "torch.optim.Optimizer", "class optim.Optimizer\n  summary "),
        (0, "Optimizer", " optim.AdamW,"),
        (0, "ScriptModule", "made by   load_script_module"),
        (0, "ScriptModule", " run_with_keywords "),
        (0, "nn.Module", " zero_grad "),
        (0, "ScalarType", " bfloat16 "),
        (2, "nn.Optimizer", "there is no operator"),
        (0, "torch.no_grad", "docs/coming-from-pytorch.md"),
        (0, "Tensor.tolist", "docs/coming-from-pytorch.md"),
        (0, "save_safetensors", "func SaveSafetensors("),
        (2, "torch.onnx.export", "do not have torch.onnx.export. Write a .pt2 file"),
        (0, "atb_relu", "func Relu("),
        (0, "ItemFloat", "docs/go.md:"),
        (0, "grid_sampler", "  modes     interpolation_mode is 0 for bilinear"),
        (0, "ger", "  warning   PyTorch will remove it. Use outer."),
        (0, "Running total", "  cumsum finds the running total along a dimension."),
        (0, "eigenvec", "  linalg_eigh "),
        (2, "running giraffe", "there is no operator 'running giraffe'"),
        (2, " ", "there is no operator"),
    ]:
        gives(status, text, "show --target go", name)


@pytest.mark.cli
def test_show_offers_no_internal_declaration_as_a_users():
    for name in ("from_buffer", "borrow_data", "to_dlpack", "FromDLPack"):
        said = atenbind("show --target go", name)
        assert 'See "Sharing memory"' in said and "In C, it is atb_" in said, name
        assert "func " not in said, name
    for name in ("atb_from_buffer", "from_host"):
        said = atenbind("show --target c", name)
        assert "\n  internal  " in said and "atb_error *atb_from_" in said, name
    assert "\n  internal  " not in atenbind("show --target c relu")


@pytest.mark.cli
def test_the_readme_shows_real_output():
    shown = re.search(r"(?ms)^\$ build/atenbind show .*?\n(.*?)^```", read(ROOT / "README.md"))
    assert atenbind("show softmax.int") == shown[1]


@pytest.mark.hover
@pytest.mark.parametrize("name", ["summaries", "options"])
def test_the_sentences_against_python(libtorch, name):
    libtorch.pytest(TESTS / f"generator/hover/test_{name}.py", env={"ATB_IR": ir_file()})


GELU = ["each element by the standard normal probability", "/torch.nn.functional.gelu.html"]
LAYER = ["a layer that multiplies", "generated/torch.nn.Linear.html"]


@pytest.mark.hover
def test_every_language_shows_a_sentence_and_a_link():
    atenbind("generate --only gelu --only gelu_backward --only grid_sampler --only ger")
    for language, declaration, *texts in [
        ("c", "*atb_gelu(atb_tensor *result", *GELU, "approximate='none'"),
        ("c", "atb_optional_string approximate;", "for the exact curve", 'Default: "none"'),
        ("c", "typedef atb_handle atb_generator;", "a source of random numbers"),
        ("go", "func Gelu(", *GELU, "approximate='none'"),
        ("go", "Tensor) Gelu(", *GELU, 'approximate = "none"'),
        ("go", "func GeluOut(", *GELU, "writes into"),
        ("go", "func GeluBackward(", "is the operator", "gelu_backward(Tensor grad_output"),
        ("go", "func Linear(", *LAYER),
        ("go", "func GridSampler(", "Its interpolation mode is 0 for bilinear"),
        ("go", "func Ger(", "Deprecated: PyTorch will remove it. Use outer."),
        ("go", "Tensor) Ger(", "Deprecated: PyTorch will remove it. Use outer."),
        ("haskell", "gelu ::", *GELU, "approximate='none'"),
        ("haskell", "geluWith ::", *GELU),
        ("haskell", "geluApproximate ::", "Default", "none"),
        ("haskell", "linear ::", *LAYER),
        ("fsharp", "static member gelu(self: Tensor, ?", *GELU, "approximate='none'"),
        ("fsharp", "member self.gelu(?", *GELU, 'approximate = "none"'),
        ("fsharp", "static member Linear", *LAYER),
        ("swift", "func gelu(_ input: Tensor, approximate", *GELU),
        ("swift", "func gelu(approximate", *GELU),
        ("swift", "static func Linear(", *LAYER),
    ]:
        found, comment = "", ""  # the comments right above that declaration
        for line in text_in(f"out/{language}").splitlines():
            if line.lstrip().startswith("[<CompiledName"):
                continue
            words = re.match(r"[ {]*(?://|--)[/-]* *(.*)", line)
            found += comment if not words and declaration in line else ""
            comment = f"{comment} {words[1]}" if words else ""
        assert not [text for text in texts if text not in found], (language, declaration, found)


def names_in(pages):
    """The code spans that are one name, perhaps with arguments."""
    texts = (re.sub(r"(?ms)^```.*?^```", "", read(ROOT / f"docs/{page}.md")) for page in pages)
    return sorted(set(re.findall(r"`([a-zA-Z][\w.]*)(?:\([^`]*\))?`", "".join(texts))))


@pytest.mark.cli
def test_show_finds_every_name_in_the_manual():
    """On a page for every language, a name must be one of the bindings', and not only the page's."""
    users = read(ROOT / "docs/index.md").partition("## For maintainers")[0]
    pages = set(re.findall(r"\((\S+)\.md\)", users))
    of_languages = {*BUNDLED, "csharp", "tutorial", "coming-from-pytorch", "comparison"}
    shared = names_in(pages - of_languages - {"performance", "systems"})
    said = atenbind("show --target go", *shared, status=2, merged=True)  # some are not offered
    others = read(TESTS / "generator/other_names.txt").partition("\n\n")[2].split()
    assert len(shared) > 300
    assert re.findall("^(?:The manual has|Nothing is named) '(.*?)'", said, re.M) == sorted(others)
    said += atenbind("show --target go", *names_in(of_languages))
    assert "docs/go.md:" in said and "there is no operator" not in said
