import pytest

import lsa_port as lp


def names(outcome):
    return [hit["document"] for hit in outcome.data["hits"]]


@pytest.mark.parametrize("by", [None, "meaning", "words"])
def test_json_has_the_cosine_beside_the_three_scores(run, by):
    expected = lp.Study("reviews.csv").search("noisy room", by=by)
    data = run("search", "reviews.csv", "noisy room", "--json", *["--by", by] * bool(by)).data
    assert data["by"] == (by or "both")
    for field, column in {"cosine": "meaning", "score": "score", "words": "words"}.items():
        assert [hit[field] for hit in data["hits"]] == pytest.approx(list(expected[column]))


def test_the_ship_example_reads_097_beside_050(run):
    lines = [line.split() for line in run("search", "ship.csv", "ship ocean").out.splitlines()]
    assert (lines[0], lines[2]) == (["document", "meaning", "words"], ["2", "d2", "0.975", "0.500"])


@pytest.mark.parametrize(
    "typed",
    [
        ["room", "-hotel", "-kitchen", "-k", "9"],
        ["-hotel", "room", "-k9", "-kitchen"],
        ["-hotel -kitchen room", "-k=9"],
        ["room", "--without", "hotel", "-k", "9", "-kitchen"],
    ],
)
def test_a_minus_word_is_not_taken_for_an_option(run, typed):
    outcome = run("search", "reviews.csv", *typed, "--json")
    assert sorted(outcome.data["excluded"]) == ["hotel", "kitchen"]
    assert names(outcome) == list(lp.Study("reviews.csv", k=9).search("room -hotel -kitchen").index)
    assert "Without" in outcome.err


def test_a_phrase_and_a_negative_number(run):
    corpus = lp.read_corpus("reviews.csv")
    outcome = run("search", "reviews.csv", '"thin walls"', "-5", "-3rd", "--json")
    holders = [name for name in corpus.names if "thin wall" in corpus.text(name).lower()]
    assert sorted(names(outcome)) == sorted(holders) != []


def test_where_takes_either_value_of_a_column_and_every_column(run):
    where = ["--where", "stars=1", "--where", "stars=2", "--where", "Topic = Food"]
    table = lp.read_table("reviews.csv").set_index("id").query("stars <= 2 and topic == 'food'")
    outcome = run("search", "reviews.csv", "cold", *where, "--top", 200, "--json")
    assert set(names(outcome)) == set(table.index)
    assert "as stars=5" in run("search", "reviews.csv", "cold", "--where", "stars").err
    assert "this study has no table" in run("search", "ship.csv", "ship", "--where", "a=b").err


def test_a_space_without_counts_says_that_it_searches_by_meaning(run):
    run("fit", "reviews.csv", "-o", "bare.lsa")
    assert "by meaning alone" in run("search", "bare.lsa", "noisy").err
    assert "--with-texts" in run("search", "bare.lsa", "noisy", "-room").err
