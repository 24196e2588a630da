from hypothesis import example, given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.study.search import passage

WORDS = ["ship", "shipment", "the", "extraordinarily", "well-built-old-ship", "harbour"]
GAPS = [" ", "\n", " " * 30]


@settings(deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), min_size=30, max_size=60),
    st.integers(60, 90),
)
@example([("shipment", " "), *[("extraordinarily", " ")] * 6, *[("ship", " ")] * 30], 60)
def test_a_passage_is_cut_between_words(parts, width):
    text = "".join(word + gap for word, gap in parts)
    shown = passage(text, ["ship"], lp.Tokenizer(), width)
    assert set(shown.strip("…").split()) <= set(WORDS)
