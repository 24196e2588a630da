"""Work that the app saved in format version 2 must open, whole, in every later release."""

from pathlib import Path

import pytest

import lsa_port as lp
from lsa_port_gui.model.saved import as_json

# Never write this file again: it stands for the files that users already have.
SAVED = Path(__file__).with_name("saved_by_app_v2.lsa")
# What the app showed before it saved.
ROWS = ("d1", "d7", "d22")
HITS = {"d22": 0.9994113, "d1": 0.3924905}
THEMES = [0, 1, 2, 2, 2, 3, 0, 1, 1, 3, 3, 1, 2, 1, 3, 3, 1, 1, 3, 2, 1, 2, 3, 1, 0]
NAMED = 7
SCORES = [0.4411255, 0.2857143]


def holds(now, stored):
    if isinstance(stored, dict):
        return all(holds(now[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_the_choices_filter_themes_and_answers_survive(user):
    user.open(SAVED)
    assert (user.message, user.state.is_fixed) == (None, False)
    assert holds(as_json(user.state.choices), lp.load_work(SAVED).settings["app"]["choices"])
    assert (user.state.settings.drop, user.state.space.k) == (("hotel",), 4)
    assert user.state.rows.names == ROWS
    assert user.go("search").hits.listing.scores["meaning"].to_dict() == pytest.approx(
        HITS, abs=1e-6
    )
    themes = user.state.study.themes().assignments
    assert (themes.factorize()[0].tolist(), themes.tolist().count("Sleep")) == (THEMES, NAMED)
    user.go("classify")
    assert user.page.runs.table()["macro F"].tolist() == pytest.approx(SCORES, abs=1e-6)
