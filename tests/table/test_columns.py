import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.table.columns import cell_for


def study_of(cells, heading, **options):
    table = pd.DataFrame({"text": "slow service", heading: cells})
    return lp.Study(table, text="text", name=False, **options)


def column_of(cells, kind=None):
    return study_of(cells, "q", column_kinds=kind and {"q": kind}).column("q")


@pytest.mark.parametrize(
    ("heading", "cells", "kind"),
    [
        ("branch", ["north", "south"] * 4, "category"),
        ("member", [True, False] * 4, "category"),
        ("member", [0, 1] * 4, "category"),
        ("place", ["02135", "10001", "94110"] * 4, "category"),
        ("store_id", [11, 17, 230] * 4, "category"),
        ("store_id", [1, 2, 3] * 4, "category"),
        ("member", [0, 1, "NA"] * 4, "category"),
        ("product code", [11, 17, 230] * 4, "category"),
        ("zip", [10001, 94110, 60601] * 4, "category"),
        ("item", ["1.1", "1.2", "1.10", "2.1"] * 4, "category"),
        ("price", ["1.1", "1.10", "2.50", "17"] * 4, "number"),
        ("phone", range(5550100, 5550900, 13), "id"),
        ("Phone calls", [0, 3, 14, 40] * 4, "number"),
        ("Code coverage", [61.5, 80, 97.25] * 4, "number"),
        ("Phone call date", ["2024-01-31", "2024-02-01"] * 4, "date"),
        *(
            (each, [1, 2, 4, 5] * 4, "rating")
            for each in ("Phone support", "ID check", "Dress code")
        ),
        ("Caller ID", ["Poor", "Good", "Excellent"] * 4, "rating"),
        ("mood", ["#WOW!", "#WHY?"] * 4, "category"),
        ("stars", [1, 2, 5, None], "rating"),
        ("stars", ["1,5", "2", "4,5"], "rating"),
        ("age", [19, 44, 71, 44], "number"),
        ("year", [1605, 1851, 1922], "date"),
        ("row", range(1, 40), "id"),
        ("userId", range(1000, 2000, 37), "id"),
        ("mail", [f"user{n}@example.org" for n in range(30)], "id"),
        ("more", [f"it was far too loud in room {n}" for n in range(30)], "text"),
        ("notes", [None, "", "#N/A", "#DIV/0!", "#WERT!", "#VALEUR!", "#NOME?"], "empty"),
    ],
)
def test_the_kind_of_a_column_is_found(heading, cells, kind):
    assert study_of(cells, heading).columns()["kind"].to_dict() == {"text": "text", heading: kind}


@pytest.mark.parametrize(
    "steps",
    [
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly Agree"],
        ["sehr unzufrieden", "eher zufrieden", "sehr zufrieden"],
        ["Pas du tout d’accord", "Plutôt d’accord"],
        ["1 - Poor", "2", "10 - Superb"],
        ["1 star", "2 stars", "5 stars"],
        ["★☆☆", "★★☆", "★★★"],
    ],
)
def test_a_rating_has_its_order(steps):
    column = column_of([*steps[::-1], steps[-1]])
    assert column.cat.ordered
    assert column.cat.categories.tolist() == steps


def test_an_answer_beside_the_scale_is_reported():
    with pytest.warns(lp.LsaWarning, match="Don't know"):
        assert column_of(["good", "poor", "Don't know"]).isna().tolist() == [False, False, True]


def test_an_order_can_be_given():
    cells = ["hot", "cold", "Warm"]
    assert column_of(cells, ["cold", "warm", "hot"]).cat.codes.tolist() == [2, 0, 1]
    assert column_of(pd.Categorical(cells, cells, ordered=True)).cat.codes.tolist() == [0, 1, 2]
    with pytest.raises(lp.LsaError, match="from low to high"):
        column_of(cells, "rating")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "1.200", "17", "NA"], [1.5, 1200, 17, np.nan]),
        (["$1,200", "$3.25", "$17"], [1200, 3.25, 17]),
        (["15%", "2,5 %", "80%"], [15, 2.5, 80]),
        ([1.234, 2.345, 17], [1.234, 2.345, 17]),
        (["63.422", "2.620", "100"], [63.422, 2.62, 100]),
        (["63.422", "2.620", "1.000.000"], [63422, 2620, 1e6]),
        (["１２．５", "１，２００", "１７％"], [12.5, 1200, 17]),
        (["1,200", "950", "17"], [1200, 950, 17]),
        (["1,200", "0,950", "17"], [1.2, 0.95, 17]),
        ([63.422, "2,5", 100, "n/a"], [63.422, 2.5, 100, np.nan]),
    ],
)
def test_numbers_are_read_one_way_and_the_table_stays(cells, numbers):
    study = study_of(cells, "q")
    np.testing.assert_array_equal(study.column("q"), numbers)
    assert study.corpus.table["q"].tolist() == cells


def test_thousands_follow_the_decimal_mark_of_the_file(tmp_path):
    (tmp_path / "a.csv").write_text("text;paid\nzu laut;1.200\nzu kalt;950\nzu teuer;2.500\n")
    with pytest.warns(lp.LsaWarning, match="decimal mark"):
        assert lp.Study(tmp_path / "a.csv").column("paid").tolist() == [1200, 950, 2500]


@pytest.mark.parametrize(
    ("separator", "other", "decimal", "first"),
    [
        (",", "7", None, 63.422),
        (",", '"7,5"', None, 63.422),
        ("\t", "7", None, 63.422),
        ("\t", "7,5", None, 63422),
        (";", "7,5", None, 63422),
        (";", "7.5", None, 63.422),
        (";", "7", ".", 63.422),
        (";", "7.5", ",", 63422),
        (",", "7", ",", 63422),
    ],
)
@pytest.mark.parametrize("last", ["100", "3.125"])
def test_the_file_decides_on_thousands_and_a_small_number_does_not(
    separator, other, decimal, first, last, tmp_path
):
    cells = {"loud music": "63.422", "cold soup": "2.625", "slow waiter": last}
    rows = [["text", "q", "other"], *([text, cell, other] for text, cell in cells.items())]
    (tmp_path / "a.csv").write_text("\n".join(map(separator.join, rows)))
    study = lp.Study(tmp_path / "a.csv", **({"decimal": decimal} if decimal else {}))
    study.save(tmp_path / "a.lsa")
    assert study.column("q").iloc[0] == lp.Study(tmp_path / "a.lsa").column("q").iloc[0] == first
    assert lp.table_text(study.corpus.table[["q"]]).split() == ["q", "63.422", "2.625", last]


@pytest.mark.parametrize(
    ("cells", "usual"),
    [
        (["GOOD", "good", "GOOD"], "GOOD"),
        (["GOOD", "good", "Good"], "Good"),
        (["us", "US"], "US"),
        (["a  b", "a b"], "a b"),
    ],
)
def test_a_category_goes_by_its_commonest_spelling_in_any_order(cells, usual):
    for order in permutations(cells):
        column = lp.Table(pd.DataFrame({"q": order})).column("q")
        assert column.label_counts == {usual: len(cells)}
        assert cell_for(column, cells[0].swapcase()) == usual


def test_other_words_with_the_same_score_stay_other_classes():
    column = lp.Table(pd.DataFrame({"q": ["mixed", "positive", "neutral", "negative"]})).column("q")
    assert column.labels == ("mixed", "positive", "neutral", "negative")
    assert column.scores == {"negative": 1, "mixed": 2, "neutral": 2, "positive": 3}


def test_ids_that_differ_in_case_are_told_apart():
    column = lp.Table(pd.DataFrame({"q": ["aB", "Ab", "c", "d", "e", "f"]}), {"q": "id"}).column(
        "q"
    )
    assert np.flatnonzero(column.rows_with("Ab")).tolist() == [1]


def test_values_sort_before_other_cells_and_blanks_have_no_rank():
    cells = ["10", "9,5", "soon", None, "n/a", "100", "2", "2", "-1"]
    column = lp.Table(pd.DataFrame({"q": cells})).column("q")
    np.testing.assert_array_equal(column.ranks, [3, 2, 5, np.nan, np.nan, 4, 1, 1, 0])
    assert column.label_counts == {"-1": 1, "2": 2, "9,5": 1, "10": 1, "100": 1, "soon": 1}


def test_a_column_knows_its_labels_in_the_spelling_of_more_rows():
    column = lp.Table(pd.DataFrame({"q": ["good", "bad", None]})).column("q")
    assert column.gives(["Good", "bad", None])
    assert not column.gives(["bad", "good", None])
    assert not column.gives(["good", "bad", "bad"])


@pytest.mark.parametrize(
    ("cells", "labels", "said"),
    [
        (["a", "b", "a; b"], ("a", "b", ("a", "b")), "several labels: 'a; b'"),
        (["1", "2", "3", "none"], ("1", "2", "3", None), "no label: 'none'"),
    ],
)
def test_a_label_that_is_not_its_cell_is_reported(cells, labels, said):
    with pytest.warns(lp.LsaWarning, match=said):
        assert study_of(cells, "q", label="q").labels == labels


def test_a_subset_keeps_the_spelling_of_its_labels():
    with lp.collected_warnings():
        study = study_of(["Tax", "Tax", "Tax", "tax", "jobs"], "q", label="q").subset([3, 4])
    assert study.labels == tuple(study.column("q")) == ("Tax", "jobs")
    assert study.by("q").sizes.to_dict() == {"jobs": 1, "Tax": 1}


@pytest.mark.parametrize(
    ("cells", "kind", "labels", "size"),
    [
        (["a", "b", "a, b"], "category", ("a", "b", "a, b"), 1),
        (["a", "c", "a, b"], "multiple", ("a", "c", ("a", "b")), 2),
        (["1", "2", "3", "none"], "category", ("1", "2", "3", "none"), 1),
    ],
)
def test_a_given_kind_holds_for_labels_and_filters_too(cells, kind, labels, size):
    with lp.collected_warnings():
        study = study_of(cells, "q", label="q", column_kinds={"q": kind})
        later = study_of(cells, "q", label="q").replace(column_kinds={"q": kind})
        assert study.labels == later.labels == labels
    assert len(study.rows({"q": cells[0]})) == study.by("q").sizes[cells[0]] == size


def test_categories_ignore_case_and_sort_by_their_numbers():
    column = column_of(["Ward 10", "ward  10", "Ward 10", "Ward 2", "NA"])
    assert column.cat.categories.tolist() == ["NA", "Ward 2", "Ward 10"]
    assert column.index.tolist() == [0, 1, 2, 3, 4]


def test_several_answers_in_a_cell():
    parted = [("bus",), ("bus", "tram"), ("tram",), None]
    assert column_of(["bus", "bus; tram", "tram", ""]).tolist() == parted
    assert column_of([["bus"], ["bus", "tram"], ["tram"], []]).tolist() == parted
    places = ["Lyon, France", "Nice, France", "Lyon, France"]
    assert column_of(places).tolist() == places
    assert column_of(places, "multiple").iloc[0] == ("Lyon", "France")


def test_labels_without_a_table_are_a_column_and_a_matrix_has_none():
    study = lp.Study(lp.Corpus(["red wine", "cold beer"], labels=["b", "a"]))
    assert study.by("label").sizes.to_dict() == {"a": 1, "b": 1}
    matrix = lp.Study(lp.example("ship"))
    assert matrix.columns().empty
    with pytest.raises(lp.LsaError, match="did not come from a table"):
        matrix.by("label")


@pytest.mark.parametrize("kinds", [{"p": "number"}, {"q": "colour"}, {"q": ["a", "a"]}, "date"])
def test_wrong_kinds_are_refused(kinds):
    with pytest.raises(lp.LsaError) as raised:
        study_of([1], "q", column_kinds=kinds)
    assert raised.value.setting == "column_kinds"


def test_kinds_stay_out_of_files_that_have_no_table(tmp_path):
    study = study_of([1, 2], "q", column_kinds={"q": "number"}, global_weight=None)
    study.settings.save(tmp_path / "a.json")
    assert "column_kinds" not in json.loads((tmp_path / "a.json").read_text())
    study.save(tmp_path / "a.lsa", "space")
    assert not lp.Study(tmp_path / "a.lsa").settings.column_kinds


def test_a_column_that_its_workbook_hides_is_flagged(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        table = pd.DataFrame({"text": ["too slow", "too loud"], "pay": ["low", "high"]})
        table.to_excel(book, index=False)
        book.sheets["Sheet1"].set_column(1, 1, options={"hidden": True})
    assert lp.Study(tmp_path / "a.xlsx").columns()["hidden"].tolist() == [False, True]


def test_moments_within_one_second_are_told_apart():
    cells = ["2024-01-01 10:00:00.5", "2024-01-01 10:00:00.500", "2024-01-01 10:00:00.25"]
    column = lp.Table(pd.DataFrame({"q": cells})).column("q")
    assert column.kind == "date"
    assert column.rows_with(cells[0]).tolist() == [True, True, False]


def test_texts_that_differ_after_a_nul_are_two_categories():
    for dtype in (object, "str"):
        table = lp.Table(pd.DataFrame({"q": ["a\0b", "a\0c", "a\0b"]}, dtype=dtype))
        assert table.column("q").label_counts == {"a\0b": 2, "a\0c": 1}


def test_marks_out_of_different_totals_are_different_answers():
    cells = ["3/5", "3/10", "4/5", "5/5", "5/10"] * 2
    column = lp.Table(pd.DataFrame({"q": cells})).column("q")
    assert (column.kind, column.labels) == ("category", tuple(cells))


def test_labels_are_warned_of_as_they_are_under_the_kind_that_was_given():
    cells = ["none", "1", "2", "3"] * 2
    with pytest.warns(lp.LsaWarning, match="no label"):
        study_of(cells, "Stops", label="stops")
    study = study_of(cells, "Stops", label="stops", column_kinds={"stops": "category"})
    assert study.labels == tuple(cells)
    assert study.add(["late"]).labels == (*cells, None)


def test_the_labels_of_a_corpus_are_spelt_as_those_of_a_column(tmp_path):
    corpus = lp.Corpus(["a ship", "a boat", "a tree"], labels=["Good", "good", ["bad", "Good"]])
    with pytest.warns(lp.LsaWarning, match="'good'"):
        study = lp.Study(corpus)
    assert study.labels == ("Good", "Good", ("bad", "Good"))
    study.save(tmp_path / "labels.lsa")
    assert lp.Study(tmp_path / "labels.lsa").labels == study.labels


def test_a_day_or_a_month_picks_all_its_times():
    study = study_of(pd.date_range("2024-01-30", periods=12, freq="6h"), "q")
    wanted = ["2024-01-31", "2024-01", pd.Timestamp("2024-01-31"), "2024-01-31 06:00"]
    assert [len(study.rows({"q": each})) for each in wanted] == [4, 8, 1, 1]


def test_a_price_has_no_three_decimals():
    assert column_of(["1.200 €", "950 €", "12.000 €"]).tolist() == [1200, 950, 12000]
    assert column_of(["1.859 €", "1.75 €", "2 €"]).tolist() == [1.859, 1.75, 2]
