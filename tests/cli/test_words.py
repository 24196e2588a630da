import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import lsa_port as lp

# Model-written.
FARM = [
    "Le fermier de la ferme vend les œufs et le lait dans la cour",
    "La ferme est loin de la ville, et les vaches sont dans le pré",
    "Nous avons visité des fermes avec les enfants, qui ont vu les vaches",
]


@pytest.fixture
def farm(run):
    Path("farm.txt").write_text("\n".join(FARM), encoding="utf-8")
    return "farm.txt", "--split", "lines"


def test_the_language_is_found_and_said(run, farm):
    outcome = run("neighbors", *farm, "vache", "--json")
    assert "language: french" in outcome.err
    assert {"le", "de", "la"}.isdisjoint(hit["term"] for hit in outcome.data["hits"])
    assert run("search", *farm, "vaches", "--language", "finnish").status == 0


def test_words_lists_terms_what_was_left_out_and_phrases(run, farm):
    first = run("words", *farm, "--json").data["words"][0]
    assert (first["term"], first["count"], first["documents"]) == ("ferme", 3, 3)
    left_out = run("words", *farm, "--left-out", "--drop", "vache", "--json").data["words"]
    reasons = {row["term"]: row["left_out"] for row in left_out}
    assert (reasons["vaches"], reasons["la"], "ferme" in reasons) == ("dropped", "stop word", False)
    Path("desk.txt").write_text("The front desk was slow.\nA rude front desk\nIt was a slow day")
    phrases = run("words", "desk.txt", "--split", "lines", "--collocations", "--json").data["words"]
    assert [(row["phrase"], row["count"]) for row in phrases] == [("front desk", 2)]


def test_a_concordance_is_aligned_on_the_word_and_written_whole(run, farm):
    lines = run("concordance", *farm, "ferme").out.splitlines()[1:]
    assert len({line.index("  ferme") for line in lines}) == 1
    run("concordance", "reviews.csv", "the", "-o", "uses.csv")
    assert (
        len(lp.read_table("uses.csv"))
        == sum(lp.Tokenizer()(t).count("the") for t in lp.example("reviews").texts)
        > 50
    )
    assert run("concordance", *farm, "zèbre").status == 1


def test_words_are_added_to_those_of_saved_settings(run):
    run(
        "export",
        "reviews.csv",
        "settings",
        "--drop",
        "hotel",
        "--merge",
        "noisy=loud",
        "-o",
        "s.json",
    )
    run(
        "fit",
        "reviews.csv",
        "--settings",
        "s.json",
        "--drop",
        "room",
        "--with-texts",
        "-o",
        "a.lsa",
    )
    run("fit", "a.lsa", "--merge", "noisy=thin", "--keep", "off,up", "--with-texts", "-o", "b.lsa")
    found = lp.Study("b.lsa").settings
    assert (found.drop, found.keep) == (("hotel", "room"), ("off", "up"))
    assert found.merge == {"noisy": ("loud", "thin")}


def test_fit_says_what_a_file_reveals(run):
    assert "words can be worked out" in run("fit", "reviews.csv", "-o", "a.lsa").out
    assert "0 documents" in run("fit", "reviews.csv", "--words-only", "-o", "b.lsa").out


def test_header_separator_joined_columns_and_more_files(run):
    Path("a.txt").write_text("Wave 1\ngood|bad\nfine food|loud bar\n")
    Path("b.txt").write_text("Wave 2\ngood|bad\nsoft bed|cold pool\n")
    reading = [
        "a.txt",
        "--also",
        "b.txt",
        "--header",
        "2",
        "--separator",
        "|",
        "--text",
        "good",
        "--text",
        "bad",
    ]
    assert len(run("words", *reading, "--json").data["words"]) == 8


def test_a_side_file_never_replaces_the_input(run):
    Path("x.docs.txt").write_text("ship boat\nboat tree\n")
    assert run("export", "x.docs.txt", "counts", "--split", "lines", "-o", "x.mtx").status == 2
    assert Path("x.docs.txt").read_text() == "ship boat\nboat tree\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdin")
def test_a_pipe_is_read_and_output_to_one_is_utf_8():
    command = [sys.executable, "-m", "lsa_port", "words", "/dev/stdin", "--split", "lines"]
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    how = {
        "input": "море\nкорабль\n".encode(),
        "capture_output": True,
        "env": legacy,
        "check": True,
    }
    assert "море" in subprocess.run(command, **how).stdout.decode()
    assert len(json.loads(subprocess.run([*command, "--json"], **how).stdout)["words"]) == 2


def test_a_table_can_be_split_into_sentences(run):
    Path("two.csv").write_text("text,stars\nThe soup was cold. The bed was soft.,2\nA view.,5\n")
    run("export", "two.csv", "documents", "--split", "sentences", "-o", "parts.csv")
    parts = lp.read_table("parts.csv")
    assert parts["text"].tolist() == ["The soup was cold.", "The bed was soft.", "A view."]
    assert parts["stars"].astype(int).tolist() == [2, 2, 5]
