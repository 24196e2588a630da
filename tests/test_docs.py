"""Runs the Python examples of the README and the manual."""

import re
from pathlib import Path

import matplotlib
import pytest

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
    assert names["lp"] is lp


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_names_every_public_name():
    named = set(re.findall(r"`(\w+)", (ROOT / "docs" / "api.md").read_text("utf-8")))
    assert {*lp.__all__, *lp.plot.__all__} - named == set()
