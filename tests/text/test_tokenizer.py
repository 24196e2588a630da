import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.markup import remove_markup
from lsa_port.text.tokenizer import TermListTokenizer


@given(st.text(st.characters(max_codepoint=127)), st.sampled_from(["english", "arabic"]))
def test_the_ascii_path_equals_the_general_one(text, language):
    tokenizer = lp.Tokenizer(language)
    # One accented word sends the whole text down the general path.
    assert tokenizer.words(text + " é") == [*tokenizer.words(text), "é"]


@given(st.text(st.characters(categories=["L", "Nd", "Zs", "P"], max_codepoint=0x52F)))
def test_composed_and_decomposed_text_give_the_same_terms(text):
    tokenizer = lp.Tokenizer()
    assert tokenizer(unicodedata.normalize("NFD", text)) == tokenizer(text)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("L'acqua è buona, e-mail!", ["acqua", "buona", "mail"]),
        ("İSTANBUL ΟΔΟΣ", ["istanbul", "οδοσ"]),
        ("12 m² snake_case", ["12", "snake_case"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("good❤️food", ["good", "food"]),
    ],
)
def test_words_are_runs_of_letters_digits_and_underscores(text, terms):
    assert lp.Tokenizer()(text) == terms


def test_ngrams_join_the_terms_that_are_left():
    tokenizer = lp.Tokenizer(stopwords=["the"], stemming=True, ngrams=3)
    assert tokenizer("Ships sail the oceans") == [
        *("ship", "sail", "ocean"),
        *("ship_sail", "sail_ocean", "ship_sail_ocean"),
    ]


def test_a_used_tokenizer_survives_pickling_as_joblib_needs():
    tokenizer = lp.Tokenizer(phrases=["New York"], stemming=True)
    assert tokenizer("new york cities") == ["new_york", "citi"]
    assert pickle.loads(pickle.dumps(tokenizer)) == tokenizer


def test_markup_goes_and_comparisons_stay():
    text = "<p\nclass='x'>p < 0.05 &amp; n > 3</p> R&notes; caf&eacute; <unclosed"
    assert remove_markup(text) == " p < 0.05 & n > 3  R&notes; café <unclosed"


def test_terms_from_elsewhere_are_found_as_written():
    tokenizer = TermListTokenizer.for_terms(["C++", "e-mail", "New York", "c", "york"])
    assert tokenizer("E-mail (C++), from new  York to C.") == [
        *("e-mail", "c++", "from", "new york", "to", "c")
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stemming": True, "language": "klingon"}, "no stemmer for 'klingon'"),
        ({"stopwords": "english"}, r"stopwords\('english'\)"),
        ({"min_word_length": 5, "max_word_length": 3}, "is above max_word_length"),
        ({"max_word_length": False}, "None for no bound"),
        ({"ngrams": 0}, "from 1 to 10"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.Tokenizer(**options)


@pytest.mark.parametrize(
    ("language", "function_word", "content_word"),
    [
        ("english", "the", "computer"),
        ("Italian", "della", "lavoro"),
        ("no", "og", "arbeid"),
        ("german", "und", "arbeit"),
        ("french", "les", "travail"),
        ("dutch", "het", "werk"),
        ("spanish", "los", "trabajo"),
    ],
)
def test_stop_lists_hold_function_words_only(language, function_word, content_word):
    assert function_word in lp.stopwords(language)
    assert content_word not in lp.stopwords(language)


def test_every_listed_language_works():
    for language in lp.languages()["stopwords"]:
        assert len(lp.stopwords(language)) > 50
    for language in lp.languages()["stemming"]:
        assert len(lp.Tokenizer(language, stemming=True)("xyzzy")) == 1
    with pytest.raises(lp.LsaError, match="Choose from arabic"):
        lp.stopwords("klingon")
