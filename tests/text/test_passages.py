"""Snippets and sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.passages import marked_words, sentences
from lsa_port.text.sentences import LONGEST_PASSAGE, find_passages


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One sentence", "One sentence"),
        ("IT RAINS. WE STAY! WHY?", "IT RAINS.|WE STAY!|WHY?"),
        ("lower case . also ends . here", "lower case .|also ends .|here"),
        ("A wrapped\r\nline. Next.", "A wrapped line.|Next."),
        ("Title\n\nThe text.", "Title|The text."),
        ("a line each\nwithout stops", "a line each|without stops"),
        ("a line each\nwith one at the end.", "a line each with one at the end."),
        ("Do this:\n1. Wash it.\n2. Dry it\n- or not", "Do this:|1. Wash it.|2. Dry it|- or not"),
        (
            "Dr. J. Doe paid 3.50, e.g. here. So did I. Yes.",
            "Dr. J. Doe paid 3.50, e.g. here.|So did I.|Yes.",
        ),
        (
            "See fig. 2 etc. and no. Or cats etc. Fine.",
            "See fig. 2 etc. and no.|Or cats etc.|Fine.",
        ),
        (
            '"Really?" she asked... and left. "Go." He went.',
            '"Really?" she asked... and left.|"Go."|He went.',
        ),
        ("Nice room.Awful food at www.example.com", "Nice room.|Awful food at www.example.com"),
        ("Wow! 😀 Again. Bye. #fail http://t.co/x", "Wow! 😀|Again.|Bye. #fail http://t.co/x"),
        (
            "Dear Ann,\nIt rains. Write to ann.Lee@x.org",
            "Dear Ann,|It rains.|Write to ann.Lee@x.org",
        ),
        ("> He said\n> so\nbut I doubt it.", "> He said > so|but I doubt it."),
        (
            "Steps: 1. Go. 2. Stay in the U.S. It is big.",
            "Steps: 1. Go.|2. Stay in the U.S.|It is big.",
        ),
        (
            "Il sig. Rossi è all'hotel.L'acqua ecc. manca",
            "Il sig. Rossi è all'hotel.|L'acqua ecc. manca",
        ),
        ("Am 3. Mai war es z.B. gut. Danke", "Am 3. Mai war es z.B. gut.|Danke"),
        ("好吃!下次再来.服务一般", "好吃!|下次再来.|服务一般"),
        ("<p title='A. B'>One.</p><p>Two<br>Three</p>", "One.|Two|Three"),
        ("下雨了。我们回家！好", "下雨了。|我们回家！|好"),
    ],
)
def test_where_sentences_end(text, expected):
    assert "|".join(sentences(text)) == expected


@given(st.text('aB1 .!?\n"-)…。'))
def test_no_letter_is_lost(text):
    assert list(filter(str.isalnum, "".join(sentences(text)))) == list(filter(str.isalnum, text))


@given(st.lists(st.text('aB1 .!?\n\r"-)…。好😀>'), max_size=5))
def test_texts_are_split_together_as_they_are_alone(texts):
    together = find_passages(texts)
    alone = [each for text in texts for each in find_passages([text]).texts([text])]
    assert list(together.texts(texts)) == alone
    assert set(together.document) == set(range(len(texts)))
    assert all(each == each.strip() for each in alone)


@pytest.mark.parametrize(
    ("unit", "longest"),
    [
        ("word ", 1),
        ("one clause of some words; ", 1),
        ("房间很好服务不好", 1 / 3),
        ("x" + " " * 700, 1),
    ],
)
def test_a_long_stretch_is_cut_between_words(unit, longest):
    text = unit * 200
    parts = list(find_passages([text]).texts([text]))
    assert 0 < min(map(len, parts)) <= max(map(len, parts)) <= longest * LONGEST_PASSAGE
    tokenizer = lp.StudyTokenizer(None, min_word_length=None)
    assert [word for part in parts for word in tokenizer(part)] == tokenizer(text)
