from pathlib import Path

import pytest

import lsa_port as lp

REVIEWS = lp.example("reviews")
COUNTS = lp.count_corpus(REVIEWS, lp.StudyTokenizer("english", True, stopwords=lp.stopwords()))
SPACE = lp.lsa(lp.weight(COUNTS), 20)


def test_terms_lists_only_words_that_mark_each_class(run):
    scores = lp.chi_square(COUNTS, REVIEWS.labels)
    rows = run("terms", "reviews.csv", "--top", 4, "--json", "-o", "terms.csv").data["terms"]
    assert len(rows) == len(lp.read_table("terms.csv")) == 4 * 5
    for row in rows:
        assert row["direction"] == 1
        assert row["chi_square"] == pytest.approx(scores.loc[row["term"], row["class"]])
    best = lp.mutual_information(COUNTS, REVIEWS.labels)["room"].idxmax()
    lines = run("terms", "reviews.csv", "--class", "Room", "--by", "mutual_information").out
    assert lines.splitlines()[1].split()[0] == best


def test_classify_cross_validates_as_the_library_does(run):
    expected = lp.Experiment("rocchio", terms=200, k=10).evaluate(COUNTS, REVIEWS.labels, folds=3)
    command = (
        "classify",
        "reviews.csv",
        "--method",
        "rocchio",
        "--terms",
        200,
        "-k",
        10,
        "--folds",
        3,
    )
    found = run(*command, "--json", "-o", "out.csv").data
    assert found["accuracy"] == pytest.approx(expected.summary()["accuracy"])
    assert lp.read_table("out.csv")["predicted"].tolist() == expected.labels["predicted"].tolist()
    assert "mean of 3 folds" in run(*command).out


def test_classify_labels_a_new_file_and_keeps_its_columns(run):
    Path("new.csv").write_text("who;text\nA;The soup was tasty\nB;A noisy, tiny room\n")
    assert run("classify", "reviews.csv", "--predict", "new.csv", "-o", "out.xlsx").status == 0
    table = lp.read_table("out.xlsx")
    assert table[["who", "predicted"]].to_numpy().tolist() == [["A", "food"], ["B", "room"]]
    model = lp.naive_bayes(COUNTS, REVIEWS.labels)
    assert table["probability"].tolist() == pytest.approx(
        model.predict_proba(table["text"]).max(axis=1).tolist()
    )


def test_cluster_compares_numbers_or_finds_the_librarys_clusters(run):
    expected = lp.kmeans(SPACE, 5)
    found = run("cluster", "reviews.csv", "-k", 20, "-n", 5, "--json", "-o", "out.csv").data
    assert found["documents"] == expected.clusters.to_dict()
    assert found["purity"] == pytest.approx(lp.purity(REVIEWS, expected))
    assert lp.read_table("out.csv")["cluster"].tolist() == expected.clusters.tolist()
    assert "silhouette" in run("cluster", "texts").out


def test_explain_grows_the_librarys_query(run):
    expected = lp.explain_class(SPACE, COUNTS, REVIEWS.labels, "price", held_out=0.25)
    steps = run("explain", "reviews.csv", "price", "-k", 20, "--json").data["steps"]
    assert [step["term"] for step in steps] == list(expected.terms)
    assert [step["held_out"] for step in steps] == pytest.approx(
        expected.table["held_out"].tolist()
    )
    assert "example" in run("explain", "reviews.csv", "1", "--label", "stars").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("terms texts", "needs labels"),
        ("classify ship.csv", "needs labels"),
        ("explain reviews.csv drinks", "The classes are 'food'"),
        ("classify reviews.csv -k 10", "Naive Bayes"),
        ("classify reviews.csv --predict ship.csv -o ship.csv", "also the input"),
        ("cluster texts -n 50", "50"),
        ("cluster texts -o out.csv", "with -n"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    status, out, err = run(*command.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
