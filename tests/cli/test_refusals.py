from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "export texts space --stopwords list.txt -o list.txt",
        "export texts space --phrases list.txt -o list.txt",
        "export texts space -o texts/c1.txt",
        "export ~/reviews.csv documents -o reviews.csv",
        "export reviews.csv documents -o ~/reviews.csv",
    ],
)
def test_no_input_is_overwritten(run, command, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    Path("list.txt").write_text("graph\n")
    target = Path(command.split()[-1]).expanduser()
    before = target.read_bytes()
    assert "is also the input" in run(*command.split()).err
    assert target.read_bytes() == before


def test_a_space_may_be_saved_again_beside_its_texts(run):
    assert [run("fit", "texts", "-o", "texts/space.lsa").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export texts counts -k 2 -o out.csv", "-k cannot apply"),
        ("export texts counts --local bintf -o out.csv", "--local cannot apply"),
        ("fit ship.csv --with-texts -o out.lsa", "holds no texts"),
        ("classify reviews.csv --by mutual_information", "Add --terms"),
        ("search reviews.csv loud --docs-in-rows", "so --docs-in-rows does not apply"),
        ("search texts graph --min-docs 99", "none meets --min-docs"),
        ("search texts graph --encoding idna", "no text encoding"),
        ("search nowhere ship", "no file or folder 'nowhere'.\n"),
        ("search ship.csv boat --word-space", "Use neighbors, or export"),
        ("cluster ship.csv --word-space", "Use neighbors, or export"),
    ],
)
def test_a_refusal_speaks_of_the_command_line(run, command, message):
    status, out, err = run(*command.split())
    assert (status, out) == (2, "")
    assert message in err


def test_a_space_without_texts_says_how_to_get_them(run):
    run("fit", "reviews.csv", "-o", "bare.lsa")
    assert "--with-texts" in run("terms", "bare.lsa").err


def test_a_saved_space_labels_the_column_that_is_named(run):
    run("fit", "reviews.csv", "--with-texts", "-o", "whole.lsa")
    Path("new.csv").write_text("first,second\nThe soup was cold,A short walk to the beach\n")
    outcome = run("classify", "whole.lsa", "--predict", "new.csv", "--text", "second", "--json")
    assert [row["predicted"] for row in outcome.data["documents"]] == ["location"]
