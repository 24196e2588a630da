import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_port.text import numbering


@given(st.lists(st.lists(st.text("ab", max_size=3))), st.sampled_from([hash, len]))
def test_equal_strings_and_no_others_share_a_number_even_if_their_hashes_clash(batches, hashing):
    strings = numbering.Numbering()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(numbering, "hash", hashing, raising=False)
        numbers = [strings.numbers(batch) for batch in batches]
    assert [[strings.strings()[at] for at in each] for each in numbers] == batches
    assert sorted(strings.strings()) == sorted(set().union(*batches))
