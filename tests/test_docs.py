"""Run each page's Python examples, and compare what they print with the comments below."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from experiments.reference import reference_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FOLLOWED_WHOLE = ("README.md", "tutorial.md")
_CODE = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_SHOWN = re.compile(r"^ *print\(.*\n((?: *#(?: .*)?\n)+)", re.MULTILINE)


def examples(page):
    """Each example's language and code. Other pages' commands need the reader's own files."""
    found = _CODE.findall(page.read_text("utf-8"))
    return [(kind, code) for kind, code in found if kind == "python" or page.name in FOLLOWED_WHOLE]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", _CODE.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
@pytest.mark.slow
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys, targetsent):
    for folder in ("examples", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for kind, code in examples(page):
        if kind == "sh":
            for command in re.findall(r"^targetsent (.*)", code, re.MULTILINE):
                status, _, errors = targetsent(*shlex.split(command))
                assert status == 0, errors
            continue
        exec(compile(code, page.name, "exec"), namespace)
        shown = [line.strip()[2:] for block in _SHOWN.findall(code) for line in block.splitlines()]
        assert capsys.readouterr().out.split() == " ".join(shown).split(), code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_reference_is_current():
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert page == reference_page(), "Run: python -m experiments reference"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(([^)#]+\.md)", PAGES[0].read_text("utf-8")))
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[1:]} - listed == set()
