import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_port.text.snippets import sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One sentence", "One sentence"),
        ("IT RAINS. WE STAY! WHY?", "IT RAINS.|WE STAY!|WHY?"),
        ("lower case . also ends . here", "lower case .|also ends .|here"),
        ("A wrapped\r\nline. Next.", "A wrapped line.|Next."),
        ("Title\n\nThe text.", "Title|The text."),
        ("a line each\nwithout stops", "a line each|without stops"),
        ("a line each\nwith one at the end.", "a line each with one at the end."),
        ("Do this:\n1. Wash it.\n2. Dry it\n- or not", "Do this:|1. Wash it.|2. Dry it|- or not"),
        (
            "Dr. J. Doe paid 3.50, e.g. here. So did I. Yes.",
            "Dr. J. Doe paid 3.50, e.g. here.|So did I.|Yes.",
        ),
        (
            "See fig. 2 etc. and no. Or cats etc. Fine.",
            "See fig. 2 etc. and no.|Or cats etc.|Fine.",
        ),
        (
            '"Really?" she asked... and left. "Go." He went.',
            '"Really?" she asked... and left.|"Go."|He went.',
        ),
        ("Nice room.Awful food at www.example.com", "Nice room.|Awful food at www.example.com"),
        ("下雨了。我们回家！好", "下雨了。|我们回家！|好"),
    ],
)
def test_where_sentences_end(text, expected):
    assert "|".join(sentences(text)) == expected


@given(st.text('aB1 .!?\n"-)…。'))
def test_no_letter_is_lost(text):
    assert list(filter(str.isalnum, "".join(sentences(text)))) == list(filter(str.isalnum, text))
