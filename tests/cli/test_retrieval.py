from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp


@pytest.fixture
def evaluate(run):
    Path("queries.tsv").write_text("1\tboat\n")
    Path("qrels.txt").write_text("1 0 d1 1\n1 0 d2 1\n1 0 d3 1\n")
    return lambda *options: run("evaluate-search", "ship.csv", "queries.tsv", *options)


def test_the_means(evaluate):
    means = {row["by"]: row for row in evaluate("qrels.txt", "-k", 2, "--json").data["means"]}
    # Only d2 holds "boat", but d1 and d3 lie next to it in the space.
    assert (means["meaning"]["MAP"], means["words"]["MAP"]) == pytest.approx((1, 1 / 3))
    assert means["words"]["P@5"] == 1 / 5


def test_the_table_against_k_is_the_librarys(evaluate):
    assert evaluate("qrels.txt", "--by-k", "1,2,5", "-o", "k.csv").status == 0
    study = lp.Study(lp.example("ship"))
    expected = study.evaluate_search_by_k("queries.tsv", "qrels.txt", k=[1, 2, 5])
    assert pd.read_csv("k.csv", index_col="k").to_numpy() == pytest.approx(expected.to_numpy())


def test_a_figure_is_drawn(evaluate):
    assert evaluate("qrels.txt", "-o", "curve.svg").status == 0
    assert "<svg" in Path("curve.svg").read_text()


@pytest.mark.parametrize(
    "options", [[], ["qrels.txt", "--measure", "P@5"], ["qrels.txt", "--by-k", "--at", "3"]]
)
def test_refusals(evaluate, options):
    assert evaluate(*options).status == 2
