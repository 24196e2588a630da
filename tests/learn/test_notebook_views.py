"""Every result of ``text`` and ``learn`` shows its content in a notebook, and text stays text."""

import inspect

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import lsa_port as lp

TERM, LABEL, NAME = "<img/src=x>", "<script>a&b", "<u>"
CORPUS = lp.Corpus(
    [[TERM, f"w{at}"] if at < 15 else ["tree", f"w{at}"] for at in range(30)],
    [f"{NAME}{at}" for at in range(30)],
    [LABEL] * 15 + ["land"] * 15,
)
COUNTS = lp.textmatrix(CORPUS)
SPACE = lp.lsa(lp.weight(COUNTS), 2)


def explanation():
    return lp.explain_class(SPACE, COUNTS, CORPUS, LABEL, terms=[TERM], most_terms=1)


OWN_TAGS = {"div", "p", "strong", "em", "mark", "table", "thead", "tbody", "tr", "th", "td"}

RESULTS = {
    "Corpus": (lambda: CORPUS, [TERM, LABEL, NAME, "20 more"]),
    "Corpus, empty": (lambda: lp.Corpus([]), ["0 documents"]),
    "Tokenizer": (lambda: lp.Tokenizer(stopwords=[TERM], ngrams=(2, 3)), [TERM, "english"]),
    "Tokenizer of tm": (
        lambda: lp.tm_matrix(CORPUS, [("removeWords", [NAME])]).recipe.tokenizer,
        [f"removeWords({NAME})"],
    ),
    "StudyTokenizer": (lambda: lp.StudyTokenizer(drop=["ship"]), ["ship"]),
    "Snippet": (lambda: lp.snippet(f"{TERM} ship {NAME}", ["ship"]), [f"{TERM} ship {NAME}"]),
    "Contingency": (lambda: lp.contingency(COUNTS, CORPUS, TERM, LABEL), ["30.00", "10.83", "7.5"]),
    "term_table": (lambda: lp.term_table(COUNTS, CORPUS, LABEL), [TERM]),
    "chi_square": (lambda: lp.chi_square(COUNTS, CORPUS), [TERM, LABEL]),
    "Classifier": (lambda: lp.naive_bayes(COUNTS, CORPUS), [LABEL, TERM, "15"]),
    "Classifier in a space": (lambda: lp.svm(SPACE, CORPUS), [LABEL, TERM]),
    "Classifier by wording": (lambda: lp.Experiment("wording").fit(CORPUS), [LABEL, TERM]),
    "Classifier of several labels": (
        lambda: lp.knn(COUNTS, [[label] for label in CORPUS.labels]),
        [LABEL, "threshold"],
    ),
    "Experiment": (lambda: lp.Experiment(counting={"stopwords": [TERM]}), [TERM, "naive_bayes"]),
    "Evaluation": (lambda: lp.evaluate(CORPUS, ["land"] * 30), [LABEL, "accuracy 0.500", "recall"]),
    "Clustering": (lambda: lp.kmeans(SPACE, 2), [TERM, NAME, "15"]),
    "Clustering of rows": (lambda: lp.kmeans(pd.DataFrame({NAME: [1, 2, 9]}), 2), [NAME, "1.5"]),
    "Hierarchy": (lambda: lp.hierarchical(SPACE), ["30 leaves", "height"]),
    "Explanation": (lambda: explanation(), [LABEL, TERM]),
    "Explanation, empty": (lambda: explanation().undo(), [TERM]),
    "Step": (lambda: explanation().steps[0], [TERM, NAME]),
}


@pytest.mark.parametrize(("make", "expected"), RESULTS.values(), ids=list(RESULTS))
def test_the_view_shows_the_content_as_text(make, expected):
    page = BeautifulSoup(make()._repr_html_(), "html.parser")
    assert {tag.name for tag in page.find_all()} <= OWN_TAGS | {"style"}
    assert [text for text in expected if text not in page.get_text()] == []


def test_a_snippet_marks_its_words():
    assert "a <mark>ship</mark> &lt;" in lp.snippet("a ship <", ["ship"])._repr_html_()


def test_no_class_lacks_a_view():
    things = (getattr(lp, name) for name in (*lp.text.__all__, *lp.learn.__all__))
    assert [x for x in things if inspect.isclass(x) and not hasattr(x, "_repr_html_")] == []
