"""Files that releases 0.1.0 and 0.2.0 saved must open, and answer as they did then.

They hold real reviews, so they are kept with the public corpora and not in the project.
"""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp

pytestmark = pytest.mark.filterwarnings("ignore:Not in the vocabulary")

CLASSIFIERS = {
    "v1": ["decision_tree", "knn", "naive_bayes", "rocchio", "svm"],
    "v2": ["naive_bayes", "wording"],
}
SPACES = {"v1": ["app", "library"], "v2": ["app", "edited", "plain", "words"]}


@pytest.fixture(scope="module")
def released(corpora):
    return corpora / "released"


@pytest.fixture(scope="module")
def expected(released):
    return {
        "v1": json.loads((released / "v1" / "expected.json").read_bytes()),
        "v2": json.loads(gzip.decompress((released / "v2" / "expected.json.gz").read_bytes())),
    }


@pytest.fixture(params=["as released", "saved again"])
def open_study(request, released, tmp_path):
    def open_(version, name):
        study = lp.Study(released / version / f"{name}.lsa")
        if request.param == "as released":
            return study
        study.save(tmp_path / "again.lsa")
        return lp.Study(tmp_path / "again.lsa")

    return open_


def assert_ranking(scores, stored):
    assert list(scores.index) == list(stored)
    assert scores.tolist() == pytest.approx(list(stored.values()), abs=1e-9)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_every_file_is_tested(released, version):
    names = sorted(path.stem for path in (released / version).glob("*.lsa"))
    assert names == sorted(CLASSIFIERS[version] + SPACES[version])


@pytest.mark.parametrize(
    ("version", "name"),
    [(version, name) for version in CLASSIFIERS for name in CLASSIFIERS[version]],
)
def test_a_classifier_gives_the_same_probabilities(released, expected, version, name, tmp_path):
    model = lp.load(released / version / f"{name}.lsa")
    lp.save(model, tmp_path / "again.lsa")
    for each in (model, lp.load(tmp_path / "again.lsa")):
        found = each.predict_proba(expected[version]["new"])
        np.testing.assert_allclose(found, expected[version][name], rtol=0, atol=1e-9)


@pytest.mark.parametrize("version", CLASSIFIERS)
def test_naive_bayes_shows_its_calculation(released, expected, version):
    model = lp.load(released / version / "naive_bayes.lsa")
    steps = model.calculation(expected[version]["new"][0])
    assert steps.iloc[-1, 1:].tolist() == pytest.approx(expected[version]["naive_bayes"][0])
    factors = steps.loc[:"(product)"].iloc[:-1]
    logs = factors["count"].fillna(1) @ np.log(factors[model.classes])
    assert logs.tolist() == pytest.approx(steps.loc["(log product)", model.classes].tolist())


@pytest.mark.parametrize(("name", "k"), [("library", 12), ("app", 7)])
def test_a_space_of_version_1_finds_the_same_documents(released, expected, name, k):
    space = lp.load(released / "v1" / f"{name}.lsa")
    assert space.k == k
    assert_ranking(space.search(expected["v1"]["query"]), expected["v1"][name])


@pytest.mark.parametrize("name", ["library", "app"])
def test_a_study_of_version_1_has_the_same_texts_and_finds_the_same(open_study, expected, name):
    study, stored = open_study("v1", name), expected["v1"]
    assert list(study.corpus.texts) == stored["texts"]
    assert_ranking(study.search(stored["query"], by="meaning")["score"], stored[name])


def test_the_labels_and_notes_of_version_1_are_kept(open_study, expected):
    assert list(open_study("v1", "app").corpus.labels) == expected["v1"]["app_labels"]
    assert open_study("v1", "library").notes == {"note": "kept"}


@pytest.mark.parametrize("name", ["plain", "edited"])
def test_a_study_of_version_2_gives_the_same_answers(open_study, expected, name):
    study, stored = open_study("v2", name), expected["v2"][name]
    assert study.space.k == stored["k"]
    found = study.search(expected["v2"]["query"], by="meaning")
    assert_ranking(found["score"], stored["meaning"])
    assert study.themes().assignments.tolist() == stored["themes"]
    # The places were recorded to six decimals, with zeros for a document that has none.
    np.testing.assert_allclose(study.layout().fillna(0), stored["layout"], rtol=0, atol=1e-6)
    cells = study.corpus.table.astype(object).map(str, na_action="ignore")
    assert list(cells.columns) == list(stored["table"])
    for heading, column in stored["table"].items():
        assert filled(cells[heading]) == filled(column)


def filled(cells):
    return [None if pd.isna(cell) else cell for cell in cells]


def test_a_space_of_words_has_the_same_neighbors(released, expected):
    space = lp.load(released / "v2" / "words.lsa")
    assert space.docs.empty
    assert_ranking(space.neighbors("sound"), expected["v2"]["words"])


def test_the_apps_file_of_version_2_keeps_its_edits_and_choices(open_study):
    """No answers were recorded for it, so these are read from its manifest."""
    study = open_study("v2", "app")
    assert (study.space.k, study.settings.label, study.settings.drop) == (4, "topic", ("hotel",))
    assert study.themes().table.index[1] == "Sleep"
    assert study.notes["app"]["choices"]["search"]["text"] == "noisy room"
