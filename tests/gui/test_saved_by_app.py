"""Work that the first release of the app saved must open, whole, in every later one."""

from pathlib import Path

import pytest

import lsa_port as lp
from lsa_port_gui.model.saved import as_json

SAVED = Path(__file__).with_name("saved_by_app_v1.lsa")


def holds(now, stored):
    """Whether every stored value is still there; later releases may add fields."""
    if isinstance(stored, dict):
        return all(holds(now[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_the_settings_choices_and_answers_of_version_1_survive(user):
    stored = lp.load_work(SAVED).settings["app"]
    user.open(SAVED)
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
    themes = user.go("themes").found.assignments.cat.codes + 1
    assert themes.tolist() == lp.kmeans(space, clusters).clusters.tolist()
