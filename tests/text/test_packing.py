from hypothesis import example, given
from hypothesis import strategies as st

from lsa_port import Tokenizer
from lsa_port.text.packing import packed, unpacked
from lsa_port.text.term_list import TermListTokenizer

# Words that share a long beginning differ only in the later rounds of the comparison.
words = st.builds(
    lambda length, ending: "a" * length + ending,
    st.integers(0, 40),
    st.text("ab\0 é\ud800", min_size=1, max_size=3),
)


def words_of_each(found):
    spelled = iter([found.spellings[at] for at in found.positions])
    return [[next(spelled) for _ in range(count)] for count in found.per_text]


@given(st.lists(st.lists(words, max_size=30), max_size=5))
@example([["a" * length + end for length in range(40) for end in ("a", "b", "\0")] * 2, []])
def test_unpacking_gives_back_the_words_and_lists_a_short_one_once(texts):
    found = unpacked(list(map(packed, texts)))
    assert words_of_each(found) == texts
    short = [word for word in found.spellings if len(packed([word])) <= 32]
    assert len(short) == len(set(short))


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
def test__pack_are_the_words(texts, tokenizer):
    found = unpacked(list(map(tokenizer._pack, texts)))
    assert words_of_each(found) == list(map(tokenizer.words, texts))
