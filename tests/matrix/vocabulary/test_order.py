"""The orders of a concordance. The texts are model-written."""

import pytest

import lsa_port as lp

TEXTS = [
    "Ships, zebras",
    "a Zany old ship ahead",
    "an angry Old ship",
    "the émigré ship (bound) on",
]


@pytest.mark.parametrize(
    ("by", "rows"), [("left", [3, 2, 1, 0]), ("right", [1, 3, 0, 2]), ("match", [1, 3, 2, 0])]
)
def test_the_nearest_word_decides_first_and_lines_without_one_come_last(by, rows):
    uses = lp.Study(TEXTS, language="english").concordance("ship")
    assert lp.sort_concordance(uses, by)["row"].tolist() == rows
    assert lp.sort_concordance(uses[:0], by).empty


def test_without_spaces_the_nearest_character_decides():
    uses = lp.Study(["我喝咖啡", "他买咖啡", "你喝咖啡"], language=None).concordance("咖啡")
    assert lp.sort_concordance(uses, "left")["left"].tolist() == ["他买", "你喝", "我喝"]


def test_a_stray_space_does_not_shorten_a_line_of_chinese():
    text = "今天我们大家一起去喝 好咖啡了 然后我们大家一起回家休息"
    uses = lp.Study([text], language=None).concordance("咖啡", width=6)
    assert uses.loc[0, ["left", "right"]].tolist() == ["一起去喝 好", "了 然后我们"]


def test_another_table_or_side_is_refused():
    study = lp.Study(TEXTS)
    with pytest.raises(lp.LsaError, match="is a concordance"):
        lp.sort_concordance(study.terms(), "left")
    with pytest.raises(lp.LsaError, match="right"):
        lp.sort_concordance(study.concordance("ship"), "rigth")
