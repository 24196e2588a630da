"""Results on a Series of texts have its index, so that they go straight into its DataFrame."""

import pandas as pd
import pytest

import lsa_port as lp

TEXTS = ["The soup was cold.", "The bed was too soft.", "A rude receptionist."]
INDEXES = {
    "default": pd.RangeIndex(3),
    "shuffled": pd.Index([2, 0, 1]),
    "dates": pd.date_range("2020-01-01", periods=3),
    "repeated numbers": pd.Index([7, 7, 1]),
    "repeated names": pd.Index(["a", "a", "b"], name="who"),
    "two levels": pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
}
CORPUS = lp.example("reviews")
MODEL = lp.Experiment().fit(CORPUS)
SPACE = lp.lsa(lp.weight(lp.textmatrix(CORPUS)), 10)
CALLS = {
    "predict": MODEL.predict,
    "predictions": lambda texts: MODEL.predictions(texts)["probability"],
    "predict_proba": lambda texts: MODEL.predict_proba(texts)["food"],
    "scores": lambda texts: MODEL.scores(texts)["food"],
    "project": lambda texts: SPACE.project(texts)[1],
    "similarity to one": lambda texts: lp.similarity(SPACE, "cold soup", texts),
    "similarity to all": lambda texts: lp.similarity(SPACE, texts).iloc[:, 0],
    "similarity in pairs": lambda texts: lp.similarity(SPACE, texts, TEXTS[::-1], paired=True),
    "score_essays": lambda texts: lp.score_essays(SPACE, texts, ["cold soup"])["score"],
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("call", CALLS)
def test_a_result_is_assigned_to_the_rows_that_it_came_from(call, index):
    table = pd.DataFrame({"text": TEXTS}, INDEXES[index])
    result = CALLS[call](table.text)
    assert result.index.equals(table.index)
    assert table.assign(result=result)["result"].tolist() == CALLS[call](TEXTS).tolist()


def test_pairs_of_series_with_different_indexes_are_named_by_both():
    first, second = pd.Series(TEXTS, [1, 2, 3]), pd.Series(TEXTS, [4, 5, 6])
    assert lp.similarity(SPACE, first, second, paired=True).index[0] == (1, 4)


@pytest.mark.parametrize("index", ["shuffled", "dates", "repeated"])
def test_a_studys_predictions_fit_both_its_dataframe_and_its_corpus(index):
    indexes = {
        "shuffled": range(59, -1, -1),
        "dates": pd.date_range("2020-01-01", periods=60),
        "repeated": [7, 8] * 30,
    }
    table = CORPUS.table[:60].assign(topic=[*CORPUS.labels[:40], *[None] * 20])
    by_name = lp.Study(lp.Corpus(table["review"], labels=table["topic"]))
    expected = by_name.predictions("rocchio")["predicted"].tolist()
    table.index = indexes[index]
    study = lp.Study(table, text="review", label="topic")
    found = study.predictions("rocchio")
    assert table.assign(p=found["predicted"])["p"].tolist() == expected
    assert lp.add_columns(study.corpus, found)["predicted"].tolist() == expected
    first = study.label_next(1)
    assert first["text"].iloc[0] in table.loc[first.index, "review"].tolist()


def test_documents_that_were_given_names_are_known_by_them():
    table = pd.DataFrame({"text": TEXTS, "id": ["soup", "bed", "desk"]}, [9, 4, 6])
    corpus = lp.Corpus(table["text"], table["id"][::-1])
    assert lp.Study(corpus).search("soup").index[0] == "soup"
    assert MODEL.predict(corpus).index.tolist() == ["soup", "bed", "desk"]
