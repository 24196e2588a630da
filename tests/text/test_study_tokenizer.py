import pickle
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp

STOP_WORDS = lp.stopwords("english")


def counted(*texts, stopwords=STOP_WORDS, **options):
    tokenizer = lp.StudyTokenizer("english", True, stopwords=stopwords, **options)
    return lp.count_corpus(lp.Corpus(texts), tokenizer)


def totals(*texts, **options):
    return counted(*texts, **options).sum(axis=1).to_dict()


def test_a_stem_is_shown_as_its_commonest_form_in_new_text_too():
    m = counted("devices, devices and a device", "easily")
    assert m.terms.tolist() == ["devices", "easily"]
    assert m.recipe.tokenizer("A DEVICE") == ["devices"]
    assert lp.query("device", m)[:, 0].tolist() == [1, 0]
    again = lp.count_corpus(lp.Corpus(["device cables"]), m.recipe.tokenizer)
    assert again.terms.tolist() == ["cables", "devices"]


@given(st.permutations(["walked", "walks", "walking", "talks", "talked talks talked"]))
def test_ties_do_not_depend_on_the_order_of_the_documents(texts):
    assert set(totals(*texts)) == {"walks", "talks"}


def test_an_unseen_stem_is_not_taken_for_the_form_of_another():
    assert lp.Tokenizer(stemming=True)("experiment experimental") == ["experi", "experiment"]
    m = counted("experiment")
    assert m.encode("experimental").sum() == 0
    assert m.encoder.read("experimental").unknown == ("experimental",)


@pytest.mark.parametrize("setting", ["drop", "stopwords"])
@pytest.mark.parametrize("entry", ["University", "universities", "univers", " 'university' "])
def test_an_entry_removes_the_whole_term_however_it_is_typed(setting, entry):
    assert totals("university universities town", **{setting: [entry]}) == {"town": 1}


def test_an_entry_that_the_texts_use_as_a_word_is_not_also_a_stem():
    m = counted("experiment experiments experimental", drop=["experiment"])
    assert m.terms.tolist() == m.recipe.tokenizer("experiments experimental") == ["experimental"]


def test_entries_with_apostrophes_and_hyphens():
    stop_list = ["Couldn’t", "check-in", "t-shirt"]
    found = totals("couldn't check-in, couldnt check, not a T-shirt", stopwords=stop_list)
    assert found == {"check": 1, "not": 1}
    assert lp.StudyTokenizer("french", drop=["l'hôtel"])("un hôtel") == ["un"]


def test_a_standard_stop_word_spares_other_words_of_its_stem():
    assert totals("I will be willing", stopwords=["will", "be"]) == {"willing": 1}


def test_keep_overrides_every_rule_but_drop():
    options = {"keep": ["THE", "x", "42", "example.com", "?", "rare"], "remove_numbers": True}
    m = counted("the x y 42 43 example.com rare odd sea?!", "sea", **options)
    assert set(lp.trim_terms(m, min_docs=2).terms) == {
        "the",
        "x",
        "42",
        "example.com",
        "?",
        "rare",
        "sea",
    }
    assert totals("ship sea", keep=["ship"], drop=["ships"]) == {"sea": 1}


def test_merged_words_count_as_the_named_term_and_still_work_as_queries():
    m = counted(
        "loud, loud and loudly", "noisy din", "calm", merge={"Noisy": ["loud"], "loud": ["din"]}
    )
    assert m.sum(axis=1).to_dict() == {"noisy": 5, "calm": 1}
    assert lp.lsa(m, 2).search("loud").index[0] in ("d1", "d2")
    assert totals("loud", merge={"noisy": ["loud"]}) == {"noisy": 1}
    assert totals("loud noisy", merge={"noisi": ["loud"]}) == {"noisy": 2}
    assert totals("front desks, lobby", merge={"reception": ["front desk", "lobby"]}) == {
        "reception": 2
    }


@pytest.mark.parametrize(
    ("merge", "message"),
    [
        ({"big": ["large"], "huge": ["large"]}, "into both 'big' and 'huge'"),
        ({"big": ["large"], "large": ["big"]}, "in a circle"),
        ({"": ["large"]}, "needs a word"),
        (["big", "large"], "gives each term its others"),
    ],
)
def test_a_merge_that_means_nothing_is_refused(merge, message):
    with pytest.raises(lp.LsaError, match=message) as error:
        lp.StudyTokenizer(merge=merge)
    assert error.value.setting == "merge"


def test_phrases_hold_across_inflection_and_stop_words_but_not_across_sentences():
    text = "Bills of sale, bills of\nsale, a Bill-of-Sale. A bill. Of sale, bill of\n\nsale"
    assert totals(text, phrases=["bill of sale"]) == {"bills_of_sale": 3, "bill": 2, "sale": 2}
    found = totals("St. Ives, St Ives bay", phrases=["St. Ives", "st ives bay"])
    assert found == {"st_ives": 1, "st_ives_bay": 1}
    french = lp.StudyTokenizer("french", True, phrases=["salle d'attente"])
    assert french("salles d’attente") == ["salles_d'attente"]


def test_ngrams_are_made_of_forms_and_can_be_dropped_and_kept():
    texts = ["easy cables, easy cables", "easy cable", "cheap cables"]
    assert totals(*texts, ngrams=(2, 2)) == {"easy_cables": 3, "cables_easy": 1, "cheap_cables": 1}
    m = counted(*texts, ngrams=2, drop=["easy_cable"], keep=["cheap_cables"])
    assert set(lp.trim_terms(m, 2).terms) == {"easy", "cables", "cheap_cables"}
    assert m.recipe.tokenizer("easy cable") == ["easy", "cables"]


def test_a_phrase_and_an_ngram_of_the_same_words_are_one_term():
    found = totals("room key", "room of keys, key", phrases=["room key"], ngrams=2)
    assert found["room_key"] == 2


def test_snippets_mark_every_form_and_merged_word_and_whole_phrases():
    text = "<p>Loud cities: the front desks weren't NOISY. A desk.</p>"
    tokenizer = counted(text, merge={"noisy": ["loud"]}, phrases=["front desk"]).recipe.tokenizer
    found = lp.snippet(text, ["noisy", "city", "front_desks", "not"], tokenizer)
    marked = [found.text[start:end] for start, end in found.marks]
    assert marked == ["Loud", "cities", "front desks", "weren't", "NOISY"]


def test_a_restricted_tokenizer_names_no_other_word(tmp_path):
    options = {"drop": ["Quimby"], "keep": ["zebra"], "phrases": ["Ada Vance", "front desk"]}
    options |= {
        "stopwords": [*STOP_WORDS, "Xavier"],
        "merge": {"noisy": ["loud"], "gout": ["ache"]},
    }
    m = counted("noisy front desks", "Ada Vance has gout, Quimby a zebra", **options)
    restricted = m.recipe.tokenizer.restrict(["noisy", "front_desks"])
    assert restricted("the noisy front desk") == ["noisy", "front_desks"]
    content = pickle.dumps(restricted).lower()
    assert not [w for w in (b"quimby", b"zebra", b"vance", b"xavier", b"gout") if w in content]


def test_a_saved_tokenizer_is_the_same_and_its_forms_are_stored_once(tmp_path):
    options = {"merge": {"noisy": ["loud"]}, "drop": ["experiment"], "remove_emoji": True}
    m = lp.trim_terms(counted("loud cities experiment", "easy cities", "skies", **options))
    lp.save(space := lp.lsa(m, 2), path := tmp_path / "a.lsa")
    loaded = lp.load(path)
    assert loaded.recipe.tokenizer == space.recipe.tokenizer
    assert loaded.search("loud city").equals(space.search("loud city"))
    with zipfile.ZipFile(path) as archive:
        assert sum(archive.read(name).count(b'"cities"') for name in archive.namelist()) == 1
