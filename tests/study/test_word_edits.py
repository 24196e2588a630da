"""Edits to a study's words, and taking them back. The texts are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp

TEXTS = [
    "The libraries weren't noisy at all #quiet 3.5 C++",
    "A loud library and a rude front desk 😀 with e-mail",
    "The front desks of the library were switched off, and the rowdy crowd left",
]
STUDY = lp.Study(TEXTS, language="english")


@pytest.mark.parametrize(
    "options",
    [{}, {"phrases": ["front desk"]}, {"merge": {"din": ["loud", "noisy"]}}, {"word_rules": "r"}],
)
def test_dropping_any_term_as_it_is_shown_removes_that_term_alone(options):
    study = STUDY.replace(**options)
    terms = set(study.counts.terms)
    for term in terms:
        dropped = study.drop_terms(term)
        assert set(dropped.counts.terms) == terms - {term}


def test_under_the_rules_of_r_a_term_is_dropped_in_each_of_its_forms():
    for term in ("librari", "Libraries"):
        study = lp.Study(TEXTS, language="english", word_rules="r").drop_terms(term)
        assert study.settings.drop == ("library", "libraries")


def test_drop_and_keep_undo_each_other_whatever_the_form():
    study = STUDY.keep_terms("off").drop_terms(["OFF", "library", "Libraries"])
    assert (study.settings.drop, study.settings.keep) == (("OFF", "library"), ())
    study = study.keep_terms(["off", "libraries"])
    assert (study.settings.drop, study.settings.keep) == ((), ("off",))
    bounded = STUDY.replace(min_docs=2).drop_terms("rude").keep_terms("rude")
    assert "rude" in bounded.counts.terms


@pytest.mark.parametrize(
    ("terms", "into", "groups"),
    [
        (["noisy", "rowdy"], None, {"noisy": ("loud", "rowdy")}),
        (["rowdy", "noisy"], None, {"rowdy": ("loud", "noisy")}),
        (["rowdy"], "loud", {"noisy": ("loud", "rowdy")}),
        (["noisy"], "loud", {"loud": ("noisy",)}),
        (["loud"], "rude", {"rude": ("loud",)}),
        (["library"], "libraries", {"noisy": ("loud",), "libraries": ()}),
    ],
)
def test_a_merge_joins_renames_or_leaves_an_earlier_group(terms, into, groups):
    study = STUDY.replace(merge={"noisy": ["loud"]}, drop=["rowdy"]).merge_terms(terms, into)
    assert dict(study.settings.merge) == groups
    assert len(set(study.tokenize(" ".join([*terms, into or ""])))) == 1


def test_each_edit_is_listed_and_can_be_taken_back_alone():
    study = STUDY.drop_terms("rude").keep_terms("off").add_phrases("front desk")
    study = study.merge_terms(["noisy", "loud", "rowdy"])
    study = study.with_stop_words({*study.stop_words, "crowd"} - {"with"})
    edits = study.word_edits()
    assert edits.to_numpy().tolist() == [
        ["drop", "rude", ""],
        ["keep", "off", ""],
        ["merge", "loud", "noisy"],
        ["merge", "rowdy", "noisy"],
        ["phrases", "front desk", ""],
        ["stopwords", "+crowd, −with", ""],
    ]
    assert study.tokenize("with the crowds") == ["with"]
    for row in edits.index:
        left = study.take_back(edits.loc[[row]]).word_edits()
        assert left.to_numpy().tolist() == edits.drop(row).to_numpy().tolist()
    assert study.word_edits(["noisy", "front_desk"])["words"].tolist() == [
        *("loud", "rowdy", "front desk")
    ]


def test_the_stop_list_is_the_languages_again_when_it_has_the_same_words():
    assert set(STUDY.stop_words) == set(lp.stopwords("english"))
    own = STUDY.with_stop_words(["the"])
    assert own.with_stop_words(reversed(STUDY.stop_words)).settings == STUDY.settings
    assert STUDY.with_stop_words([]).settings.stopwords is False


_WORDS = st.lists(
    st.sampled_from(["loud", "Noisy", "rowdy", "library", "libraries", "off", "front desk", "😀"]),
    min_size=2,
    max_size=3,
    unique=True,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["drop", "keep", "merge"]), _WORDS), max_size=6))
def test_the_last_edit_always_holds_and_taking_all_back_gives_the_first_study(steps):
    study = STUDY
    for verb, words in steps:
        study = getattr(study, f"{verb}_terms")(words)
        terms = [tuple(study.tokenize(word)) for word in words]
        if verb == "merge":
            assert len(set(terms)) == 1
        assert not any(terms) if verb == "drop" else all(terms)
    assert study.take_back(study.word_edits()).settings == STUDY.settings


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda: STUDY.merge_terms("loud"), "two terms or more"),
        (lambda: STUDY.merge_terms("loud", " "), "name of the merged term"),
        (lambda: STUDY.add_phrases("desk"), "two words or more"),
        (lambda: STUDY.drop_terms([1]), "a list of words"),
        (lambda: STUDY.take_back("loud"), "rows from word_edits"),
        (lambda: STUDY.replace(word_rules="r").merge_terms(["a", "b"]), "under R's rules"),
        (lambda: lp.Study(lp.example("ship")).drop_terms("ship"), "cannot apply to a matrix"),
    ],
)
def test_an_edit_that_cannot_apply_is_refused(edit, message):
    with pytest.raises(lp.LsaError, match=message):
        edit()


@pytest.mark.parametrize("own", [{"drop": ["jest"]}, {"stopwords": ["jest"]}])
def test_every_edit_can_be_taken_back_in_a_language_without_lists(own, tmp_path):
    study = lp.Study(["Pokój jest czysty", "Pokój jest zimny"], language="polish", **own)
    assert study.tokenize("jest zimny") == ["zimny"]
    for edited in (
        study.take_back(study.word_edits()),
        study.keep_terms("jest"),
        study.replace(drop=[], stopwords=True),
    ):
        edited.save(tmp_path / "x.lsa")
        for each in (edited, lp.Study(tmp_path / "x.lsa"), lp.Study(study.corpus, edited.settings)):
            assert each.settings.language == "polish"
            assert each.refit().tokenize("jest zimny") == ["jest", "zimny"]
    assert study.take_back(study.word_edits()).replace(language="german").stop_words
