import importlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a script with these texts in place of both corpora; gives its status and output."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "replications")

    def run(name, corpus):
        records = pd.DataFrame({"id": corpus.names, "text": corpus.texts, "label": corpus.labels})
        records["labels"] = [[label] for label in corpus.labels]
        records["split"] = np.where(records.index < 0.75 * len(records), "train", "test")
        for file in ("20news", "reuters21578"):
            records.to_json(tmp_path / f"{file}.jsonl.gz", orient="records", lines=True)
        monkeypatch.setattr(sys, "argv", [name, str(tmp_path), "--out", str(tmp_path)])
        return importlib.import_module(name).main(), capsys.readouterr().out

    return run


def planted_topics():
    """Twenty topics that share no word, so that the right clusters have a purity of 1."""
    random = np.random.default_rng(0)
    labels = [f"topic{number % 20}" for number in range(200)]
    texts = [" ".join(f"{label}w{n}" for n in random.integers(8, size=30)) for label in labels]
    return lp.Corpus(texts, labels=labels)


def test_both_libraries_find_planted_topics(run, tmp_path):
    status, printed = run("replicate_clustering", planted_topics())
    assert status == 0
    assert printed.count("LSA: 1.000 against scikit-learn's 1.000") == 2
    assert (tmp_path / "clustering.png").is_file()


def test_worse_clusters_fail_the_script(run, monkeypatch):
    kmeans = lp.kmeans
    monkeypatch.setattr(lp, "kmeans", lambda x, k, **options: kmeans(x, k // 2, **options))
    status, printed = run("replicate_clustering", planted_topics())
    assert status == 1
    # Ten clusters can each be right for one topic of the twenty.
    assert "with LSA: 0.500 FALLS SHORT of scikit-learn's 1.000" in printed


def test_grown_queries_beat_the_best_terms_by_chi_square(run, tmp_path):
    status, printed = run("explain_classes", lp.example("reviews"))
    means = next(line for line in printed.splitlines() if line.startswith("mean"))
    _, grown, *baselines = map(float, means.split()[1:])
    assert grown > max(baselines)
    assert status == 0
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_queries_for_the_wrong_class_fail_the_script(run, monkeypatch):
    explain = lp.explain_class

    def always_food(space, counts, labels, label, **options):
        if "terms" not in options:
            options |= {"terms": explain(space, counts, labels, "food").terms, "most_terms": 0}
        return explain(space, counts, labels, label, **options)

    monkeypatch.setattr(lp, "explain_class", always_food)
    status, printed = run("explain_classes", lp.example("reviews"))
    assert status == 1
    assert "FALL SHORT of 'χ² terms'" in printed
