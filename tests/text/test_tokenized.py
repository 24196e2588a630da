"""Texts that are read once give what reading them again would give."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.core.progress import silent
from lsa_port.matrix.building import count_documents
from lsa_port.matrix.vocabulary import tabulate_phrases
from lsa_port.text import tokenized
from lsa_port.text.r_tokenizers import QuantedaTokenizer, TmTokenizer
from lsa_port.text.tokenized import TokenizedTexts
from lsa_port.text.tokenizer import TermListTokenizer

PIECES = [
    *["front", "desk", "Desks", "room.Awful", "weren't", "e-mail", "c++"],
    *["a", "the", "3.5", "Dr.", "l'hôtel", "房间很好。", "服务", "😀", "™"],
    *["ann.Lee@x.org", "www.Shop", "<p>", "</p>", "<b>", "</b>", "&amp;", "&lt;a b='. C'&gt;"],
    *[". ", "! ", ", ", "\n", "\n\n", "\r\n", "\x1e", "-", " ", " ", " ", " "],
]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=1, max_size=4
)
TOKENIZERS = [
    lp.StudyTokenizer("english", True, stopwords=["the"]),
    lp.StudyTokenizer("english", True, phrases=["front desk"], ngrams=2, remove_xml=False),
    lp.StudyTokenizer(None, remove_punctuation=False, ngrams=(2, 3)),
    lp.Tokenizer(min_word_length=None),
    lp.Tokenizer(stemming=True, phrases=["front desk"], remove_xml=True, ngrams=2),
    lp.Tokenizer(remove_punctuation=False),
    TermListTokenizer.for_terms(["c++", "front desk"]),
    TmTokenizer(steps=["tolower", "removePunctuation"]),
    QuantedaTokenizer(remove_punct=True),
]


def assert_shared(corpus, tokenizer):
    expected = lp.count_corpus(corpus, tokenizer)
    tokens = TokenizedTexts(corpus.texts, tokenizer)
    counts = count_documents(corpus, tokenizer, None, tokens.by_document())
    assert counts.terms.equals(expected.terms)
    assert np.array_equal(counts.cells.toarray(), expected.cells.toarray())
    summed = np.zeros(counts.shape[::-1])
    by_passage = counts.encoder.count_passages(tokens, silent).toarray()
    np.add.at(summed, tokens.passages.document, by_passage)
    assert np.array_equal(summed.T, expected.cells.toarray())


@pytest.mark.parametrize("tokenizer", TOKENIZERS, ids=range(len(TOKENIZERS)))
@settings(max_examples=15)
@given(TEXTS, st.sampled_from([3, 1000]))
def test_documents_and_passages_have_the_counts_of_the_texts(tokenizer, texts, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenized, "_TOKENS_IN_BATCH", batch)
        assert_shared(lp.Corpus(texts), tokenizer)


@pytest.mark.parametrize("kind", [lp.Tokenizer, lp.StudyTokenizer])
def test_given_tokens_stay_whole(kind):
    corpus = lp.Corpus([["Go", ".", "New York. Now", "front", "desk", "!", "End"], []])
    assert_shared(corpus, kind(pretokenized=True, phrases=["front desk"]))


@pytest.mark.parametrize("tokenizer", [TOKENIZERS[0], TOKENIZERS[3], TOKENIZERS[8]], ids=range(3))
def test_each_passage_has_its_own_words(tokenizer):
    texts = ["Nice room.Awful food! Kind staff\n\nSlow lift", "", "房间很好。服务不好！"]
    counts = lp.count_corpus(lp.Corpus(texts), tokenizer)
    tokens = TokenizedTexts(texts, tokenizer)
    rows = counts.encoder.count_passages(tokens, silent).toarray()
    found = [Counter(dict(zip(counts.terms, row, strict=True))) for row in rows]
    expected = [Counter(tokenizer(passage)) for passage in tokens.passages.texts(texts)]
    # To quanteda, "room.Awful" is one word.
    first = 4 if tokenizer.has_steps else 0
    assert len(found) == 7
    assert found[first:] == expected[first:]


def test_markup_moves_no_word_into_another_passage():
    texts = [
        "<p title='A. B'>Tea &amp; <b>c</b>ake.</p><script>x. Y</script><p>Slow lift.<br>Ok</p>"
    ]
    tokenizer = TOKENIZERS[0]
    counts, tokens = lp.count_corpus(lp.Corpus(texts), tokenizer), TokenizedTexts(texts, tokenizer)
    rows = counts.encoder.count_passages(tokens, silent).toarray()
    assert [set(counts.terms[row > 0]) for row in rows] == [
        {"tea", "cake"},
        {"slow", "lift"},
        {"ok"},
    ]


def test_a_bound_within_documents_holds_for_their_passages():
    corpus = lp.Corpus(["Ship ahoy. Ship sank.", "Ship. Sea sea."])
    m = lp.textmatrix(corpus, min_doc_freq=2)
    rows = m.encoder.count_passages(TokenizedTexts(corpus.texts, m.recipe.tokenizer), silent)
    assert m.terms.tolist() == ["ship", "sea"]
    assert rows.toarray().tolist() == [[1, 0], [1, 0], [0, 0], [0, 2]]


def test_the_phrases_of_some_passages_are_counted_by_passage():
    texts = ["Hot food, hot food. Hot foods! Cold beer.", "Cold beer. No hot food"]
    tokens = TokenizedTexts(texts, TOKENIZERS[0])
    table = tabulate_phrases(tokens.by_passage(np.array([0, 1, 3])), None, 1)
    assert table[["count", "documents"]].T.to_dict("list") == {
        "hot food": [3, 2],
        "cold beer": [1, 1],
    }


@pytest.mark.parametrize("kind", [lp.Tokenizer, lp.StudyTokenizer])
def test_a_word_is_found_within_a_phrase(kind):
    texts = ["the front desk staff", "desk. Staff", "a desk", "front"]
    tokens = TokenizedTexts(texts, kind(phrases=["front desk"]))
    assert tokens.documents_with("desk").tolist() == [True, True, True, False]
    assert tokens.documents_with("desk staff").tolist() == [True, False, False, False]
    assert not tokens.documents_with("unheard of").any()


def test_texts_are_read_again_only_for_other_words():
    tokens = TokenizedTexts(["It isn't"], TOKENIZERS[0])
    assert tokens.under(lp.StudyTokenizer("english", remove_punctuation=False)) is tokens
    assert "isn't" in tokens.under(lp.StudyTokenizer("english", keep=["isn't"])).words
