from pathlib import Path

import pandas as pd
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
    model = lp.Study(REVIEWS).classifier()
    assert table["probability"].tolist() == pytest.approx(
        model.predict_proba(table["text"]).max(axis=1).tolist()
    )


def test_classify_leads_with_macro_f_beside_the_baseline_and_names_what_it_never_finds(run):
    table = REVIEWS.table
    table.loc[0, "topic"], table.loc[1, "review"] = "parking", ""
    lp.write_table(table, "odd.csv")
    command = "classify", "odd.csv", "--label", "topic"
    expected, found = lp.Study("odd.csv", label="topic").evaluate(), run(*command, "--json").data
    assert {"accuracy", "micro_f", "macro_f", "accuracy_sd", "classes", "confusion"} < set(found)
    assert (found["never_found"], found["without_label"]) == (["parking"], ["d2"])
    assert found["baseline"]["accuracy"] == 40 / 200
    lines = run(*command).out.splitlines()
    assert lines[1].split()[:3] == ["macro", "F", f"{expected.summary()['macro_f']:.3f}"]
    assert lines[1].split()[-1] == f"{expected.baseline['macro_f']:.3f}"
    assert "Never found: parking." in lines


def test_classify_with_a_given_alpha_is_the_textbooks_naive_bayes(run):
    found = run("classify", "reviews.csv", "--method", "naive_bayes", "--alpha", 1, "--json").data
    expected = lp.Experiment().evaluate(COUNTS, REVIEWS.labels).summary()
    assert found["macro_f"] == pytest.approx(expected["macro_f"])


def test_classify_predicts_unlabelled_rows_and_lists_those_to_label_next(run):
    table = REVIEWS.table
    table.loc[80:, "topic"], table.loc[199, "review"] = None, ""
    lp.write_table(table, "some.csv")
    study, command = (
        lp.Study("some.csv", label="topic"),
        ("classify", "some.csv", "--label", "topic"),
    )
    assert run(*command, "-o", "out.csv").status == 0
    written = lp.read_table("out.csv")
    assert written["predicted"][:199].tolist() == study.predictions()["predicted"][:199].tolist()
    assert written["cross_validated"].astype(str).str.lower().tolist() == (
        ["true"] * 80 + ["false"] * 120
    )
    assert written["reason"].iloc[-1] == "The text is empty."
    listed = run(*command, "--label-next", 5, "--json", "-o", "next.csv").data["documents"]
    expected = study.label_next(5)
    assert [row["document"] for row in listed] == list(expected.index)
    assert lp.read_table("next.csv")["review"].tolist() == expected["text"].tolist()
    assert len(run(*command, "--label-next", 5).out.splitlines()) == 1 + 5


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
        ("classify reviews.csv --method naive_bayes -k 10", "Naive Bayes"),
        ("classify reviews.csv --alpha 1", "--alpha cannot apply"),
        ("classify reviews.csv --method bernoulli --alpha 0", "--alpha is a number above 0"),
        ("classify reviews.csv --label-next 5", "Every document has a label"),
        ("classify reviews.csv --predict ship.csv -o ship.csv", "also the input"),
        ("cluster texts -n 50", "50"),
        ("cluster texts -o out.csv", "with -n"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    status, out, err = run(*command.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


NEW_TEXT = "Chinese Chinese Chinese Tokyo Japan"


@pytest.mark.parametrize("alpha", [[], ["--alpha", 1]])
def test_naive_bayes_gives_the_textbooks_calculation(run, alpha):
    run("example", "china", "-o", "china.csv")
    command = ["classify", "china.csv", "--method", "naive_bayes", *alpha]
    china, other = 3 / 4 * (3 / 7) ** 3 / 14 / 14, 1 / 4 * (2 / 9) ** 5
    why = run(*command, "--why", NEW_TEXT, "--json").data
    steps = {step["step"]: step["China"] for step in why["steps"]}
    assert (steps["(prior)"], steps["chinese"]) == pytest.approx((3 / 4, 3 / 7))
    assert steps["(product)"] == pytest.approx(china)
    assert why["probability"] == pytest.approx(china / (china + other))
    assert "3/7" in run(*command, "--why", NEW_TEXT).out
    Path("new.txt").write_text(NEW_TEXT)
    assert "0.690" in run(*command, "--predict", "new.txt").out


def test_a_handful_of_documents_gets_the_folds_that_it_allows(run):
    run("example", "china", "-o", "china.csv")
    assert run("classify", "china.csv", "--json").data["folds"] == 4
    assert run("classify", "china.csv", "--folds", 5).status == 2


def test_a_terms_two_by_two_table(run):
    run("example", "japan", "-o", "japan.csv")
    command = ["terms", "japan.csv", "--class", "Japan", "--term", "Kyoto"]
    (table,) = run(*command, "--json").data["classes"]
    assert [table[cell] for cell in ("n11", "n10", "n01", "n00")] == [2, 0, 0, 3]
    assert table["expected"] == [pytest.approx([0.8, 1.2]), pytest.approx([1.2, 1.8])]
    assert (table["chi_square"], table["mutual_information"]) == pytest.approx((5, 0.970951))
    assert run(*command).out.count("1.8") == 1


def test_a_saved_matrix_with_labels_is_learnt_from(run):
    labels = ["sea"] * 3 + ["land"] * 3
    lp.Study(lp.example("ship"), labels=labels, k=2).save("ship.lsa")
    for name, *options in (["classify", "--method", "rocchio"], ["cluster", "-n", 2]):
        assert run(name, "ship.lsa", *options, "-o", "out.csv").status == 0
        assert lp.read_table("out.csv")["label"].tolist() == labels
    assert run("explain", "ship.lsa", "sea", "--held-out", 0, "--json").data["class"] == "sea"


def test_too_few_to_test_still_label_the_other_rows(run):
    Path("few.csv").write_text("text,label\na ship,sea\nthe tree,land\nship,\n")
    assert run("classify", "few.csv").status == 2
    assert run("classify", "few.csv", "-o", "out.csv").status == 0
    assert lp.read_table("out.csv")["predicted"].iloc[-1] == "sea"


def test_new_texts_are_read_from_the_studys_column(run):
    Path("old.csv").write_text("said,label\na ship at sea,sea\nthe old tall tree,land\n")
    Path("new.csv").write_text("text,said\nthe old tall tree,a ship at sea\n")
    Path("other.csv").write_text("id,text\n1,the old tall tree\n")
    for file, label in (("new.csv", "sea"), ("other.csv", "land")):
        (row,) = run("classify", "old.csv", "--predict", file, "--json").data["documents"]
        assert row["predicted"] == label


def test_points_go_by_distance(run):
    Path("points.csv").write_text("x,y,class\n1,1,a\n2,1,a\n8,9,b\n10,9,b\n")
    Path("new.csv").write_text("y,x\n9,9\n1.0,2.50\n")
    command = ["classify", "points.csv", "--method", "knn", "--json"]
    why = run(*command, "--neighbors", 3, "--votes", "majority", "--why", "9,9").data
    assert (why["predicted"], why["probability"]) == ("b", pytest.approx(2 / 3))
    assert run(*command, "--why", "9,9,9").status == 2
    new = run(*command, "--predict", "new.csv").data["documents"]
    assert [each["predicted"] for each in new] == ["b", "a"]
    assert run("cluster", "points.csv", "-n", 2, "--json").data["wcss"] == 2 * 0.5**2 + 2
    assert run("classify", "points.csv", "--neighbors", 3).status == 2


@pytest.mark.parametrize("names", ["", "place,"])
def test_points_without_labels(run, names):
    rows = ["1,1", "2,1", "3,-2", "9,9", "10,9"]
    lines = [f"{name},{row}" if names else row for name, row in zip("ABCDE", rows, strict=True)]
    Path("points.csv").write_text("\n".join([f"{names}x,y", *lines]))
    assert "--points" in run("cluster", "points.csv", "-n", 2).err
    outcome = run("cluster", "points.csv", "--points", "-n", 2, "-o", "out.csv", "--json")
    assert (outcome.err, outcome.data["wcss"]) == ("", pytest.approx(2 + 6 + 0.5))
    written = pd.read_csv("out.csv")
    assert written.groupby("cluster")["x"].apply(list).tolist() == [[1, 2, 3], [9, 10]]
    assert run("cluster", "reviews.csv", "--points").status == 2
    assert run("cluster", "points.csv", "--points", "-k", 1).status == 2


def test_an_example_keeps_the_names_of_its_documents(run):
    run("example", "landauer", "-o", "titles.csv")
    assert lp.read_corpus("titles.csv").names == lp.example("landauer").names


@pytest.mark.parametrize(
    ("typed", "ours"), [("--dims", "-k"), ("--minWordLength", "--min-word-length")]
)
def test_another_spelling_of_an_option_is_answered_with_ours(run, typed, ours):
    outcome = run("cluster", "reviews.csv", typed, 2)
    assert outcome.status == 2
    assert f" {ours}" in outcome.err
