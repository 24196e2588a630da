"""A study that Python saved from a DataFrame answers the command by document name."""

import pandas as pd
import pytest

import lsa_port as lp

INDEXES = {
    "reversed": range(199, -1, -1),
    "repeated": [7, 8] * 100,
    "dates": pd.date_range("2020-01-01", periods=200),
}
COMMANDS = [
    ["search", "loud"],
    ["concordance", "loud"],
    ["themes", "-n", "4", "--rename", "2=Mine"],
    ["cluster", "-n", "3"],
    ["explain", "food"],
    ["classify", "--method", "rocchio"],
    ["classify", "--method", "rocchio", "--label-next", "3"],
]


@pytest.mark.parametrize("index", INDEXES)
def test_the_index_changes_no_answer(run, index):
    table = lp.example("reviews").table.reset_index(drop=True)
    table["topic"] = table["topic"].mask(table.index >= 180)
    lp.write_table(table, "plain.csv")
    lp.Study("plain.csv", text="review", label="topic", k=10).save("plain.lsa")
    table.index = INDEXES[index]
    lp.Study(table, text="review", label="topic", k=10).save("indexed.lsa")
    for command, *options in COMMANDS:
        expected = run(command, "plain.lsa", *options, "--json")
        assert run(command, "indexed.lsa", *options, "--json").data == expected.data, command
    for what in (["themes", "-n", "4"], ["cluster", "-n", "3"], ["classify", "--method", "knn"]):
        for name in ("plain", "indexed"):
            assert run(what[0], f"{name}.lsa", *what[1:], "-o", f"{name}-out.csv").status == 0
        plain, indexed = pd.read_csv("plain-out.csv"), pd.read_csv("indexed-out.csv")
        # An index of dates is data, so it is written too.
        pd.testing.assert_frame_equal(indexed[plain.columns], plain)


def test_a_study_that_the_command_saves_again_keeps_its_index(run):
    table = lp.example("reviews").table.set_axis(INDEXES["dates"])
    lp.Study(table, k=10).save("first.lsa")
    assert run("themes", "first.lsa", "-n", "4", "-o", "second.lsa").status == 0
    assert lp.Study("second.lsa").themes().assignments.index.equals(table.index)
