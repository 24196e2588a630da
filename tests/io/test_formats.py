from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.table.columns import Table


def test_the_manual_lists_every_format_that_can_be_read():
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
    table = page[page.index("| Format | Endings |") :].split("\n\n")[0].splitlines()[2:]
    rows = [
        f"| {each.name} | {' '.join(f'`{suffix}`' for suffix in each.suffixes)} "
        f"| {', '.join(each.kinds)} | {', '.join(each.writes)} |".replace("|  |", "| |")
        for each in lp.formats()
        if each.kinds
    ]
    assert sorted(table) == sorted(rows)


def test_a_format_has_a_reader_or_advice():
    assert [each for each in lp.formats() if bool(each.kinds) == bool(each.advice)] == []
    assert len({each.name for each in lp.formats()}) == len(lp.formats())


def test_content_decides_under_an_ending_that_says_little(tmp_path):
    for name in ("a.txt", "a.csv", "a", "a.zip"):
        (tmp_path / name).write_text("1 2\nship 0.5 1\n")
    names = [lp.format_of(path).name for path in sorted(tmp_path.iterdir())]
    assert names == ["word2vec text", "word2vec text", "word2vec text", "Zip archive"]
    assert lp.format_of(tmp_path).name == "Folder"


@pytest.mark.parametrize(("decimal", "first"), [(".", 1.2), (",", 1200)])
def test_a_table_of_texts_takes_a_decimal_mark(tmp_path, decimal, first):
    path = tmp_path / "a.csv"
    path.write_text("text;price\nThe room was quiet;1.200\nThe food was cold;2.500\n")
    assert "decimal" in lp.format_of(path).options_for("table")
    for table in (
        lp.read(path, decimal=decimal).table,
        lp.read_corpus([path], decimal=decimal).table,
        lp.read_table(path, decimal=decimal),
    ):
        assert Table(table, {"price": "number"}).column("price").numbers.iloc[0] == first


@pytest.mark.parametrize("option", ["decimal", "split", "separator", "header", "progress"])
def test_a_wrong_option_is_refused_by_its_name(tmp_path, option):
    (tmp_path / "a.csv").write_text("text\nThe room was quiet\n")
    with pytest.raises(lp.LsaError) as caught:
        lp.read(tmp_path / "a.csv", **{option: "wrong"})
    assert caught.value.setting == option


def test_every_reader_and_writer_takes_none_for_progress(tmp_path):
    m, table = lp.example("ship"), lp.example("reviews").table
    lp.write_matrix(m, tmp_path / "m.csv", progress=None)
    lp.write_table(table, tmp_path / "t.csv", progress=None)
    lp.save(lp.lsa(m, 2), tmp_path / "s.lsa", progress=None)
    assert lp.read(tmp_path / "m.csv", progress=None).shape == m.shape
    assert lp.read_matrix(tmp_path / "m.csv", progress=None).shape == m.shape
    assert len(lp.read_corpus(tmp_path / "t.csv", progress=None)) == len(table)
    assert lp.read_space(tmp_path / "s.lsa", progress=None).k == 2
    assert lp.load_work(tmp_path / "s.lsa", progress=None).space.k == 2


@pytest.mark.parametrize("text", [None, 0])
def test_a_series_may_be_called_0(text):
    corpus = lp.read_corpus(pd.Series(["a quiet room", "cold food"], name=0), text)
    assert list(corpus.texts) == ["a quiet room", "cold food"]
    assert corpus.table.columns.tolist() == [0]
