"""What a cell means is the library's to say, so every view agrees with it and with the others."""

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port_gui.model import coding, filtering, grids
from lsa_port_gui.model.sheet import Sheet

pytestmark = pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")

MOODS = ["Good", "good", "bad", "GOOD", "Good", "bad", None, "Good"] * 4
COUNTS = {"Good": 20, "bad": 8}


def reviews_with(heading, cells):
    texts = lp.example("reviews").texts[::6][: len(cells)]
    return pd.DataFrame({"review": texts, heading: cells})


def open_moods(user, heading, **settings):
    study = lp.Study(reviews_with(heading, MOODS), text="review", k=4, **settings)
    study.save(user.folder / "moods.lsa")
    user.open(user.folder / "moods.lsa")
    return study


@pytest.mark.parametrize("heading", ["mood", 0])
def test_classes_groups_filters_and_colours_agree_with_the_library(user, heading):
    study = open_moods(user, heading, label=heading)
    state = user.state
    assert pd.Series(study.labels).value_counts().to_dict() == COUNTS
    assert set(state.classes) == set(study.classes) == set(COUNTS)
    assert coding.summarise_labels(state, None)["labelled"].to_dict() == COUNTS

    page = user.go("themes")
    user.click(page.figures.buttons["Groups"])
    assert page.groups.found.sizes.to_dict() == study.by(heading).sizes.to_dict() == COUNTS

    page = user.go("map")
    user.pick(page.colour, f"Colour by {heading}")
    assert page.map.table()["colour"].value_counts().to_dict().items() >= COUNTS.items()

    page = user.go("documents")
    choices = filtering.values_of(state.study, heading)
    assert choices == {None: 4, **COUNTS}
    for value, count in choices.items():
        page.controller.use_filter(filtering.with_condition(lp.Filter(), heading, [value]))
        user.settle()
        assert len(page.view.names) == count == len(study.rows({heading: [value]}))
    assert filtering.values_in(state.study, heading, state.study.docs[3]) == ["Good"]


@pytest.mark.parametrize("heading", ["mood", 0])
def test_a_typed_label_joins_its_class_in_the_view_the_script_and_the_file(user, heading):
    open_moods(user, heading, label=False)
    user.pick(user.window.prepare.label_column, str(heading))
    assert coding.label_counts(user.state.labels) == COUNTS
    assert user.exported_script()["study"].labels == user.state.labels

    page = user.go("documents")
    page.view.typed.emit(user.state.study.docs[6], heading, " gOOd ")
    user.settle()
    study = user.state.study
    assert coding.label_counts(study.labels) == {"Good": 21, "bad": 8}
    assert coding.coded_subject(study) == str(heading)
    assert coding.columns_to_label(study) == [f"{heading} (coded)"]
    assert coding.labels_in(study, heading) == study.labels
    user.menu("Save", user.folder / "mine.lsa")
    for other in (user.exported_script()["study"], lp.Study(user.folder / "mine.lsa")):
        assert other.labels == study.labels
        assert other.table()[heading].fillna("").tolist() == [each or "" for each in MOODS]


def test_leaving_out_a_value_takes_it_from_a_filter_in_any_spelling():
    rule = filtering.without_values(lp.Filter({"mood": ["GOOD", "bad"]}), "mood", ["Good"])
    assert rule == lp.Filter({"mood": ["bad"]})


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["1,5", "10,25", "", "2,75", "0,5"], [4, 0, 3, 1, 2]),
        (["$1,200.50", "$900.00", "$80.25", "", "$100.00"], [2, 4, 1, 0, 3]),
        (["31.01.2024", "01.02.2024", "15.12.2023", "", "20.01.2024"], [2, 4, 0, 1, 3]),
        (["Agree", "Strongly disagree", "", "Disagree", "Strongly agree"], [1, 3, 0, 4, 2]),
        (["week 10", "Week 2", "", "WEEK 10", "week 2"], [1, 4, 0, 3, 2]),
    ],
    ids=["decimal commas", "money", "dates", "rating", "spellings"],
)
def test_a_column_sorts_by_what_its_cells_mean(cells, order):
    sheet = Sheet.of(lp.Study(reviews_with("value", cells), text="review", label=False), [], None)
    assert sheet.in_order(np.arange(5), 1, is_rising=True).tolist() == order


def test_the_ends_of_a_range_pick_every_number():
    study = lp.Study(reviews_with("price", ["63.422", "2.620", "100", ""]), text="review")
    low, high, different = filtering.range_of(study, "price")
    assert (low, high, different) == ("2.62", "100", 3)
    assert len(study.rows({"price": {"from": low, "to": high}})) == 3


@pytest.mark.parametrize(
    ("typed", "value"), [("2,5", 2.5), ("2.125", 2.125), (" ", 0), ("1e2", 100)]
)
def test_a_cell_of_a_matrix_is_read_as_a_typed_matrix_is(typed, value):
    _, edit = grids.edit_cell("ship", "d1", typed)
    study, _ = edit.apply(lp.Study(lp.example("ship")), lambda stage, done: None)
    assert study.counts["ship", "d1"] == value


@pytest.mark.parametrize("typed", ["x", "1,000", "1e999", "1\t2", "1\nother\t2"])
def test_what_is_not_one_plain_number_is_refused_for_a_cell(typed):
    with pytest.raises(lp.LsaError):
        grids.edit_cell("ship", "d1", typed)
