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
