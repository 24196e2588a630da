"""Work that a release of the app saved must open, whole, in every later one."""

from pathlib import Path

import pytest

import lsa_port as lp
from lsa_port_gui.model.saved import as_json

# Never write these again: they stand for the files that users already have.
VERSION_1 = Path(__file__).with_name("saved_by_app_v1.lsa")
VERSION_2 = Path(__file__).with_name("saved_by_app_v2.lsa")
# What the app showed before it saved the second.
ROWS = ("d1", "d7", "d22")
HITS = {"d22": 0.9994113, "d1": 0.3924905}
THEMES = [0, 1, 2, 2, 2, 3, 0, 1, 1, 3, 3, 1, 2, 1, 3, 3, 1, 1, 3, 2, 1, 2, 3, 1, 0]
NAMED = 7
SCORES = [0.4411255, 0.2857143]


def holds(now, stored):
    """Whether every stored value is still there; later releases may add fields."""
    if isinstance(stored, dict):
        return all(holds(now[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_the_settings_choices_and_answers_of_version_1_survive(user):
    stored = lp.load_work(VERSION_1).settings["app"]
    user.open(VERSION_1)
    assert (user.message, user.state.is_fixed) == (None, False)
    words = {"stemming": True, "drop": ["eps"], "max_word_length": 20, "remove_xml": False}
    fit = {"best_terms": 10, "selection": "mutual_information", "k": 3}
    assert holds(user.state.settings.to_dict(), words | fit | stored["settings"]["weighting"])
    clusters = stored["themes"]["count"]
    assert holds(as_json(user.state.choices), stored["choices"])

    corpus = lp.example("landauer")
    counts = lp.textmatrix(corpus, stemming=True, stopwords=["eps"])
    best = lp.select_terms(counts, corpus.labels, 10, "mutual_information")
    space = lp.lsa(best * lp.gw_idf(best), 3)
    expected = space.search("human computer", relevant=["c3"]).to_dict()
    assert user.go("search").hits.listing.scores["meaning"].to_dict() == pytest.approx(expected)
    themes = user.go("themes").found.assignments
    assert list(themes.factorize()[0]) == list(lp.kmeans(space, clusters).clusters.factorize()[0])


def test_the_choices_filter_themes_and_answers_of_version_2_survive(user):
    user.open(VERSION_2)
    assert (user.message, user.state.is_fixed) == (None, False)
    assert holds(as_json(user.state.choices), lp.load_work(VERSION_2).settings["app"]["choices"])
    assert (user.state.settings.drop, user.state.space.k) == (("hotel",), 4)
    assert user.state.rows.names == ROWS
    assert user.go("search").hits.listing.scores["meaning"].to_dict() == pytest.approx(
        HITS, abs=1e-6
    )
    themes = user.state.study.themes().assignments
    assert (themes.factorize()[0].tolist(), themes.tolist().count("Sleep")) == (THEMES, NAMED)
    user.go("classify")
    assert user.page.runs.table()["macro F"].tolist() == pytest.approx(SCORES, abs=1e-6)
