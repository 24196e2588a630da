import importlib
import sys
from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp


@pytest.mark.parametrize(
    ("name", "shown", "figures"),
    [("replicate_clustering", "Purity with LSA: 0.", 1), ("explain_classes", "\nlocation ", 2)],
)
def test_a_script_runs_on_a_small_corpus(name, shown, figures, tmp_path, monkeypatch, capsys):
    reviews = lp.example("reviews")
    records = pd.DataFrame({"id": reviews.names, "text": reviews.texts, "label": reviews.labels})
    records["labels"] = [[label] for label in reviews.labels]
    records["split"] = ["train"] * 150 + ["test"] * 50
    for corpus in ("20news", "reuters21578"):
        records.to_json(tmp_path / f"{corpus}.jsonl.gz", orient="records", lines=True)
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "replications")
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path), "--out", str(tmp_path)])
    assert importlib.import_module(name).main() == 0
    assert shown in capsys.readouterr().out
    assert len(list(tmp_path.glob("*.png"))) == figures
