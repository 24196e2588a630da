"""Numbering strings, and the words of packed texts."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lsa_port import Tokenizer
from lsa_port.text import numbering
from lsa_port.text.numbering import WordTable, pack_words, unpack_words
from lsa_port.text.tokenizer import TermListTokenizer

# Words that share a long beginning differ only in the second half of a key, or after it.
words = st.builds(
    lambda length, ending: "a" * length + ending,
    st.integers(0, 40),
    st.text("ab\0 é\ud800", min_size=1, max_size=3),
)


@given(st.lists(st.lists(st.text("ab", max_size=3))), st.sampled_from([hash, len]))
def test_equal_strings_and_no_others_share_a_number_even_if_their_hashes_clash(batches, hashing):
    strings = numbering.Numbering()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(numbering, "hash", hashing, raising=False)
        numbers = [strings.numbers(batch) for batch in batches]
    assert [[strings.strings()[at] for at in each] for each in numbers] == batches
    assert sorted(strings.strings()) == sorted(set().union(*batches))


def words_of_each(*batches):
    table, spellings, texts = WordTable(), [], []
    for found in map(unpack_words, batches):
        numbers, new = table.numbers(found)
        spellings += new
        spelled = iter([spellings[at] for at in numbers])
        texts += [[next(spelled) for _ in range(count)] for count in found.per_text]
    assert len(spellings) == len(set(spellings))
    return texts


@given(st.lists(st.lists(words, max_size=30), max_size=5))
@example([["a" * length + end for length in range(40) for end in ("a", "b", "\0")] * 2, []])
def test_unpacking_gives_back_the_words_and_lists_each_once(texts):
    batch = list(map(pack_words, texts))
    assert words_of_each(batch[:2], batch[2:], batch) == texts * 2


def test_words_keep_their_numbers_as_the_table_grows():
    texts = [[f"{n:x}" * (n % 7 + 1) for n in range(size)] for size in (10, 300, 50_000, 50_000)]
    assert words_of_each(*([pack_words(text)] for text in texts)) == texts


@given(
    st.lists(st.text(st.characters(max_codepoint=127)) | st.text("aB c+<>\né"), max_size=4),
    st.sampled_from(
        [
            Tokenizer(),
            Tokenizer("arabic"),
            Tokenizer(phrases=["ab c"]),
            Tokenizer(remove_xml=True),
            TermListTokenizer.for_terms(["c++", "a c"]),
        ]
    ),
)
def test_a_packed_text_holds_its_words(texts, tokenizer):
    assert words_of_each(list(map(tokenizer.rules.word_reader().pack, texts))) == list(
        map(tokenizer.words, texts)
    )
