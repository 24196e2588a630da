"""A study that Python saved from a DataFrame answers the command by document name."""

from pathlib import Path

import pandas as pd

import lsa_port as lp

INDEXES = {
    "reversed": range(199, -1, -1),
    "repeated": [7, 8] * 100,
    "dates": pd.date_range("2020-01-01", periods=200),
}
WRITE = ["-o", "out.csv"]
COMMANDS = [
    ["search", "loud"],
    ["concordance", "loud"],
    ["themes", "-n", "4", "--rename", "2=Mine", *WRITE],
    ["cluster", "-n", "3", *WRITE],
    ["explain", "food", "--most-terms", "3"],
    ["classify", "--method", "rocchio", "--folds", "2"],
    ["classify", "--method", "knn", "--folds", "2", *WRITE],
    ["classify", "--method", "rocchio", "--label-next", "3"],
]


def test_the_index_changes_no_answer(run):
    table = lp.example("reviews").table.reset_index(drop=True)
    table["topic"] = table["topic"].mask(table.index >= 180)
    lp.write_table(table, "plain.csv")
    sources = {name: table.set_axis(index) for name, index in INDEXES.items()}
    for name, source in {"plain": "plain.csv", **sources}.items():
        lp.Study(source, text="review", label="topic", k=10).save(f"{name}.lsa")
    for command, *options in COMMANDS:
        expected = run(command, "plain.lsa", *options, "--json").data
        plain = pd.read_csv("out.csv") if "-o" in options else None
        for name in INDEXES:
            Path("out.csv").unlink(missing_ok=True)
            assert run(command, f"{name}.lsa", *options, "--json").data == expected, (command, name)
            if plain is not None:
                # An index of dates is data, so it is written too.
                pd.testing.assert_frame_equal(pd.read_csv("out.csv")[plain.columns], plain)


def test_a_study_that_the_command_saves_again_keeps_its_index(run):
    table = lp.example("reviews").table.set_axis(INDEXES["dates"])
    lp.Study(table, k=10).save("first.lsa")
    assert run("themes", "first.lsa", "-n", "4", "-o", "second.lsa").status == 0
    assert lp.Study("second.lsa").themes().assignments.index.equals(table.index)
