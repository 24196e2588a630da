"""Arbitrary labels must score near chance, however the documents depend on each other."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import lsa_port as lp

WORDS = np.array([f"{a}{b}{c}x" for a in "bcdfghjklmnp" for b in "aeiou" for c in "bdfgklmnprstvz"])


def make_files(seed, files=24, paragraphs=12):
    """Each file has favourite words, and all of them end with the same greeting."""
    random, rows = np.random.default_rng(seed), []
    for file in range(files):
        own = random.choice(WORDS, 15)
        texts = [
            " ".join([*random.choice(own, 5), *random.choice(WORDS, 8)]) for _ in range(paragraphs)
        ]
        rows += [(text, f"f{file}", "ab"[file % 2]) for text in [*texts, "Thank you"]]
    return pd.DataFrame(rows, columns=["text", "speaker", "label"])


def test_the_turns_of_speakers_score_near_chance():
    table = make_files(0)
    study = lp.Study(table, text="text", label="label")
    result = study.evaluate()
    low, high = result.accuracy_interval
    assert result.units == 24
    assert result.accuracy < 0.65
    assert low < 0.5 < high
    assert (result.labels["fold"].groupby(table["speaker"]).nunique() == 1).all()
    assert study.evaluate("knn", test=0.3).accuracy < 0.7
    assert lp.Experiment().evaluate(study.corpus).accuracy < 0.65
    assert (lp.stratified_split(study.corpus).groupby(table["speaker"]).nunique() == 1).all()
    # The inner folds go by units too, so the model does not claim to know.
    assert study.classifier().predict_proba(make_files(1)["text"][:99]).max(axis=1).mean() < 0.65
    assert study.replace(unit=False).evaluate().accuracy > 0.85


@pytest.mark.parametrize("copy", ["RT @user{number}: {text}", "{text} {word}"])
def test_near_copies_score_near_chance(copy):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS, random.integers(5, 12))) for _ in range(150)]
    copies = [
        copy.format(number=number, text=text, word=random.choice(WORDS))
        for number, text in enumerate(texts * 2)
    ]
    corpus = lp.Corpus(texts + copies, labels=random.choice(["a", "b"], 150).tolist() * 3)
    assert lp.Study(corpus).evaluate().accuracy < 0.62
    assert lp.Experiment("knn").evaluate(corpus).accuracy < 0.62


def test_an_answer_that_several_respondents_give_is_not_learnt_by_heart():
    random = np.random.default_rng(0)
    answers = random.integers(40, size=300)
    table = pd.DataFrame(
        {
            "text": WORDS[answers],
            "label": random.integers(2, size=40)[answers],
            "who": np.arange(300) // 3,
        }
    )
    result = lp.Study(table, text="text", label="label", unit="who").evaluate("naive_bayes")
    assert result.units == 100
    assert result.accuracy < 0.6


def test_terms_are_tested_by_units_and_a_real_difference_is_still_found():
    false_marks = 0
    for seed in range(8):
        table = make_files(seed)
        is_marked = (table["label"] == "a") & (table.index % 2 == 0)
        table.loc[is_marked, "text"] += " marker"
        study = lp.Study(table, text="text", label="label")
        terms = study.class_terms("a")
        assert terms.loc["marker", "q_value"] < 0.05
        false_marks += (terms.drop("marker")["q_value"] < 0.05).sum()
    assert false_marks == 0
    assert (study.replace(unit=False).class_terms("a")["p_value"] < 0.01).sum() > 10
    term = terms.index[1]
    assert study.contingency(term, "a").p_value == pytest.approx(terms.loc[term, "p_value"])
    explanation = study.explain_class("a", held_out=0.25)
    assert explanation.terms[0] == "marker"
    trained = table["speaker"][study.docs.isin(explanation.members)]
    assert set(trained.value_counts()) <= {12, 13}


def test_too_few_units_are_described_and_not_tested():
    study = lp.Study(make_files(0, files=4), text="text", label="label")
    with pytest.warns(lp.LsaWarning):
        terms = study.class_terms("a")
    assert terms["chi_square"].max() > 4
    assert terms[["p_value", "q_value", "level"]].isna().all(axis=None)
    result = study.evaluate()
    assert (len(result.by_fold), result.accuracy_interval) == (4, None)
    with pytest.raises(lp.LsaError) as raised:
        study.replace(label="speaker").evaluate()
    assert raised.value.setting == "folds"


def test_independent_documents_get_wilsons_interval():
    expected = binomtest(30, 40).proportion_ci(method="wilson")
    assert lp.evaluate(["a"] * 40, ["a"] * 30 + ["b"] * 10).accuracy_interval == pytest.approx(
        expected
    )
