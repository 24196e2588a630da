import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.io.documents.pdf import Line, find_paragraphs, rejoin_lines

PICTURE = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q "
FULL = "the river runs past the mill and on"


def pdf(*pages, trailer=b""):
    """A PDF in Courier, whose character 1 is the ligature fi."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding<</Differences[1/fi]>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * at) for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Kids[%s]/Count %d>>" % (kids, len(pages))]
    for content in map(zlib.compress, pages):
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F %s>>>>"
            b"/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(content), content),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer\n<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def lines(*texts, left=50, top=700, step=12):
    """Lines under one another. Spaces at the start indent, and an empty one is a gap."""
    return b"".join(
        b"BT /F 10 Tf %d %d Td (%s) Tj ET\n"
        % (left + 6 * (len(text) - len(text.lstrip())), top - step * at, text.strip().encode())
        for at, text in enumerate(texts)
        if text
    )


@pytest.mark.parametrize("step", [12, 24])
@pytest.mark.parametrize(
    "page",
    [
        [FULL, f"{FULL}.", "", FULL.title(), "to the sea."],
        [FULL, f"{FULL}.", f"  {FULL.title()}", "to the sea."],
    ],
    ids=["gap", "indent"],
)
def test_paragraphs(paragraphs, page, step):
    found = paragraphs(pdf(lines(*page, step=step)), "a.pdf")
    assert found == [f"{FULL} {FULL}.", f"{FULL.title()} to the sea."]


def test_a_short_line_ends_a_paragraph_and_a_full_stop_does_not(paragraphs):
    found = paragraphs(pdf(lines(f"{FULL}.", "It ends.", f"A {FULL}", "again.")), "a.pdf")
    assert found == [f"{FULL}. It ends.", f"A {FULL} again."]


def test_a_page_that_is_drawn_sideways(paragraphs):
    turned = b"0 1 -1 0 800 0 cm " + lines(FULL, f"{FULL}.", "", FULL.title())
    assert paragraphs(pdf(turned), "a.pdf") == [f"{FULL} {FULL}.", FULL.title()]


def test_a_word_runs_on_across_columns_and_pages(paragraphs):
    def page(number, body):
        return lines("Annual report", top=770) + body + lines(str(number), top=30)

    first = lines(FULL, f"{FULL} wa-") + lines(f"ter {FULL}", f"{FULL} gar-", left=320)
    found = paragraphs(pdf(page(7, first), page(8, lines("den of\1ce."))), "a.pdf")
    assert found == [f"{FULL} {FULL} water {FULL} {FULL} garden office.", "Annual report"]


def test_numbered_headings_are_no_running_heads(paragraphs):
    pages = [
        lines(f"Table {number}", "", "", f"{word} {FULL}", "again.")
        for number, word in ((1, "A"), (5, "B"))
    ]
    assert paragraphs(pdf(*pages), "a.pdf") == [
        "Table 1",
        f"A {FULL} again.",
        "Table 5",
        f"B {FULL} again.",
    ]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("a gar-|den", "a garden"),
        ("a well-|known inn", "a well-known inn"),
        ("self-|ish", "selfish"),
        ("co-|op or co-op", "co-op or co-op"),
        ("high-|light a highlight", "highlight a highlight"),
        ("river-|bank, bank, river", "river-bank, bank, river"),
        ("Baden-|Württemberg", "Baden-Württemberg"),
        ("an e-|mail", "an e-mail"),
        ("COVID-|19 in 2020-|21", "COVID-19 in 2020-21"),
        ("INFOR-|MATION", "INFORMATION"),
        ("Ein-|und Ausgang", "Ein- und Ausgang"),
        ("wait -|no", "wait - no"),
        ("gar\xad|den ﬂat", "garden flat"),
        ("on-|line, on-line, two-|year", "on-line, on-line, two-year"),
        ("咖啡|很好", "咖啡很好"),
        ("Br¨ucke, caf´e, it´s", "Brücke, café, it´s"),
    ],
)
def test_line_ends(printed, expected):
    assert rejoin_lines([printed.split("|")]) == [expected]


LENGTH = st.integers(1, 60).map(float)
LINES = st.builds(Line, st.text("aB-.", min_size=1), LENGTH, LENGTH, LENGTH, LENGTH)


@given(st.lists(LINES))
def test_no_layout_loses_or_reorders_a_letter(page):
    def letters(texts):
        return [letter for text in texts for letter in text if letter.isalpha()]

    assert letters(rejoin_lines(find_paragraphs([page]))) == letters(line.text for line in page)


def test_scanned_pages_among_others_are_named(paragraphs):
    with pytest.warns(lp.LsaWarning, match="2 of 4 pages are scans.*page 2"):
        found = paragraphs(pdf(lines("Typed."), PICTURE, b"", PICTURE + lines("Stamp.")), "a.pdf")
    assert found == ["Typed. Stamp."]


LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf(PICTURE), "'a.pdf' is a scan.*OCR"),
        (pdf(lines("a"), trailer=LOCK), "'a.pdf' is locked with a password"),
        (pdf(lines("a"))[:60], "cut off or damaged"),
        (pdf(lines("a\3\4\5 \6\7\20b")), "do not say which letters"),
        (b"words", "not a PDF"),
        (b"", "it is empty"),
        (pdf(b" " * (2**24 + 1)), "limit of 16 MB"),
    ],
    ids=range(7),
)
def test_refusals(saved, content, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_corpus(saved(content, "a.pdf"))


@pytest.mark.parametrize(("limit", "value"), [("MAX_PAGES", 2), ("MAX_CONTENT_BYTES", 2**20)])
def test_limits(saved, monkeypatch, limit, value):
    monkeypatch.setattr(f"lsa_port.io.documents.pdf.{limit}", value)
    page = lines("a") + b" " * 400_000
    assert len(lp.read_corpus(saved(pdf(page, page), "a.pdf"))) == 1
    with pytest.raises(lp.TooLargeError, match="over the limit"):
        lp.read_corpus(saved(pdf(page, page, page), "a.pdf"))


def test_progress_runs_once_through_a_folder(saved):
    for name in ("a.pdf", "b.pdf"):
        folder = saved(pdf(lines("One."), lines("Two.")), name).parent
    shares = []
    lp.read_corpus(folder, progress=lambda stage, done: shares.append(done))
    assert shares == sorted(shares)
    assert set(shares) == {0.25, 0.5, 0.75, 1}


def test_threads_can_read_after_one_was_cancelled(saved):
    def cancel(stage, done):
        raise lp.Cancelled

    path = saved(pdf(lines("Words.")), "a.pdf")
    with pytest.raises(lp.Cancelled):
        lp.read_corpus(path, progress=cancel)
    with ThreadPoolExecutor(4) as pool:
        assert {each.texts for each in pool.map(lp.read_corpus, [path] * 20)} == {("Words.",)}
