"""The study's words, from its defaults to its edits. The texts are model-written."""

import pytest

import lsa_port as lp

TEXTS = [
    "The libraries weren't noisy at all https://example.org/a @ann #quiet",
    "A loud library &amp; a rude front desk 😀",
    "The front desks of the library were switched off",
]


def test_the_defaults_give_readable_terms():
    study = lp.Study(TEXTS)
    assert study.settings.language == "english"
    assert set(study.counts.terms) == {
        *("library", "not", "noisy", "#quiet", "loud", "rude", "front", "desk", "😀", "switched")
    }
    assert study.terms().loc["library"].tolist() == ["library, libraries", 3, 3]
    assert "@ann" in study.replace(remove_handles=False).counts.terms


def test_without_a_clear_language_there_are_no_stems_or_stop_words():
    study = lp.Study(["ships oceans", "ship the", "wood trees trunk leaves", "boats sails masts"])
    assert study.settings.language is None
    assert {"ships", "ship", "the"} <= set(study.counts.terms)


@pytest.mark.parametrize("contents", [None, "all", "space"])
def test_edits_reach_queries_and_new_texts_also_after_saving(contents, tmp_path):
    edits = {
        "drop": ["librari"],
        "keep": ["off"],
        "merge": {"noisy": ["loud"]},
        "phrases": ["front desk"],
    }
    study = lp.Study(TEXTS, k=3).replace(**edits)
    if contents:
        study.save(tmp_path / "x.lsa", contents)
        study = lp.Study(tmp_path / "x.lsa")
    assert study.tokenize("Loud libraries, off the front desks") == ["noisy", "off", "front_desk"]
    assert set(study.search("loud", 2).index) == {"d1", "d2"}


def test_terms_agree_with_the_space_and_a_concordance_with_the_counts():
    study = lp.Study(lp.example("reviews"), best_terms=30, min_docs=2)
    assert set(study.terms().index) == set(study.space.terms)
    assert {"not selected", "too rare", "stop word"} <= set(study.terms(left_out=True)["left_out"])
    for term, count in study.terms()["count"].items():
        assert len(study.concordance(term)) == count
    assert lp.Study(lp.example("ship")).terms()["documents"].to_dict() == {
        "wood": 3, "ship": 2, "ocean": 2, "tree": 2, "boat": 1
    }  # fmt: skip


def test_tokens_stay_as_given_also_after_saving(tmp_path):
    lp.Study([["C++", "the", "New York"], ["C", "runs/VERB"]]).save(tmp_path / "x.lsa")
    study = lp.Study(tmp_path / "x.lsa").refit()
    assert set(study.counts.terms) == {"C++", "the", "New York", "C", "runs/VERB"}


def test_the_words_of_some_rows_keep_the_names_and_bounds_of_the_whole_study():
    study = lp.Study(lp.example("reviews"), min_docs=3)
    where = {"topic": "food"}
    counts = study.counts.to_pandas().loc[:, (study.corpus.table["topic"] == "food").to_numpy()]
    counts = counts[counts.any(axis=1)]
    terms = study.terms(where=where)
    assert terms["count"].to_dict() == counts.sum(axis=1).to_dict()
    assert terms["documents"].to_dict() == (counts > 0).sum(axis=1).to_dict()
    for word in ("breakfast", "the"):
        uses = study.concordance(word)
        within = uses[uses["document"].isin(counts.columns)].reset_index(drop=True)
        assert study.concordance(word, where=where).equals(within)
    assert study.phrases(where=where).equals(study.subset(where).phrases())
    assert study.terms(where=[]).empty
    assert study.phrases(where=[]).empty
    assert lp.Study(lp.example("ship")).terms(where=["d2"]).index.tolist() == ["boat", "ocean"]


def test_the_terms_of_a_class_can_be_taken_among_some_rows():
    study, where = lp.Study(lp.example("reviews")), {"stars": [1, 2]}
    part = study.subset(where)
    expected = lp.term_table(study.counts[:, list(part.corpus.names)], part.labels, "food")
    found = study.class_terms("food", where=where)
    assert found["chi_square"].head(20).to_dict() == expected["chi_square"].head(20).to_dict()


def test_every_word_that_is_left_out_has_as_many_uses_as_its_count():
    texts = [*TEXTS, "Of the front of it, (the) A-list &amp; x: it's THE end of\n\nthe day"]
    study = lp.Study(texts, language="english", drop=["rude"], phrases=["end of"])
    words = study.terms(left_out=True).query("left_out != ''")
    assert {word: len(study.concordance(word)) for word in words.index} == words["count"].to_dict()
    assert study.concordance("the", top=2).equals(study.concordance("the")[:2])
    with pytest.raises(lp.LsaError, match="at least 1"):
        study.concordance("the", top=0)
