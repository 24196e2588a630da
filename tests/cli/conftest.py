import json
from typing import NamedTuple

import pytest

import lsa_port as lp
from lsa_port.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder that holds texts/, reviews.csv and ship.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    titles = lp.example("landauer")
    for name, text in zip(titles.names, titles.texts, strict=True):
        (tmp_path / "texts" / f"{name}.txt").write_text(text, encoding="utf-8")
    reviews = lp.example("reviews")
    table = reviews.table.assign(id=reviews.names)
    lp.write_table(table, "reviews.csv")
    lp.write_matrix(lp.example("ship"), "ship.csv")

    def run(*arguments):
        return Outcome(main(list(map(str, arguments))), *capsys.readouterr())

    return run
