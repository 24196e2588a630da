"""What the records of older files lack, or hold in another form, is mended as they are opened."""

import copy

import pytest

import lsa_port as lp
from lsa_port.io.store.matrices import read_recipe
from lsa_port.io.store.migrations import migrate

VERSION_1 = {
    "tokenizer": {
        "language": "english",
        "stemming": False,
        "remove_xml": False,
        "remove_numbers": False,
        "min_word_length": 2,
        "max_word_length": None,
        "ngrams": 1,
        "stopwords": [],
        "phrases": [],
        "compounds": None,
    },
    "min_doc_freq": 0.5,
    "max_doc_freq": None,
    "local": "tf",
    "global_weights": None,
    "unit_length": False,
    "unknown": None,
}


def test_a_recipe_of_version_1_reads_text_as_it_did():
    terms = ["of\ufb01ce", "office", "gar", "den", "garden"]
    record = copy.deepcopy(VERSION_1)
    migrate({"space": {"recipe": record}}, 1)
    m = lp.TextMatrix([[1]] * 5, terms, recipe=read_recipe(record, None))
    assert m.encode("of\ufb01ce gar\u00adden")[:, 0].tolist() == [1, 0, 1, 1, 0]


def test_the_notes_of_release_0_2_lose_what_they_quote():
    notes = [
        "Read 'Salaries', the longest sheet of 'a.xlsx'. For another, give sheet: 'x', 'y'.",
        "Names repeat in the column \"Ann's\", and got a number: 'Bob. Smith'.",
        "Skipped files in 'other.zip' that cannot be read. 'bob.doc' is cut off.",
        "Names repeat in the column 'Who', and got a number: 'Eve'.",
    ]
    read = {"files": ["a.xlsx"], "documents": 3, "notes": notes}
    migrate({"study": {"read": read}}, 2)
    assert read["notes"] == [
        "Read “…”, the longest sheet of “a.xlsx”.",
        "Names repeat in the column “…”, and got a number.",
        "Skipped files in “…” that cannot be read.",
    ]


def test_notes_that_are_redacted_stay_as_they_are():
    notes = ["Left out 2 rows. They have 'NA' in every cell."]
    read = {"files": [], "documents": 3, "notes": list(notes), "is_redacted": True}
    migrate({"study": {"read": read}}, 2)
    assert read["notes"] == notes


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("count", [4, None])
def test_the_clusters_of_the_first_app_become_themes(version, count):
    app = {"choices": {"cluster": {"count": count}, "map": {"colour": "cluster"}}}
    migrate({"settings": {"app": app}}, version)
    assert app.pop("choices") == {"map": {"colour": "theme"}}
    assert app == ({"themes": {"count": 4, "method": "kmeans"}} if count else {})


@pytest.mark.parametrize("odd", [None, 3, "text", [1], {"choices": [], "settings": 3}])
def test_free_notes_of_any_shape_are_left_alone(odd):
    content = {"settings": {"app": copy.deepcopy(odd)}}
    migrate(content, 1)
    assert content == {"settings": {"app": odd}}
