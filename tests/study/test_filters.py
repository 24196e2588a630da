"""One rule picks the rows of a subset, a search, a table and a label."""

import datetime
import json
import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp

CSV = """\
text,stars,when,branch
The front desk was rude,1,2024-01-31 23:30:00,Oslo
Rude waiters at the desk in front,2,2024-02-01 08:00:00,Bergen
,3,2024-02-29 12:00:00,Oslo
the  front desk was RUDE,10,,
A kind waiter,,2024-03-01 00:00:00,Bergen
,5,2024-03-02 00:00:00,Oslo
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    (path := tmp_path_factory.mktemp("filters") / "answers.csv").write_text(CSV)
    with lp.collected_warnings():
        return lp.Study(path, language="english").compute()


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        ({}, [0, 1, 2, 3, 4, 5]),
        ({"columns": {"branch": "oslo"}}, [0, 2, 5]),
        ({"columns": {"branch": [None, "Bergen"]}}, [1, 3, 4]),
        ({"columns": {"branch": {"not": "Oslo"}}}, [1, 3, 4]),
        ({"columns": {"text": {"not": None}}}, [0, 1, 3, 4]),
        ({"columns": {"branch": []}}, []),
        ({"columns": {"stars": {"from": 2, "to": np.int64(10)}}}, [1, 2, 3, 5]),
        ({"columns": {"stars": {"to": "2"}, "branch": "Oslo"}}, [0]),
        ({"columns": {"when": {"from": "2024-02-01", "to": "2024-02-29"}}}, [1, 2]),
        ({"columns": {"when": {"to": datetime.date(2024, 1, 31)}}}, [0]),
        ({"columns": {"when": {"to": pd.Timestamp("2024-02-29 11:00")}}}, [0, 1]),
        ({"search": "waiter"}, [1, 4]),
        ({"search": "desks rude"}, [0, 1, 3]),
        ({"search": '"front desk"'}, [0, 3]),
        ({"search": "waiter -rude"}, [4]),
        ({"search": "zebra"}, []),
        ({"names": ["d5", "d2", "gone"]}, [1, 4]),
        ({"names": []}, []),
        ({"skip_blanks": True}, [0, 1, 3, 4]),
        ({"skip_repeats": True}, [0, 1, 2, 4, 5]),
        ({"skip_repeats": True, "columns": {"stars": {"from": 5}}}, [3, 5]),
    ],
)
def test_a_filter_picks_these_rows_also_after_json_and_repr(study, conditions, rows):
    rule = lp.Filter(**conditions)
    saved = lp.Filter(**json.loads(json.dumps(rule.to_dict())))
    assert rule == saved == eval(f"lp.{rule!r}")
    assert hash(rule) == hash(saved)
    assert bool(rule) == bool(conditions)
    names = [f"d{row + 1}" for row in rows]
    assert study.rows(saved).tolist() == study.table(where=rule).index.tolist() == names


def test_a_filter_cannot_be_changed_and_is_equal_by_value():
    branches, stars = ["Oslo"], {"from": 2}
    rule = lp.Filter({"branch": branches, "stars": stars, "when": {"not": [None]}}, names=["d1"])
    same = lp.Filter({"when": {"not": None}, "stars": {"from": 2.0}, "branch": "Oslo"}, "", "d1")
    branches.append("Bergen")
    stars["to"] = 3
    rule.to_dict()["columns"]["branch"].append("Bergen")
    for part, key in [
        (rule.columns, "branch"),
        (rule.columns["branch"], 0),
        (rule.columns["stars"], "from"),
        (rule.columns["when"]["not"], 0),
        (rule.names, 0),
    ]:
        with pytest.raises(TypeError):
            part[key] = 1
    with pytest.raises(AttributeError):
        rule.search = "rude"
    assert len({rule, same, pickle.loads(pickle.dumps(rule)), deepcopy(rule), rule.replace()}) == 1
    assert rule != rule.replace(columns={"branch": "Bergen"})


def test_a_subset_a_search_and_a_label_take_the_same_rule(study):
    rule = lp.Filter({"stars": {"from": 2}}, search="rude")
    assert study.subset(rule).docs.tolist() == ["d2", "d4"]
    assert sorted(study.search("desk", where=rule).index) == ["d2", "d4"]
    assert study.code(rule, "x").codes().index.tolist() == ["d2", "d4"]


def test_a_value_that_no_row_has_is_an_error_and_in_a_filter_a_warning(study):
    with pytest.raises(lp.UnknownNameError, match="No row has 'Paris'"):
        study.rows({"branch": ["Paris", "Bergen"]})
    with pytest.warns(lp.LsaWarning, match="No row has 'Paris'"):
        assert len(study.rows(lp.Filter({"branch": ["Paris", "Bergen"]}))) == 2


@pytest.mark.parametrize(
    ("conditions", "setting", "words"),
    [
        ({"columns": {"stars": {"above": 2}}}, "where", "a range such as"),
        ({"columns": {"stars": {"from": "soon"}}}, "where", "not a number"),
        ({"columns": {"when": {"from": "soon"}}}, "where", "not a date"),
        ({"columns": {"when": {"from": 3}}}, "where", "not a date"),
        ({"columns": {"branch": {"from": 2}}}, "where", "no numbers or dates"),
        ({"columns": {"town": "Oslo"}}, "where", "'town'"),
        ({"columns": "stars"}, "columns", "dict"),
        ({"search": 5}, "search", "text"),
        ({"names": [1]}, "names", "documents"),
    ],
)
def test_a_bad_condition_is_named(study, conditions, setting, words):
    with pytest.raises(lp.LsaError, match=words) as caught:
        study.rows(lp.Filter(**conditions))
    assert caught.value.setting == setting


def test_a_range_takes_dates_and_numbers_as_they_are_written_locally():
    frame = pd.DataFrame({"text": "a ship", "day": ["31.01.2024", "02.02.2024", "13.12.2023"]})
    study = lp.Study(frame.assign(price=["9,5", "10,25", "100"]), text="text", language=None)
    assert study.rows({"day": {"from": "2024"}}).tolist() == [0, 1]
    assert study.rows({"price": {"from": 10}}).tolist() == [1, 2]


def test_a_matrix_has_blanks_repeats_and_a_table_of_names():
    study = lp.Study(lp.TextMatrix([[1, 0, 1, 0], [2, 0, 2, 1]], ["ship", "sea"]))
    assert study.rows(lp.Filter(skip_blanks=True, skip_repeats=True)).tolist() == ["d1", "d4"]
    assert study.table(study.counts.sum(axis=0).rename("words")).to_dict("list") == {
        "document": ["d1", "d2", "d3", "d4"],
        "words": [3, 0, 3, 1],
    }


@given(st.lists(st.none() | st.integers(-3, 3), min_size=1, max_size=8), st.integers(-3, 3))
def test_a_range_is_that_of_pandas(cells, low):
    frame = pd.DataFrame({"text": "a ship", "n": pd.array([*cells, 0], "Int64")})
    study = lp.Study(frame, language=None)
    expected = frame["n"].between(low, low + 2)
    assert study.rows({"n": {"from": low, "to": low + 2}}).equals(study.rows(expected))
