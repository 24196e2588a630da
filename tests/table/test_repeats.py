import pandas as pd

from lsa_port.table.rows import group_repeats, is_repeat


def test_a_repeat_differs_only_in_case_spacing_or_unicode_form():
    texts = ["Straße café", " STRASSE\n cafe\u0301", "Straße cafe", "Straße café!", "ﬁne", "Fine"]
    assert group_repeats(texts).tolist() == [0, 0, 1, 2, 3, 3]
    assert is_repeat(texts).tolist() == [False, True, False, False, False, True]


def test_blanks_repeat_nothing():
    assert group_repeats(["", "a", " \n", "", "A"]).tolist() == [0, 1, 2, 3, 1]
    assert is_repeat([]).tolist() == []


def test_texts_are_read_once_and_may_be_broken():
    assert is_repeat(iter(["\ud83d", "\ud83d", "\0", "\0\0"])).tolist() == [0, 1, 0, 0]


def test_the_tweets_have_as_many_repeats_as_pandas_finds(corpora):
    texts = pd.read_csv(corpora / "airline-tweets.csv.gz")["text"]
    plain = texts.str.normalize("NFKC").str.casefold().str.split().str.join(" ")
    assert is_repeat(texts).tolist() == plain.duplicated().tolist()
