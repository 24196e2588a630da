"""The uses of a term, and their orders. The texts are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp

KINDS = pytest.mark.parametrize("kind", [lp.Tokenizer, lp.StudyTokenizer])
PIECES = [
    "Ship",
    "ships",
    "the",
    "new",
    "York",
    "isn't",
    "of\ufb01ce",
    "猫",
    "c++",
    "<b>",
    "&amp;",
    "_",
]
PIECES += [" ", " ", " ", ". ", "-", "\n\n", "\u00a0", "İ"]
OPTIONS = [
    {},
    {"ngrams": 2},
    {"ngrams": (2, 2)},
    {"phrases": ["new york", "the ship", "york ships"], "remove_xml": True},
    {"phrases": ["new york", "c++"], "remove_punctuation": False},
]
TEXTS = [
    "Ships, zebras",
    "a Zany old ship ahead",
    "an angry Old ship",
    "the émigré ship (bound) on",
]


@KINDS
@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=3),
    st.sampled_from(OPTIONS),
)
def test_a_term_has_as_many_uses_in_each_document_as_counts(kind, texts, options):
    corpus, tokenizer = lp.Corpus(texts), kind("english", True, stopwords=["the"], **options)
    counts = lp.count_corpus(corpus, tokenizer)
    for term in counts.terms:
        uses, row = lp.concordance(corpus, tokenizer, term, counts=counts), counts[term]
        assert uses["document"].value_counts().to_dict() == row[row > 0].to_dict()


@KINDS
@pytest.mark.parametrize("asked", ["University", "universities", "univers"])
def test_a_use_far_into_a_text_is_shown_with_its_context(kind, asked):
    corpus = lp.Corpus({"a": "none", "b": "word " * 200 + "Two old\nUniversities, side by side"})
    uses = lp.concordance(corpus, kind("english", True), asked, width=10)
    assert uses.to_numpy().tolist() == [["b", 1, "Two old", "Universities", ", side by"]]


@KINDS
def test_any_words_can_be_looked_up_side_by_side(kind):
    corpus = lp.Corpus(["Out of order, out of orders", "out of. Order", "I will", "willing"])
    tokenizer = kind("english", True, stopwords=["out", "of", "will"])
    matches = lp.concordance(corpus, tokenizer, "out of order")["match"]
    assert matches.tolist() == ["Out of order", "out of orders"]
    assert lp.concordance(corpus, tokenizer, "of")["row"].tolist() == [0, 0, 1]
    assert lp.concordance(corpus, tokenizer, "absent").shape == (0, 5)


def test_a_term_that_was_trimmed_or_merged_is_found():
    corpus, tokenizer = (
        lp.Corpus(["loud sea", "noisy sea gull"]),
        lp.StudyTokenizer(merge={"noisy": ["loud"]}),
    )
    counts = lp.trim_terms(lp.count_corpus(corpus, tokenizer), 2)
    assert lp.concordance(corpus, tokenizer, "loud", counts=counts)["match"].tolist() == [
        "loud",
        "noisy",
    ]
    assert lp.concordance(corpus, tokenizer, "gull", counts=counts)["left"].tolist() == [
        "noisy sea"
    ]


@pytest.mark.parametrize(
    ("by", "rows"), [("left", [3, 2, 1, 0]), ("right", [1, 3, 0, 2]), ("match", [1, 3, 2, 0])]
)
def test_the_nearest_word_decides_first_and_lines_without_one_come_last(by, rows):
    uses = lp.Study(TEXTS, language="english").concordance("ship")
    assert lp.sort_concordance(uses, by)["row"].tolist() == rows
    assert lp.sort_concordance(uses[:0], by).empty


def test_without_spaces_the_nearest_character_decides():
    uses = lp.Study(["我喝咖啡", "他买咖啡", "你喝咖啡"], language=None).concordance("咖啡")
    assert lp.sort_concordance(uses, "left")["left"].tolist() == ["他买", "你喝", "我喝"]


def test_a_stray_space_does_not_shorten_a_line_of_chinese():
    text = "今天我们大家一起去喝 好咖啡了 然后我们大家一起回家休息"
    uses = lp.Study([text], language=None).concordance("咖啡", width=6)
    assert uses.loc[0, ["left", "right"]].tolist() == ["一起去喝 好", "了 然后我们"]


def test_another_table_or_side_is_refused():
    study = lp.Study(TEXTS)
    with pytest.raises(lp.LsaError, match="is a concordance"):
        lp.sort_concordance(study.terms(), "left")
    with pytest.raises(lp.LsaError, match="right"):
        lp.sort_concordance(study.concordance("ship"), "rigth")
