import pytest
from scipy.stats import chi2_contingency

import lsa_port as lp

KINDS = pytest.mark.parametrize("kind", [lp.Tokenizer, lp.StudyTokenizer])


@KINDS
def test_the_score_is_scipys_log_likelihood_ratio(kind):
    texts = [
        "the gate agents left",
        "gate agents and gate agent",
        "the gate closed",
        "travel agent",
    ]
    table = lp.collocations(lp.Corpus(texts), kind("english", True, stopwords=["the", "and"]))
    # Of the 10 pairs, 4 start with "gate" and 4 end in "agent"; 3 do both.
    expected = chi2_contingency([[3, 1], [1, 5]], False, "log-likelihood").statistic
    assert table.index.tolist() == ["gate agents"]
    assert table.iloc[0].tolist() == [3, 2, pytest.approx(expected)]


@KINDS
@pytest.mark.parametrize("gap", [". ", ", ", " the ", "\n\n", " - "])
def test_words_that_do_not_stand_side_by_side_are_no_pair(kind, gap):
    corpus = lp.Corpus([f"cold{gap}soup", "warm bread", "cold", "soup"] * 3)
    assert lp.collocations(corpus, kind(stopwords=["the"])).index.tolist() == ["warm bread"]


@KINDS
def test_each_proposal_works_as_a_phrase(kind):
    corpus = lp.Corpus(
        ["Lost bags. Late flights again", "lost bags, late flights", "我喜欢绿茶"] * 2
    )
    table = lp.collocations(corpus, kind("english", True), top=None)
    assert len(table) >= 3
    for phrase, count in table["count"].items():
        tokenizer = kind("english", True, phrases=[phrase])
        counts = lp.count_corpus(corpus, tokenizer)
        (term,) = counts.recipe.tokenizer(phrase)
        assert counts[term].sum() == count


def test_no_pairs_give_an_empty_table_and_a_bad_top_an_error():
    assert lp.collocations(lp.Corpus([""]), lp.StudyTokenizer()).shape == (0, 3)
    with pytest.raises(lp.LsaError, match="top is a whole number"):
        lp.collocations(lp.Corpus([""]), lp.StudyTokenizer(), top=0)
