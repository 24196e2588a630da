from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.snippets import marked_words


def marked(snippet):
    return [snippet.text[start:end] for start, end in snippet.marks]


def test_the_snippet_shows_where_most_terms_meet():
    text = "A ship. " + "Filler words here. " * 30 + "Ships\ncross the OCEAN. " + "More. " * 30
    found = lp.snippet(text, ["ship", "ocean"], lp.Tokenizer(stemming=True), width=60)
    assert marked(found) == ["Ships", "OCEAN"]
    assert found.text[0] == found.text[-1] == "…"


def test_a_phrase_is_marked_through_its_words():
    assert marked(lp.snippet("To New York!", ["new_york"])) == ["New", "York"]


def test_control_characters_never_reach_the_terminal():
    assert lp.snippet("a\x1b[2Jb\x07\r\nc").text == "a [2Jb c"


@given(st.lists(st.sampled_from(["ship", "Ship,", "sea", "x" * 50, "\n"])), st.integers(20, 80))
def test_a_present_term_is_always_shown_within_the_width(words, width):
    found = lp.snippet(" ".join(words), ["ship"], width=width)
    assert len(found.text) <= width + 2
    assert {word.lower() for word in marked(found)} == {"ship"} & {w.lower()[:4] for w in words}


def test_a_query_is_marked_by_its_words_and_not_by_its_letters():
    found = lp.snippet("A long breakfast", "breakfasts", lp.Tokenizer(stemming=True))
    assert marked(found) == ["breakfast"]


@given(st.text("abAB_1 .'-", max_size=40), st.sampled_from(["english", "arabic"]))
def test_ascii_text_is_marked_as_any_other(text, language):
    tokenizer, terms = lp.Tokenizer(language, min_word_length=None), ["a", "ab", "b_1", "a-"]
    assert marked_words(text, terms, tokenizer) == marked_words(text + " é", terms, tokenizer)
