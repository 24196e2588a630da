from collections import Counter

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

import lsa_port as lp


@pytest.fixture(scope="module")
def reviews():
    corpus = lp.example("reviews")
    counts = lp.textmatrix(corpus, stopwords=lp.stopwords("english"))
    return corpus, counts, lp.lsa(lp.weight(counts), 20)


def test_an_unknown_example_lists_the_others():
    with pytest.raises(
        lp.LsaError, match="'ship', 'japan', 'china', 'landauer', 'reviews'"
    ) as caught:
        lp.example("boats")
    assert caught.value.setting == "name"


def test_the_reviews_are_distinct_and_balanced(reviews):
    corpus = reviews[0]
    assert len(set(corpus.texts)) == 200
    assert Counter(corpus.labels) == dict.fromkeys(
        ["room", "food", "staff", "location", "price"], 40
    )
    assert set(corpus.table["stars"]) == {1, 2, 3, 4, 5}


@pytest.mark.parametrize(
    ("query", "synonym"), [("loud", "noisy"), ("affordable", "cheap"), ("waiter", "server")]
)
def test_a_search_of_the_reviews_finds_a_synonym(reviews, query, synonym):
    corpus, _, space = reviews
    hits = [corpus.text(name).lower() for name in space.search(query).index]
    assert any(synonym in text and query not in text for text in hits)


def test_the_topics_show_on_the_map_but_overlap(reviews):
    corpus, counts, space = reviews
    topics, places = np.array(corpus.labels), space.doc_coordinates(dims=[1, 2])
    assert cross_val_score(KNeighborsClassifier(7), places, topics).mean() > 0.65
    assert 0.8 < cross_val_score(MultinomialNB(), counts.to_scipy().T, topics).mean() < 0.95
