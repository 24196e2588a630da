"""Themes that release 0.2.0 saved open with the members and the names that they had.

Never write the files in ``version_2`` again. That release made them from 39 model-written texts,
and ``answers.json`` is what it showed. Five of the texts are "None", which it made a theme of.
"""

import json
from pathlib import Path

import pytest

import lsa_port as lp

FOLDER = Path(__file__).with_name("version_2")
ANSWERS = json.loads((FOLDER / "answers.json").read_text())

pytestmark = pytest.mark.filterwarnings("ignore:No term is left in")


def opened(name):
    return lp.Study(FOLDER / f"{name}.lsa").themes()


@pytest.mark.parametrize("name", ANSWERS)
def test_they_are_as_they_were_also_when_saved_again(name, tmp_path):
    opened(name).study.save(tmp_path / "again.lsa")
    for themes in (opened(name), lp.Study(tmp_path / "again.lsa").themes()):
        assert themes.names == ANSWERS[name]["names"]
        assert themes.assignments.tolist() == ANSWERS[name]["themes"]
        for theme, raised in themes.mentions.items():
            assert raised.tolist() == [each == theme for each in ANSWERS[name]["themes"]]


@pytest.mark.parametrize("name", ["plain", "kmeans"])
def test_an_edit_of_groups_moves_no_other_document(name):
    themes = opened(name)
    changed = themes.rename({0: "Beds"}).merge(1, 2, name="Rest").drop("none")
    assert changed.assignments.tolist() == ["Beds"] * 14 + ["Rest"] * 19 + ["other"] * 6
    assert changed.split("Rest").table["size"].tolist() == [14, 11, 8, 6]
    assert changed.drop(changed.names).table["size"].to_dict() == {"other": 39}


def test_with_new_words_they_become_lists_of_words():
    themes = opened("edited")
    texts = themes.study.corpus.texts
    grown = themes.edit("Sleep", add="bread")
    assert grown.mentions["Sleep"].tolist() == ["bed" in text or "bread" in text for text in texts]
    changed = themes.study.drop_terms("bed").themes()
    assert changed.words["Sleep"] == ["room"]
    assert changed.table["size"].tolist() == [19, 14, 6]
