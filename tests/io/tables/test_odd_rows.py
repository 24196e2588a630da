import pytest

import lsa_port as lp


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("prefix", ["", "r"])
def test_stray_quotation_marks_swallow_no_rows(saved, separator, prefix):
    texts = ('"Fine', "so so", 'a 12"', "ok")
    rows = "".join(f"{prefix}{at}{separator}{text}\n" for at, text in enumerate(texts))
    with pytest.warns(lp.LsaWarning, match="rows 2 to 4 .* stray quotation marks"):
        assert lp.read(saved(f"id{separator}text\n{rows}")).texts == texts


def test_without_ids_the_joined_lines_are_named(saved):
    with pytest.warns(lp.LsaWarning, match="row 2 .* join several lines"):
        assert len(lp.read(saved('label,text\nx,"Fine\ny,a 12"\nx,ok\n'))) == 2


def test_a_text_of_several_lines_is_one_text(saved):
    assert lp.read(saved('id,text\n1,"Hello\nthanks, bye"\n')).texts == ("Hello\nthanks, bye",)


@pytest.mark.parametrize(
    "text", ['On "Small" Things', 'He said "no", and left', 'A 12" pan', '"Hi"x']
)
def test_inner_quotation_marks_that_were_not_doubled(saved, text):
    path = saved(f'"id","text","label"\n"1","a, b","x"\n"2","{text}","y, z"\n')
    with pytest.warns(lp.LsaWarning, match="row 3 .* stray quotation marks"):
        corpus = lp.read(path)
    assert (corpus.texts, corpus.labels) == (("a, b", text), ("x", "y, z"))


def test_a_text_that_fell_apart_at_its_commas_is_rejoined(saved):
    with pytest.warns(lp.LsaWarning, match="row 3 .* rejoined"):
        corpus = lp.read(saved("text,label\nfine,x\ngood, but slow, and dear,y\nbad,x\n"))
    assert (corpus.texts[1], corpus.labels[1]) == ("good, but slow, and dear", "y")


LONG = "Abstract,Funder,Index\nMoss grows on walls,A,Web\nFerns like the shade,A,B,Web\n"


def test_a_cell_too_many_is_kept_and_named(saved):
    with pytest.warns(lp.LsaWarning, match="row 3 .* more cells than headings"):
        corpus = lp.read(saved(LONG))
    assert corpus.texts == ("Moss grows on walls", "Ferns like the shade")
    assert lp.table_text(corpus.table).endswith("shade\tA\tB\tWeb\n")


def test_a_cell_too_many_is_refused_if_it_shifts_a_column_that_is_read(saved):
    with pytest.raises(lp.LsaError, match=r"Row 3 .* 4 cells"):
        lp.read(saved(LONG), label="Index")
