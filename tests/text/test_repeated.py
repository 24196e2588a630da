"""Footers and notices are found, and what only looks like them is not."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.repeated import PassageRemover, find_repeated_passages

FOOTER = (
    "This message and its attachments are confidential and meant only for the named recipient. "
    "If it reached you by mistake, please tell the sender and erase every copy."
)
WORDS = ["bus", "driver", "late", "fare", "seat", "window", "rude", "kind", "stop", "ticket"]


def own_texts(count, seed=0):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=9)).capitalize() + "." for _ in range(count)]


def with_ending(ending, count=60, holders=20):
    return [text + ending * (at < holders) for at, text in enumerate(own_texts(count))]


@pytest.mark.parametrize(
    "passage",
    [
        FOOTER,
        "This mail was checked for viruses by the office before it left the building.",
        "(Made-up Database Record (c) 2021 Example, all rights reserved)",
        "© 2019 Example Press.",
        "本邮件及其附件含有保密信息，仅限于发送给上面地址中列出的个人或群组。禁止任何其他人以任何形式使用。",
    ],
)
def test_a_footer_is_found_whole(passage):
    assert find_repeated_passages(with_ending(f" {passage}")) == (passage,)


@pytest.mark.parametrize(
    "texts",
    [
        with_ending(" I would definitely recommend this line to all my friends."),
        with_ending(f" {FOOTER}", holders=4),
        [*own_texts(40), *[FOOTER] * 30],
        [*own_texts(40), *(f"{FOOTER} Yours, {word}. {FOOTER[::-1]}" for word in WORDS)],
        [f"Is it true that you can no longer pay in cash on a {text}" for text in own_texts(40)],
        [],
        ["", " "] * 9,
    ],
    ids=["short", "few", "whole texts", "near copies", "opening", "none", "blank"],
)
def test_other_repeats_stay(texts):
    assert find_repeated_passages(texts) == ()


def test_a_footer_takes_no_word_from_short_answers():
    answers = [*own_texts(10), *(f"{word} late" for word in WORDS), *WORDS]
    assert find_repeated_passages([f"{each} {FOOTER}" for each in answers]) == (FOOTER,)


def test_words_that_often_stand_before_a_footer_are_no_part_of_it():
    texts = with_ending(f" {FOOTER}")
    texts[:8] = [text.replace(". This", " last week. This") for text in texts[:8]]
    assert find_repeated_passages(texts) == (FOOTER,)


@settings(max_examples=3)
@given(st.randoms(use_true_random=True))
def test_the_order_of_many_texts_does_not_matter(draw):
    texts = with_ending(f" {FOOTER}", count=1500, holders=30)
    draw.shuffle(texts)
    assert find_repeated_passages(texts) == (FOOTER,)


@pytest.mark.parametrize(
    ("passage", "text", "left"),
    [
        (FOOTER, "Late.\n> " + FOOTER.replace(" and ", "\n> and ") + " Again", "Late. > Again"),
        (FOOTER, "Late. " + FOOTER.partition(". ")[0] + ".", "Late."),
        (FOOTER, "This message is late.", "This message is late."),
        ("© 2019 The Authors.", "Moss. © 1987 The Authors.", "Moss."),
        ("© 2019 The Authors.", "In 2019 The Authors met.", "In 2019 The Authors met."),
        (
            "is the property of Example Press.",
            "Moss. Fern News is the property of Example Press.",
            "Moss.",
        ),
    ],
)
def test_what_is_taken_out(passage, text, left):
    blanked = PassageRemover([passage]).blank(text)
    assert len(blanked) == len(text)
    assert " ".join(blanked.split()) == left


def test_a_tokenizer_leaves_it_out_in_every_way_but_does_not_share_it():
    tokenizer = lp.StudyTokenizer("english", boilerplate=[FOOTER])
    corpus = lp.Corpus([f"No message came. {FOOTER}"])
    assert tokenizer(corpus[0]) == ["no", "message", "came"]
    assert lp.count_corpus(corpus, tokenizer).sum() == 3
    assert lp.concordance(corpus, tokenizer, "message")["left"].tolist() == ["No"]
    assert not tokenizer.restrict(["message"]).boilerplate
