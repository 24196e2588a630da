from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp


@pytest.fixture
def themes(run):
    return lp.Study("reviews.csv").themes(5)


def test_themes_are_the_librarys(run, themes):
    data = run("themes", "reviews.csv", "-n", 5, "--by", "stars", "--json").data
    assert data["documents"] == themes.assignments.to_dict()
    assert (data["rules"], data["found_in"]) == (themes.rules, themes.found_in)
    for name, raised in themes.mentions.items():
        assert [name in each for each in data["mentions"].values()] == raised.tolist()
    assert [row["quote"] for row in data["quotes"]] == themes.quotes(2)["quote"].tolist()
    assert tuple(data["groups"]["stars"]["findings"]) == themes.by("stars").findings


def test_edits_go_by_the_printed_numbers_and_are_saved(run, themes):
    edits = "--merge-themes", "4,5", "--rename", "5=Rest", "--split-theme", 1
    assert run("themes", "reviews.csv", "-n", 5, *edits, "-o", "s.lsa").status == 0
    assert "Rest" in run("themes", "s.lsa", "-o", "out.csv").out
    expected = themes.merge(3, 4, name="Rest").split(themes.names[0]).assignments
    assert lp.read_table("out.csv")["theme"].tolist() == expected.tolist()


@pytest.fixture
def three(run):
    """Three plain themes, of 12, 10 and 8 texts."""
    texts = ["dirty room"] * 12 + ["cold soup"] * 10 + ["rude staff"] * 8 + ["wifi"]
    lp.write_table(pd.DataFrame({"text": texts}), "three.csv")
    return lambda *options: run("themes", "three.csv", "-n", 3, *options, "--json")


def test_a_number_follows_its_theme_through_edits_that_reorder_them(three):
    edits = ["--add-words=3=wifi,soup,dirty", "--remove-words=3=dirty", "--drop-theme=1"]
    data = three(*edits, "--rename=3=Grown", "--rename=2=Soup").data
    assert [(row["theme"], row["size"]) for row in data["themes"]][:2] == [
        ("Grown", 19),
        ("Soup", 10),
    ]
    assert set(data["words"]["Grown"]) - {"rude", "staff"} == {"wifi", "soup"}
    assert data["mentions"]["d13"] == ["Grown", "Soup"]


def test_the_passages_of_a_theme_and_where_themes_are_found(three):
    assert [row["text"] for row in three("--passages", 2).data["passages"]] == ["cold soup"] * 10
    for where in ("texts", "sentences"):
        assert three("--themes-in", where).data["found_in"] == where


def test_texts_without_a_theme_are_no_error(run):
    lp.write_table(pd.DataFrame({"text": ["a ship", "the tree", "cold soup"]}), "few.csv")
    assert run("themes", "few.csv", "--json").data["words"] == {}
    assert run("themes", "few.csv", "-o", "out.csv").status == 0
    assert run("themes", "few.csv", "--drop-theme", 1).status == 2


def test_a_report_asks_which_is_the_day(run, tmp_path):
    days = ["3/4/25", "5/6/25"] * 100
    lp.write_table(lp.example("reviews").table.assign(day=days), "dated.csv")
    command = "report", "dated.csv", "--over", "day", "--sections", "trends", "-o", "r.html"
    asked = run(*command)
    assert asked.status == 2
    assert "--column-kind 'day=day_first'" in asked.err
    assert run(*command, "--column-kind", "day=day_first").status == 0
    assert "Over time" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_theme_that_is_not_there_is_refused(run):
    outcome = run("themes", "reviews.csv", "-n", 3, "--rename", "9=x")
    assert (outcome.status, "numbered 1 to 3" in outcome.err) == (2, True)


def test_a_period_without_dates_is_refused(run):
    outcome = run("themes", "reviews.csv", "--period", "week")
    assert (outcome.status, "Add --over" in outcome.err) == (2, True)


@pytest.fixture
def clients(run):
    """Each client's rows hold words that the other's lack."""
    ours = ["Mr Okafor cleaned the room", "the room of Mr Okafor", "cold soup", "the soup is cold"]
    theirs = ["salmonella outbreak", "an outbreak of salmonella"] * 2
    table = pd.DataFrame({"text": ours + theirs, "client": ["ours"] * 4 + ["theirs"] * 4})
    lp.write_table(table, "clients.csv")
    return ["clients.csv", "--where", "client=ours", "-n", 2]


def test_themes_and_a_report_draw_on_the_chosen_rows_alone(run, clients):
    assert len(run("themes", *clients, "--json").data["documents"]) == 4
    report = run("report", *clients, "--sections", "themes", "-o", "-").out
    assert "soup" in report
    assert "salmonella" not in report


def test_names_are_offered_and_can_be_masked(run, clients):
    names = run("report", *clients, "--list-names", "--json").data["names"]
    assert [(name["word"], name["in_report"]) for name in names] == [("Okafor", True)]
    report = ["report", *clients, "--sections", "themes", "-o", "-"]
    _, out, err = run(*report)
    assert "Okafor" in out
    assert "Okafor" in err
    Path("names.txt").write_text("okafor\n")
    for option in ("--mask=Okafor", "--mask-file=names.txt"):
        assert "okafor" not in "".join(run(*report, option)[1:]).lower()


@pytest.mark.parametrize(("typed", "count"), [("Stars", 5), ("none", 200)])
def test_the_unit_is_a_setting_that_is_saved(run, typed, count):
    assert run("fit", "reviews.csv", "--unit", typed, "--with-texts", "-o", "s.lsa").status == 0
    assert lp.Study("s.lsa").units().count == count
