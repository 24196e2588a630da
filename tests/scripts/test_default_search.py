import importlib
import math
import sys
from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp


@pytest.fixture
def search(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "benchmarks")
    module = importlib.import_module("default_search")
    monkeypatch.setattr(module, "MOST_MILLISECONDS", math.inf)
    return module


@pytest.fixture
def benchmark(search, monkeypatch):
    def run(folder):
        monkeypatch.setattr(sys, "argv", ["benchmark", str(folder), "--only", "search"])
        return importlib.import_module("benchmark_defaults").main()

    return run


def write_collections(folder, judged):
    titles = lp.example("landauer")
    docs = pd.DataFrame({"id": titles.names, "text": titles.texts})
    queries = pd.DataFrame({"text": ["graph minors", "trees", "no one"], "relevant": judged})
    for name in ("med", "cisi", "cranfield", "cacm", "20news"):
        docs.to_json(folder / f"{name}.jsonl.gz", orient="records", lines=True)
        queries.to_json(folder / f"{name}.queries.jsonl.gz", orient="records", lines=True)


def test_it_passes_on_easy_queries_and_fails_on_wrong_judgements(benchmark, tmp_path, capsys):
    write_collections(tmp_path, [["m3", "m4"], ["m1", "m2", "m3"], []])
    assert benchmark(tmp_path) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["bm25s,", "with", "stems", *["1.000"] * 5] in rows
    assert ["study,", "defaults", *["1.000"] * 5] in rows
    write_collections(tmp_path, [["c4"], ["c4"], []])
    assert benchmark(tmp_path) == 1
    assert "Missed: the mean average precision is below 0.41" in capsys.readouterr().err


def test_a_missing_file_is_named(benchmark, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        benchmark(tmp_path)
    assert "med.jsonl.gz" in capsys.readouterr().err


def test_search_reaches_its_figures(search, corpora, monkeypatch):
    monkeypatch.setattr(search, "milliseconds", lambda folder: [0.0])
    assert search.run(corpora) == []
