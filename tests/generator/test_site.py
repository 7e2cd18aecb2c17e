"""The reference site that `atenbind docs` writes, built by mdBook and read by a browser."""

import html
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from harness.cli import gives
from harness.commands import apt_install, atenbind, conda_install, needs_linux, run
from harness.files import files_in, read, text_in, write


def built(folder):
    mdbook = conda_install("mdbook", "mdbook=0.5") / "bin/mdbook"
    assert "ERROR" not in run(mdbook, "build", folder, merged=True)
    return Path(folder, "book").resolve()


def in_a_browser(address):
    apt_install("chromium-headless-shell")
    flags = "--no-sandbox --disable-gpu --virtual-time-budget=30000 --dump-dom".split()
    return run("chromium-headless-shell", *flags, f"--user-data-dir={Path.cwd()}/browser", address)


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def broken_links(book):
    pages = {page: read(page) for page in book.rglob("*.html")}
    anchors = {page: set(re.findall(r' id="([^"]*)"', text)) for page, text in pages.items()}
    for page, text in pages.items():
        for path, anchor in re.findall(r'<a href="([^":#]*)(?:#([^"]*))?"', text):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and unquote(anchor) not in anchors[target]):
                yield f"{page.name}: {path}#{anchor}"


@pytest.mark.docs
@needs_linux
def test_a_search_for_pythons_name_shows_five_spellings():
    atenbind("docs -o site")
    book = built("site")
    assert not [*broken_links(book)]
    assert "Tutorial: train and export a model" in read(book / "manual/tutorial.html")
    page = in_a_browser(f"{book.as_uri()}/index.html?search=F.cross_entropy")
    first = text_of(re.search(r'searchresults"><li>.*?</li>', page, re.S)[0])
    for spelling in [
        "c atb_functional_cross_entropy",
        "fsharp functional.cross_entropy",
        "go functional.CrossEntropy",
        "haskell Torch.Functional.crossEntropy",
        "swift Functional.crossEntropy",
    ]:
        assert spelling in " ".join(first.split())


@pytest.mark.docs
def test_a_summary_stays_text_in_the_site():
    sentence = "clips <script>alert(1)</script> | [a](b) *c* `d` {{#include /e}} &amp;."
    write("atenbind.yaml", "only: [relu]", "targets: [go]", f"summaries: {{relu: '{sentence}'}}")
    atenbind("docs -o site")
    page = read(built("site") / "reference/operators-r.html")
    assert f"It {sentence}" in text_of(page) and "<script>alert" not in page


@pytest.mark.cli
def test_the_site_has_the_projects_targets_and_subset():
    chosen = ["only: ['linalg_qr', ger]", "exclude: ['*.out']", "targets: [go, swift]"]
    write("atenbind.yaml", *chosen, "settings: {go: {names: {linalg_qr: factor}}}")
    gives(2, "'docs' needs -o DIR", "docs")
    atenbind("docs -o site")
    operators = text_in(*Path("site/src/reference").glob("operators-*.md"))
    assert re.findall("^## (.*)", operators, re.M) == ["ger", "linalg_qr"]
    assert "Factor" in operators and "linalgQr" in operators and "Use outer." in operators
    assert "haskell" not in operators and "GerOut" not in operators
    gives(0, "of which 0 were written", "docs -o site")
    atenbind("docs -o site --only ger")
    assert not Path("site/src/reference/operators-l.md").exists()


@pytest.mark.cli
def test_the_site_and_other_files_leave_each_other_alone():
    write("atenbind.yaml", "only: [relu]", "targets: [go]")
    own = write("book/src/index.md", "mine")
    gives(2, "index.md: error: atenbind did not write this file", "docs -o book")
    assert files_in("book") == [own] and read(own) == "mine\n"
    atenbind("generate")
    gives(2, "out/go: error: this folder has generated bindings", "docs -o out/go")
    atenbind("docs -o out/site")
    gives(0, "up to date", "check")
    atenbind("generate")
    gives(0, "of which 0 were written", "docs -o out/site")
