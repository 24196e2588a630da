from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.markup import remove_tags


def terms(text, language="english", **options):
    return " ".join(lp.StudyTokenizer(language, **options)(text))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "english",
            "They weren't rude, can’t pay, won't go",
            "they were not rude can not pay will not go",
        ),
        ("english", "didnt CANNOT shouldn't've", "did not can not should not have"),
        (
            "english",
            "the chef's 'special', we'll see O'Neill",
            "the chef special we will see o'neill",
        ),
        ("english", "e-mail, well-known snake_case ____", "e-mail well known snake case"),
        ("english", "C++ or C# at a B&B for 3.50 at 10:30", "c++ or c# at b&b for 3.50 at 10:30"),
        ("english", "e\ufb03cient win\u00addow", "efficient window"),
        (None, "it isn't l'été", "it is not le été"),
        ("french", "Ce n'est qu'un début, dont l’hôtel", "ce ne est que un début dont le hôtel"),
        ("french", "presqu'île d'aujourd'hui puisqu'on", "presqu'île de aujourd'hui puisque on"),
        ("italian", "dell'acqua c'era", "dello acqua ci era"),
        ("catalan", "l'escola col·lectiva", "el escola col·lectiva"),
        ("norwegian", "DVD'en", "dvd"),
        ("turkish", "IŞIK İzmir'de Irmak", "ışık izmir ırmak"),
        ("greek", "ΚΟΣΜΟΣ", "κοσμος"),
        ("hebrew", 'צה"ל', 'צה"ל'),
        ("chinese", "我买了iPhone和茶。", "我 买 了 iphone 和 茶"),
        ("japanese", "猫が水を飲む", "猫 が 水 を 飲む"),
        ("thai", "แมวกินปลา", "แมว กิน ปลา"),
        (None, "물 마셔요", "물 마셔요"),
    ],
)
def test_a_text_is_split_into_whole_words(language, text, expected):
    assert terms(text, language) == expected


@pytest.mark.parametrize("stemming", [False, True])
@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("german", "Größe größe GRÖSSE"),
        ("greek", "δρόμος Δρόμος ΔΡΟΜΟΣ"),
        ("turkish", "ılık Ilık ILIK"),
        ("arabic", "كتاب «كتاب» كِتَاب كتـــاب 'كتاب'"),
        (None, "שלום שלום שָׁלוֹם"),
        (None, "می\u200cروم می\u200cروم میروم"),
        ("english", "café café cafe\u0301 ＣＡＦÉ"),
        ("english", "email email e-mail"),
        ("english", "👍 👍 👍🏽"),
    ],
)
def test_one_word_is_one_term_in_its_commonest_spelling(language, spellings, stemming):
    m = lp.count_corpus(lp.Corpus([spellings]), lp.StudyTokenizer(language, stemming))
    assert m[:, 0].to_dict() == {spellings.split()[0].lower(): len(spellings.split())}


POST = "@ann_b see https://a.example/x?y=1, mail bo@example.org &amp; <b>smile</b> #fun 👨‍👩‍👧🇳🇴!"


@pytest.mark.parametrize(
    ("switch", "expected"),
    [
        ({}, "see mail smile #fun 👨‍👩‍👧 🇳🇴"),
        ({"remove_handles": False}, "@ann_b see mail smile #fun 👨‍👩‍👧 🇳🇴"),
        ({"remove_links": False}, "see https://a.example/x?y=1 mail smile #fun 👨‍👩‍👧 🇳🇴"),
        ({"remove_emails": False}, "see mail bo@example.org smile #fun 👨‍👩‍👧 🇳🇴"),
        ({"remove_xml": False}, "see mail amp smile #fun 👨‍👩‍👧 🇳🇴"),
        ({"remove_hashtags": True}, "see mail smile 👨‍👩‍👧 🇳🇴"),
        ({"remove_emoji": True}, "see mail smile #fun"),
        ({"remove_punctuation": False}, "see , mail & smile #fun 👨‍👩‍👧 🇳🇴 !"),
    ],
)
def test_each_kind_of_token_has_its_switch(switch, expected):
    assert terms(POST, **switch) == expected


def test_an_address_needs_no_scheme_and_a_missing_space_makes_none():
    assert terms("www.example.no example.com/a host.example.ac.uk short.ly/x2") == ""
    assert terms("nice room.awful food.so sad") == "nice room awful food so sad"


@pytest.mark.parametrize(
    "text",
    ["a<b and c>d", "if x<y then y>z", "<grin> ok", "list<int>", "<ann@example.org>", "i <3 u >"],
)
def test_angle_brackets_are_not_always_tags(text):
    assert remove_tags(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one<br>two<BR/>three<hr noshade>four", "one two three four"),
        ("<note id='4'>text</note><td\nwidth=3>cell", "text cell"),
        ("<font size=5>W</font>elcome", "welcome"),
        ("<style>p {color: red}</style><!-- a > note --><script>if (a<b) go()</script>hi", "hi"),
        ("caf&eacute;&nbsp tea &lt;br /&gt; jam &amp;amp; bread", "café tea jam bread"),
    ],
)
def test_markup_leaves_no_words(text, expected):
    assert terms(text) == expected


PIECES = [
    *"aAIb1 \n.,:-_'`@#&+/<>é猫😀\u00ad\x7f\x00",
    "\n\n",
    "www",
    "com",
    "http://",
    "n't",
    "dont",
    "mail",
]


@settings(max_examples=200, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), min_size=1, max_size=4),
    st.sampled_from([None, "english", "turkish", "french"]),
    st.sampled_from(
        [{}, {"remove_punctuation": False}, {"phrases": ["a b", "b. a a"]}, {"ngrams": 2}]
    ),
)
def test_counting_in_bulk_equals_reading_each_text(texts, language, options):
    kept = dict.fromkeys(["remove_links", "remove_emails", "remove_handles"], False)
    tokenizer = lp.StudyTokenizer(language, True, None, **kept, **options)
    m = lp.count_corpus(lp.Corpus(texts), tokenizer)
    assert m.terms.is_unique
    for position, text in enumerate(texts):
        column = m[:, position]
        assert column[column > 0].to_dict() == Counter(m.recipe.tokenizer(text))
    assert m.encode(texts).to_pandas().equals(m.to_pandas())
