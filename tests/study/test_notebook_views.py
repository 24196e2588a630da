import pandas as pd
from bs4 import BeautifulSoup

import lsa_port as lp

MARKUP = "<img src=x>"


def text_of(thing):
    page = BeautifulSoup(thing._repr_html_(), "html.parser")
    assert not page.find("img")
    return page.get_text()


def test_showing_a_study_computes_nothing():
    table = pd.DataFrame({MARKUP: [f"{MARKUP} ship", "ship sea"], "kind": [MARKUP, "b"]})
    study = lp.Study(table, text=MARKUP, label="kind")
    shown = text_of(study)
    assert "2 documents" in shown
    assert shown.count(MARKUP) == 3
    assert study._stages.known("all_counts") is None
    assert "2 terms. The space is fitted." in text_of(study.compute())


def test_a_study_of_a_matrix_or_a_space_has_a_view():
    assert "6 documents" in text_of(lp.Study(lp.example("ship")))
    assert "5 terms. The space was fitted elsewhere" in text_of(
        lp.Study(lp.lsa(lp.example("ship"), 2))
    )


def test_settings_show_every_value_and_the_changed_ones_first():
    changed, usual = text_of(lp.Settings(drop=[MARKUP], k=7)).split("Defaults")
    assert MARKUP in changed
    assert set(lp.Settings().to_dict()) - set(usual.split()) == {"drop", "k"}


def test_a_filter_shows_its_conditions():
    shown = text_of(lp.Filter({MARKUP: ["b"]}, search="slow"))
    assert MARKUP in shown
    assert "'slow'" in shown
    assert "Every row" in text_of(lp.Filter())
