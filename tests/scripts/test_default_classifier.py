import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp

REVIEWS = lp.example("reviews")
TABLE = pd.DataFrame(
    {
        "text": REVIEWS.texts,
        "label": REVIEWS.labels,
        "split": ["train", "train", "test"] * 66 + ["train"] * 2,
    }
)


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "benchmarks")
    return importlib.import_module("default_classifier")


def test_it_runs_every_tool_on_a_folder_of_tiny_corpora(script, tmp_path, capsys):
    stories = TABLE.assign(labels=[[label] for label in TABLE["label"]]).drop(columns="label")
    for name, table in {"banking77": TABLE, "norec": TABLE, "reuters21578": stories}.items():
        table.to_json(tmp_path / f"{name}.jsonl.gz", orient="records", lines=True)
    TABLE.rename(columns={"label": "sentiment"}).to_csv(tmp_path / "airline-tweets.csv.gz")
    script.run(tmp_path)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["macro", "F", "BANKING77", "NoReC", "Tweets", "R52"]
    expected = lp.Study(REVIEWS).evaluate(test=TABLE["split"].eq("test").to_numpy()).macro["f"]
    assert float(lines[1].split()[1]) == pytest.approx(expected, abs=5e-4)
    assert lines[4].startswith(script.TUNED)


@pytest.mark.parametrize(
    ("scores", "error", "miss"),
    [
        ([0.8, 0.7, 0.8, 0.804], 0.05, None),
        ([0.8, 0.7, 0.81, 0.8], 0.01, "below plain"),
        ([0.8, 0.7, 0.7, 0.81], 0.01, "0.010 below tuned"),
        ([0.8, 0.7, 0.7, 0.8], 0.06, "calibration error of Naive Bayes"),
    ],
)
def test_a_missed_figure_is_named(script, scores, error, miss):
    tools = [script.OURS, script.BAYES, script.PLAIN, script.TUNED]
    rows = [scores, [0.01, error, np.nan, np.nan]]
    found = script.misses_of({"tiny": pd.DataFrame(rows, ["macro F", "calibration error"], tools)})
    assert [miss in each for each in found] == [True] * bool(miss)


def test_the_calibration_error_weighs_each_bin_by_its_size(script):
    # Three claim 0.9 and are right 2/3 of the time; one claims 0.5 and is right.
    found = script.calibration_error(np.array([0.9, 0.9, 0.9, 0.5]), np.array([1, 1, 0, 1]))
    assert found == pytest.approx(3 / 4 * (0.9 - 2 / 3) + 1 / 4 * 0.5)


def test_labelling_and_folds_are_compared(script):
    assert script.labelling_gain(TABLE, 30, 20, 1).between(0.3, 1).all()
    assert script.five_folds(TABLE)["macro F"].between(0.6, 1).all()
