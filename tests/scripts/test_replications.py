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
