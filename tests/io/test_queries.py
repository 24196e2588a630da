"""Queries and judgements, in each form that they come in."""

import pandas as pd
import pytest

import lsa_port as lp

TEXTS = ["tall ship, old boat", "oak tree"]
RELEVANT = [["13", "14"], ["15"]]
BY_ID = {"1": TEXTS[0], "2": TEXTS[1]}
LONG = pd.DataFrame(
    {"query_id": [1, 1, 2, 2], "doc_id": [13.0, 14, 15, 16], "relevance": [2, 1, 1, 0]}
)


def assert_read(queries, judgements=None):
    table = lp.read_queries(queries, judgements)
    assert table.to_dict("list") == {"text": TEXTS, "relevant": RELEVANT}
    assert lp.read_queries(table).equals(table)
    assert lp.read_queries(table.to_dict("index")).equals(table)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("queries", "judgements"),
    [
        (dict(zip(TEXTS, [{13, 14}, 15], strict=True)), None),
        (pd.Series(["13; 14", "15"], TEXTS), None),
        (list(zip(TEXTS, RELEVANT, strict=True)), None),
        ({"query": TEXTS, "relevant": RELEVANT}, None),
        ([{"text": text, "relevant": d} for text, d in zip(TEXTS, RELEVANT, strict=True)], None),
        (pd.DataFrame({"Query": [TEXTS[0], None, TEXTS[1]], "Document": [13, 14, 15]}), None),
        (pd.DataFrame({"query": TEXTS, "relevant 1": [13, 15], "relevant 2": [14, None]}), None),
        (TEXTS, RELEVANT),
        (lp.Corpus(TEXTS, BY_ID), LONG),
        (TEXTS, dict(zip(TEXTS, RELEVANT, strict=True))),
        (BY_ID, LONG),
        (BY_ID, LONG.to_dict("records")),
        (BY_ID, LONG.set_index(["query_id", "doc_id"])),
        (BY_ID, [(1, 13), (1, 14), (2, 15)]),
        (pd.Series(BY_ID), {1: {13: 1, 14: 1}, 2: {15: 1, 16: 0}}),
        (pd.DataFrame({"id": [1, 2], "text": TEXTS}), pd.Series(RELEVANT, [1, 2])),
        (pd.Series(TEXTS), LONG),
    ],
)
def test_containers(queries, judgements):
    assert_read(queries, judgements)


def test_polars():
    polars = pytest.importorskip("polars")
    assert_read(polars.DataFrame({"query": TEXTS, "relevant": [[13, 14], [15]]}))
    assert_read(polars.Series(TEXTS), polars.DataFrame(LONG.to_dict("list")))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "query,relevant\n\"tall ship, old boat\",\"['13', '14']\"\noak tree,[15]\n"),
        ("a.csv", "Domanda;Rilevanti\ntall ship, old boat;13,14\noak tree;15\n"),
        ("a.csv", 'query, relevant\n"tall ship, old boat",13 14\n oak tree , 15\n'),
        ("a.tsv", "tall ship, old boat\t13 14\noak tree\t15\n"),
        ("a.json", '{"tall ship, old boat": [13, 14], "oak tree": ["15"]}'),
        (
            "a.jsonl",
            '{"id": "1", "text": "tall ship, old boat", "relevant": ["13", "14"]}\n'
            '{"id": "2", "text": "oak tree", "relevant": ["15"]}\n',
        ),
    ],
)
def test_one_file(write, name, text):
    assert_read(write(name, text))


def test_a_workbook(tmp_path):
    table = pd.DataFrame({"No.": [1, 2], "Query": TEXTS, "Relevant documents": ["13, 14", 15]})
    lp.write_table(table, tmp_path / "queries.xlsx")
    assert_read(tmp_path / "queries.xlsx")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("qrels", "1 0 13 1\n1 0 14 2\n2 0 15 1\n2 0 16 0\n"),
        ("smart.rel", "  01    13\t0\t0.000000\n  01    14\t0\t0.000000\n  02  15\t0\t0.000000\n"),
        ("cranqrel", "1 13 2\n1 14 4 \n2 15 1\n2 16 -1\n"),
        ("beir.tsv", "query-id\tcorpus-id\tscore\n1\t13\t1\n1\t14\t1\n2\t15\t1\n"),
        ("a.csv", "query,document,relevant\n1,13,yes\n1,14,yes\n2,15,yes\n2,16,no\n"),
        ("a.csv", "1,13\n1,14\n2,15\n"),
    ],
)
def test_judgements_in_a_file_of_their_own(write, name, text):
    judgements = write(name, text)
    assert_read(write("q.tsv", f"1\t{TEXTS[0]}\n2\t{TEXTS[1]}\n"), judgements)
    assert_read(write("q.txt", "\n".join(TEXTS)), judgements)


def test_the_judgements_of_a_missing_query_are_named():
    with pytest.warns(lp.LsaWarning, match="'9'"):
        assert_read(BY_ID, {1: [13, 14], 2: [15], 9: [1]})


@pytest.mark.parametrize(
    ("queries", "judgements", "setting"),
    [
        (TEXTS, None, "judgements"),
        (pd.DataFrame({"id": [1, 2], "text": TEXTS}), None, "judgements"),
        (BY_ID, {"q1": [13]}, "judgements"),
        (TEXTS, [[13]], "judgements"),
        (pd.DataFrame({"id": [1, 1], "text": TEXTS, "relevant": RELEVANT}), None, "queries"),
        (LONG.rename(columns={"query_id": "query"}), None, "queries"),
        ({}, None, "queries"),
        (BY_ID, pd.DataFrame(), "judgements"),
        (BY_ID, pd.DataFrame({"query": [None, 2], "document": [13, 15]}), "judgements"),
        (7, None, "queries"),
    ],
)
def test_the_argument_at_fault_is_named(queries, judgements, setting):
    with pytest.raises(lp.LsaError) as refused:
        lp.read_queries(queries, judgements)
    assert refused.value.setting == setting
