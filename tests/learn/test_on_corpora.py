import importlib
from pathlib import Path

import pytest

import lsa_port as lp


@pytest.fixture
def loaders(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "replications")
    return importlib.import_module("corpora")


@pytest.mark.filterwarnings("ignore:In the split that was given")
def test_reuters_reaches_the_published_micro_f_of_rocchio(corpora, loaders):
    corpus = loaders.reuters(corpora)
    counting = {"stemming": True, "stopwords": lp.stopwords("english"), "remove_numbers": True}
    experiment = lp.Experiment("rocchio", {"contrast": 0.5}, counting=counting)
    result = experiment.evaluate(corpus, test=loaders.is_test(corpus))
    assert (len(result.labels), len(result.classes)) == (3019, 90)
    assert result.micro["f"] >= 0.85


def test_on_webkb_bernoulli_peaks_early_and_multinomial_holds(corpora, loaders):
    corpus = loaders.webkb(corpora)
    counts = lp.textmatrix(corpus, remove_xml=True)
    best = lp.mutual_information(counts, corpus)["course"].nlargest(10).index
    assert {"syllabus", "homework", "assignments", "instructor"} <= set(best)
    multinomial, bernoulli = (
        lp.Experiment(options={"model": model}, selection="mutual_information")
        .curve(counts, corpus, values=[100, 10_000])["accuracy"]
        .tolist()
        for model in ("multinomial", "bernoulli")
    )
    assert multinomial[1] >= multinomial[0] > 0.85
    assert bernoulli[0] > 0.85 > 0.8 > bernoulli[1]
