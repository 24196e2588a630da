import importlib
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts" / "replications"


@pytest.fixture
def script(monkeypatch):
    """Imports a script, with its command line set to the given arguments."""
    monkeypatch.syspath_prepend(SCRIPTS)

    def load(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return importlib.import_module(name)

    return load


@pytest.mark.parametrize(
    ("name", "shown", "figures"),
    [
        ("replicate_ship", "0.974639  |  0.974639", 2),
        ("replicate_landauer", "3.340884, 2.541701, 2.353944", 2),
        ("replicate_help_topics", "17 of 17 results agree with R", 1),
    ],
)
def test_a_replication_agrees_with_r(name, shown, figures, script, tmp_path, capsys):
    assert script(name, "--out", tmp_path / "new").main() == 0
    assert shown in capsys.readouterr().out
    assert len(list((tmp_path / "new").glob("*.png"))) == figures


def test_a_mismatch_is_named_and_fails_the_script(script, tmp_path, capsys, monkeypatch):
    ship = script("replicate_ship", "--out", tmp_path)
    monkeypatch.setitem(ship.recorded()["ship"], "raw_cosine", 0.5 + 1e-9)
    assert ship.main() == 1
    assert "Mismatch: Its cosine with d2, in the raw matrix" in capsys.readouterr().out


def test_average_precision(script):
    precision = script("retrieval").average_precision(["a", "x", "b"], {"a", "b", "missed"})
    assert precision == pytest.approx((1 / 1 + 2 / 3 + 0) / 3)


def test_retrieval_names_a_missing_file(script, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        script("retrieval", tmp_path).main()
    assert "med.jsonl.gz" in capsys.readouterr().err


def test_retrieval_reaches_its_targets(script, corpora, capsys):
    assert script("retrieval", corpora).main() == 0
    rows = {line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines()}
    assert float(rows["MED"][2]) >= 0.68 > float(rows["MED"][0])
    assert float(rows["CISI"][2]) >= 0.22
