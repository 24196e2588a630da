"""Runs the Python examples of the README and the manual, and follows their links."""

import re
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

import lsa_port as lp

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning", "ignore:.*non-interactive")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    titles = lp.example("landauer")
    Path("texts").mkdir()
    for name, text in zip(titles.names, titles.texts, strict=True):
        Path("texts", f"{name}.txt").write_text(text, encoding="utf-8")
    names = {}
    for code in examples(page):
        exec(compile(code, page.name, "exec"), names)
    pyplot.close("all")
    assert names["lp"] is lp


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each link and picture within the project."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', text)
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in found]


def anchors(page):
    """Those that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links(PAGES[0])}


def test_the_pages_that_the_code_names_exist():
    folders = (ROOT / name for name in ("lsa_port", "gui", "scripts"))
    code = "".join(path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py"))
    named = set(re.findall(r"docs/[\w-]+\.md", code))
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_api_page_names_every_public_name():
    named = set(re.findall(r"`(\w+)", (ROOT / "docs" / "api.md").read_text("utf-8")))
    assert {*lp.__all__, *lp.plot.__all__} - named == set()
