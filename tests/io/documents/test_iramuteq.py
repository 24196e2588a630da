import pytest

import lsa_port as lp

CORPUS = """**** *id_01 *area_far_north *âge_30
The bus was late.
It rained *a lot*.

**** *id_02 *area_south *retired
More lamps.
"""


@pytest.mark.parametrize("start", ["****", "0001"])
def test_starred_variables_are_columns(saved, as_saved, start):
    corpus = lp.read(saved(as_saved(CORPUS.replace("****", start)), "a.txt"), label="area")
    assert [text.split() for text in corpus.texts] == [
        ["The", "bus", "was", "late.", "It", "rained", "*a", "lot*."],
        ["More", "lamps."],
    ]
    assert (corpus.names, corpus.labels) == (("01", "02"), ("far_north", "south"))
    assert corpus.table[["âge", "retired"]].fillna("").to_numpy().tolist() == [
        ["30", ""],
        ["", "yes"],
    ]


def test_each_theme_is_a_document(saved):
    corpus = lp.read(saved("**** *text_1\n-*work\nLong hours.\n-*home\nQuiet.\n****\n", "a.txt"))
    assert corpus.texts == ("Long hours.", "Quiet.", "")
    assert corpus.table["theme"].tolist()[:2] == ["work", "home"]


def test_a_title_above_the_corpus_is_named(saved):
    with pytest.warns(lp.LsaWarning, match="'Survey'"):
        assert len(lp.read(saved(f"Survey\n\n{CORPUS}", "a.txt"))) == 2


def test_a_row_of_stars_in_prose_is_no_heading(saved):
    assert len(lp.read(saved("****\nOne.\n****\nTwo.\n", "a.txt"))) == 1
