import datetime
import json
import sys
from contextlib import suppress

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.core.errors import collected_warnings
from lsa_port.io import limits

TEXTS, LABELS = ("the tea was cold", "a très long wait", "good cake"), ("x", "y", "x")
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})
RECORDS = FRAME.to_dict("records")
LAYOUTS = {
    **{
        each: FRAME.to_json(orient=each)
        for each in ("columns", "index", "records", "split", "table")
    },
    "lines": FRAME.to_json(orient="records", lines=True),
    "indented, one after another": "\n".join(json.dumps(each, indent=2) for each in RECORDS),
    "lists": json.dumps(FRAME.to_dict("list")),
    "rows": json.dumps([list(FRAME), *FRAME.to_numpy().tolist()]),
    "wrapped": json.dumps({"message": "ok", "count": 3, "results": RECORDS}),
    "wrapped twice": json.dumps({"meta": {"page": 1}, "data": {"items": RECORDS}}),
    "wrapped rows": json.dumps({"range": "A:B", "values": [list(FRAME), *FRAME.values.tolist()]}),
    "wrapped and keyed": json.dumps({"data": dict(zip("abc", RECORDS, strict=True))}),
    "in parts": json.dumps({"train": RECORDS[:2], "test": RECORDS[2:]}),
}


@pytest.mark.filterwarnings("ignore:.*orient='table'")
@pytest.mark.parametrize("name", ["a.json", "a.txt"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layouts_of_json(saved, layout, name):
    corpus = lp.read(saved(LAYOUTS[layout], name))
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    "value",
    [
        TEXTS,
        {"title": "Wishes", "answers": TEXTS},
        dict(zip(["a.txt", "b.txt", "c.txt"], TEXTS, strict=True)),
        {"x": TEXTS[:2], "y": TEXTS[2:]},
        [{"n": 1, "post": {"Meinung": each}} for each in TEXTS],
        {"Meinung": dict(enumerate(TEXTS)), "Note": dict(enumerate([1, 2, 3]))},
        {f"k{at}": {"Meinung": each, "Note": 1} for at, each in enumerate(TEXTS)},
    ],
    ids=range(7),
)
def test_json_without_a_field_called_text(saved, value):
    assert lp.read(saved(json.dumps(value), "a.json")).texts == TEXTS


def test_one_record_and_a_list_that_is_left_out(saved):
    assert lp.read(saved('{"text": "a b", "labels": ["x", "y"]}', "a.json")).labels == (("x", "y"),)
    path = saved(json.dumps({"data": RECORDS, "users": [{"id": 1}]}), "a.json")
    with pytest.warns(lp.LsaWarning, match="left out .* 'users'"):
        assert lp.read(path).texts == TEXTS


@pytest.mark.parametrize("text", ['["Hello," she said.]', '{"a": 1} is how a record looks.'])
def test_prose_that_starts_like_json_is_prose(saved, text):
    assert lp.read(saved(text, "a.txt")).texts == (text,)


def test_a_preview_of_json_lines(saved):
    assert len(lp.read_table(saved('{"text": "a"}\n' * 200 + "{", "a.jsonl"), rows=5)) == 5


SURVEY = pd.DataFrame({"q1": TEXTS, "q2": [1, 2, 9], "day": [datetime.date(2024, 1, 31)] * 3})
ABOUT = {
    "column_labels": ["How was it?", "Branch", None],
    "variable_value_labels": {"q2": {1: "North", 9: "Refused"}},
}


@pytest.mark.parametrize("name", ["a.sav", "a.zsav", "a.dta", "a.txt"])
def test_spss_and_stata(tmp_path, name):
    if name == "a.dta":
        pyreadstat.write_dta(SURVEY, tmp_path / name, **ABOUT)
    else:
        options = {"missing_ranges": {"q2": [9]}, "compress": name == "a.zsav"}
        pyreadstat.write_sav(SURVEY, tmp_path / name, **ABOUT, **options)
    corpus = lp.read(tmp_path / name, label="branch")
    assert corpus.texts == TEXTS
    assert corpus.labels == ("North", "2", "Refused" if name == "a.dta" else None)
    assert lp.table_text(corpus.table).endswith("good cake\tRefused\t2024-01-31\n")


def test_parquet(tmp_path):
    more = FRAME.assign(big=pd.array([2**62 + 1, None, 3], "Int64"), tags=[["p", "q"], [], None])
    more.set_axis(["a1", "a2", "a3"]).to_parquet(tmp_path / "a.parquet")
    corpus = lp.read(tmp_path / "a.parquet")
    assert (corpus.texts, corpus.labels, corpus.names) == (TEXTS, LABELS, ("a1", "a2", "a3"))
    assert lp.column_labels(corpus, "big") == (str(2**62 + 1), None, "3")
    assert lp.column_labels(corpus, "tags") == (("p", "q"), (), None)


def test_parquet_without_pyarrow_says_what_to_install(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(lp.LsaError, match="pip install pyarrow"):
        lp.read(saved(b"PAR1", "a.parquet"))


@pytest.mark.parametrize("suffix", [".sav", ".dta", ".parquet"])
def test_limits_and_damage(tmp_path, saved, monkeypatch, suffix):
    writers = {".sav": pyreadstat.write_sav, ".dta": pyreadstat.write_dta}
    writers.get(suffix, pd.DataFrame.to_parquet)(FRAME, path := tmp_path / f"a{suffix}")
    for content in (b"", b"text\na\n", path.read_bytes()[:200]):
        with pytest.raises(lp.LsaError, match="cut off or damaged"):
            lp.read(saved(content, f"b{suffix}"))
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    with pytest.raises(lp.TooLargeError, match="3 rows of 2 columns"):
        lp.read(path)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"PK\3\4", "a.numbers", "Numbers spreadsheet.*export it to Excel"),
        (b"SQLite format 3\0", "answers", "Database.*as CSV"),
        (b"\x80\x04", "a.pkl", "Python pickle"),
        (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV", "a.sav", "locked with a password"),
    ],
)
def test_what_cannot_be_read_is_called_by_its_name(saved, content, name, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read(saved(content, name))


keys = st.sampled_from(["text", "label", "data", "columns", "index", "schema", "0", "1", "a b"])
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | keys,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
)


@settings(max_examples=300)
@given(value=json_values)
def test_any_json_is_read_or_refused(tmp_path_factory, value):
    path = tmp_path_factory.mktemp("json") / "a.json"
    path.write_text(json.dumps(value))
    with collected_warnings(), suppress(lp.LsaError):
        corpus = lp.read(path)
        assert lp.table_text(corpus.table).count("\n") == len(corpus) + 1


def test_the_item_that_is_no_row_is_named(saved):
    with pytest.raises(lp.LsaError, match=r"Item 3 .* not a list"):
        lp.read_table(saved('[["text", "n"], ["a b", 1], {"n": 2}]', "a.json"))
