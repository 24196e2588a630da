"""A heading need not be a string, and may be one that Python takes for false."""

import pandas as pd
import pytest

import lsa_port as lp

pytestmark = pytest.mark.parametrize("heading", [0, 0.0, 7, ""])


def frame_with(role, heading):
    table = lp.example("reviews").table.iloc[::3].reset_index(drop=True)
    table = table.assign(key=[f"r{row}" for row in range(len(table))])
    columns = {"text": "review", "label": "topic", "name": "key"}
    table = table[list(columns.values())].rename(columns={columns[role]: heading})
    table.attrs = {}
    return table, columns | {role: heading}


@pytest.mark.parametrize("role", ["text", "label", "name"])
def test_a_column_has_any_role(role, heading, tmp_path):
    frame, columns = frame_with(role, heading)
    expected = [frame[columns[each]].tolist() for each in ("text", "label", "name")]
    study = lp.Study(frame, **columns)
    study.save(tmp_path / "a.lsa")
    for corpus in (
        lp.corpus_from_table(frame, **columns),
        lp.read_corpus(frame, **columns),
        study.corpus,
        lp.Study(study.corpus).corpus,
        lp.Study(tmp_path / "a.lsa").corpus,
    ):
        assert [list(corpus.texts), list(corpus.labels), list(corpus.names)] == expected
    more = frame.iloc[:2].replace({"r0": "s0", "r1": "s1"}).set_axis([100, 101])
    assert study.add(more).labels[-2:] == tuple(expected[1][:2])
    assert len(study.themes(3).assign(frame)) == len(frame)


def test_a_column_groups_filters_and_is_coded(heading):
    frame = frame_with("label", heading)[0]
    study = lp.Study(frame, text="review", label=False, name=False)
    first = frame[heading].iloc[0]
    size = int((frame[heading] == first).sum())
    assert study.by(heading).sizes[first] == size
    assert (study.column(heading) == first).sum() == size
    assert len(study.rows({heading: first})) == len(study.rows(lp.Filter({heading: first}))) == size
    labelled = study.replace(label=heading)
    assert labelled.labels == tuple(frame[heading])
    assert labelled.replace(label=False).labels is None
    assert labelled.code(["d1"], "new").labels == ("new", *frame[heading].iloc[1:])
    assert study.replace(column_kinds={heading: "text"}).columns().loc[heading, "kind"] == "text"


def test_false_is_not_that_heading(heading):
    frame = pd.DataFrame({"text": ["a b", "c d"], heading: ["x", "y"]})
    corpus = lp.corpus_from_table(frame, "text", label=False, name=False)
    assert (corpus.labels, corpus.names) == (None, ("d1", "d2"))
