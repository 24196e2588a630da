"""Themes, groups and the map carry the index of the table that was studied."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import lsa_port as lp

SIZE = 60
RANDOM = np.random.default_rng(0)
INDEXES = {
    "filtered": pd.Index(np.sort(RANDOM.choice(200, SIZE, replace=False))),
    "shuffled": pd.Index(RANDOM.permutation(SIZE)),
    "repeated": pd.Index(RANDOM.integers(0, 9, SIZE)),
    "strings": pd.Index([f"d{n + 1}" for n in RANDOM.permutation(SIZE)], name="document"),
    "repeated strings": pd.Index([f"d{n + 1}" for n in RANDOM.integers(0, 9, SIZE)]),
    "dates": pd.date_range("2024-01-01", periods=SIZE)[RANDOM.permutation(SIZE)],
    "pairs": pd.MultiIndex.from_product([["b", "a"], range(SIZE // 2)]),
}


def study_of(table):
    return lp.Study(table, text="review", label=False, k=10)


@pytest.fixture(scope="module")
def plain():
    """The same rows under the index 0, 1, 2 ..., where a label is a position."""
    table = lp.example("reviews").table[:SIZE].reset_index(drop=True)
    return table.assign(day=[f"2025-03-{1 + row % 9:02}" for row in range(SIZE)])


@pytest.fixture(scope="module")
def expected(plain):
    return study_of(plain).themes(3)


@pytest.fixture(scope="module", params=INDEXES)
def table(request, plain):
    return plain.set_axis(INDEXES[request.param])


@pytest.fixture(scope="module")
def themes(table):
    return study_of(table).themes(3)


def test_whole_results_go_beside_the_table(table, themes, expected):
    beside = table.assign(
        theme=themes.assignments,
        fit=themes.fit,
        read=themes.study.column("topic"),
        again=themes.assign(table)["theme"],
    )
    assert beside["theme"].tolist() == expected.assignments.tolist()
    assert beside["fit"].tolist() == pytest.approx(expected.fit.tolist())
    assert themes.mentions.equals(expected.mentions.set_axis(table.index))
    assert themes.mentions_in(table).equals(themes.mentions)
    assert beside["read"].tolist() == table["topic"].tolist()
    assert beside["again"].tolist() == expected.assign(table["review"].tolist())["theme"].tolist()


def test_partial_results_have_the_labels_of_their_rows(table, themes, expected):
    name = themes.names[1]
    assert themes.documents(name).index.equals(table.index[expected.documents(name).index])
    quotes = themes.quotes(2)
    assert quotes.index.equals(table.index[expected.quotes(2).index])
    for doc, quote in quotes.sort_values("document")[["document", "quote"]].to_numpy():
        assert quote in themes.study.corpus.texts[themes.study.docs.get_loc(doc)]
    assert themes.passages(name).index.equals(table.index[expected.passages(name).index])
    is_member = expected.mentions[name].to_numpy()
    is_food, is_first = (table["topic"] == "food").to_numpy(), table["day"] == "2025-03-01"
    assert themes.by("topic").documents("food").equals(table.index[is_food])
    assert themes.over("day").documents(theme=name).equals(table.index[is_member])
    assert themes.over("day").documents("2025-03-01").equals(table.index[is_first])


def test_what_one_call_returns_picks_the_same_rows_in_another_or_is_refused(table, themes):
    study, food = themes.study, themes.by("topic").documents("food")
    is_food = table["topic"] == "food"
    assert set(themes.quotes(9, where=is_food)["document"]) <= set(study.docs[is_food])
    if table.index.is_unique:
        assert list(study.subset(food).corpus.texts) == table["review"][is_food].tolist()
        shuffled = themes.mentions.sample(frac=1, random_state=0)
        assert study.by("topic", shuffled).counts.equals(themes.by("topic").counts)
    else:
        with pytest.raises(lp.LsaError):
            study.subset(food)
        with pytest.raises(lp.LsaError):
            study.by("topic", themes.assignments[::-1])


def test_an_export_has_each_rows_own_theme(table, themes, expected, tmp_path):
    themes.export(tmp_path / "t.csv")
    written = pd.read_csv(tmp_path / "t.csv")
    assert written["review"].tolist() == table["review"].tolist()
    assert written["theme"].tolist() == expected.assignments.tolist()


def test_the_map_has_each_rows_own_place_and_colour(table, themes, expected):
    layout, ax = themes.study.layout(), Figure().subplots()
    assert layout.index.equals(table.index)
    np.testing.assert_allclose(layout, expected.study.layout())
    drawn = lp.plot.document_map(layout, ax, colors=themes.assignments)
    colours = [list(drawn.colors)[code] for code in ax.lines[0].coloring.codes if code >= 0]
    assert colours == [name for name in expected.assignments if name != "other"]


def test_a_report_is_the_same_under_any_index(table, themes, expected, plain, tmp_path):
    for name, found, rows in (("a", themes, table), ("b", expected, plain)):
        found.study.report(
            tmp_path / f"{name}.html", ["summary", "themes"], where=rows["stars"] > 2
        )
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
