import numpy as np
import pandas as pd
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_port.core.notebook import MOST_COLUMNS, MOST_ROWS, html_view

OWN_TAGS = {"div", "p", "strong", "em", "table", "thead", "tbody", "tr", "th", "td"}


def cells(html):
    return [cell.get_text() for cell in BeautifulSoup(html, "html.parser").find_all("td")]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<b>", "</td>", "<i x='", "&amp;", "<!--", "a"]), min_size=1))
def test_text_stays_text_wherever_it_stands(pieces):
    text = "".join(pieces[:10])
    table = pd.DataFrame([[text]], pd.Index([text], name=text), pd.Index([text], name=text))
    page = BeautifulSoup(html_view(text, text, table, {text: table[text]}), "html.parser")
    assert {tag.name for tag in page.find_all()} <= OWN_TAGS
    # The title, the line and the caption; five places in the table, and four in the column.
    assert list(page.stripped_strings) == [text] * 12


def test_a_large_table_loses_its_middle():
    shown = cells(html_view("", pd.DataFrame(np.arange(10_000.0).reshape(100, 100))))
    assert len(shown) == (MOST_ROWS + 1) * (MOST_COLUMNS + 1)
    assert (shown[0], shown[-1]) == ("0", "9,999")


def test_cells_are_short():
    table = pd.DataFrame({"x": [1 / 3, -0.0, np.nan, 2e-9], "text": ["a\nb", "c" * 500, "", ""]})
    assert cells(html_view("", table)) == [
        "0.3333",
        "a b",
        "0",
        "c" * 119 + "…",
        "",
        "",
        "2e-09",
        "",
    ]


def test_empty_parts_are_left_out():
    assert html_view("Title", None, "", pd.DataFrame(), {}) == html_view("Title")
