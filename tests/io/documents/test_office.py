import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, text

import lsa_port as lp
from lsa_port.io.documents import office

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
ODF = " ".join(f'xmlns:{each}="urn:{each}"' for each in ("office", "text", "table", "draw", "svg"))


def relations(**targets):
    rows = (f'<Relationship Type="a/{kind}" Target="{part}"/>' for kind, part in targets.items())
    return f"<Relationships>{''.join(rows)}</Relationships>"


def word(body, **parts):
    return {
        "_rels/.rels": relations(officeDocument="/word/document2.xml"),
        "word/document2.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>",
        "word/_rels/document2.xml.rels": relations(**{kind: f"{kind}.xml" for kind in parts}),
        **{f"word/{kind}.xml": f"<w:part {W}>{xml}</w:part>" for kind, xml in parts.items()},
    }


def open_document(body):
    return {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<office:text {ODF}>{body}</office:text>",
    }


def run(words, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{words}</w:t></w:r>"


def p(*runs):
    return f"<w:p>{''.join(each if each[0] == '<' else run(each) for each in runs)}</w:p>"


WORDS = st.lists(st.text("abcäß<&'漢😀-.", min_size=1), min_size=1).map(" ".join)


@given(st.lists(WORDS, min_size=1, max_size=4))
def test_what_other_libraries_write_comes_back(tmp_path_factory, written):
    folder = tmp_path_factory.mktemp("office")
    in_word, in_writer = docx.Document(), opendocument.OpenDocumentText()
    for paragraph in written:
        in_word.add_paragraph(paragraph)
        in_writer.text.addElement(text.P(text=paragraph))
    in_word.save(folder / "a.docx")
    in_writer.save(str(folder / "b.odt"))
    assert lp.read_corpus(folder).texts == ("\n\n".join(written),) * 2


def test_a_word_split_into_runs_is_one_word(paragraphs):
    marks = "<w:r><w:t>e</w:t><w:noBreakHyphen/><w:t>mail</w:t><w:tab/><w:t>x</w:t><w:br/></w:r>"
    body = p("gar", "<w:r><w:softHyphen/></w:r>", "den", " ", marks, "y")
    assert paragraphs(word(body), "a.docx") == ["garden e-mail x\ny"]


def test_tracked_changes_count_as_accepted(paragraphs):
    body = p(
        "The bus was ",
        "<w:del><w:r><w:delText>early</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('today')}</w:moveFrom>",
        f"<w:ins>{run('late ')}</w:ins><w:moveTo>{run('today')}</w:moveTo>",
    )
    assert paragraphs(word(body), "a.docx") == ["The bus was late today"]


def test_what_word_does_not_show_is_left_out(paragraphs):
    body = p(
        "<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>",
        run("secret ", "<w:vanish/>"),
        run("seen ", '<w:vanish w:val="0"/>'),
        "<w:r><w:instrText>HYPERLINK x</w:instrText></w:r>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here')}</w:sdt>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{run('answer')}</w:sdtContent></w:sdt>",
    )
    assert paragraphs(word(body, comments=p("a remark")), "a.docx") == ["seen answer"]


def test_a_text_box_is_read_once_after_its_paragraph(paragraphs):
    box = f"<w:txbxContent>{p('Boxed.')}</w:txbxContent>"
    drawing = f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
    found = paragraphs(word(p("Be", drawing, "fore.") + p("After.")), "a.docx")
    assert found == ["Before.", "Boxed.", "After."]


def test_an_emoji_as_word_stores_it(paragraphs):
    emoji = (
        '<mc:Choice><w:symEx w:char="1F60A"/></mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback>'
    )
    assert paragraphs(word(p("Fine ", f"<w:r>{emoji}</w:r>")), "a.docx") == ["Fine 😊"]


def test_notes_and_margins_follow_the_body(paragraphs):
    parts = {"header": p("Site A"), "footer": p("Site A") + p("- 1 -"), "endnotes": p("End.")}
    found = paragraphs(word(p("Body."), footnotes=p("Foot."), **parts), "a.docx")
    assert found == ["Body.", "Foot.", "End.", "Site A"]


def test_a_row_of_a_table_is_a_paragraph(paragraphs):
    document = docx.Document()
    table = document.add_table(3, 2)
    for (row, column), words in {(0, 0): "Ana", (0, 1): "Yes.", (2, 1): "No."}.items():
        table.cell(row, column).text = words
    table.cell(1, 0).merge(table.cell(1, 1)).text = "Merged"
    table.cell(0, 1).add_paragraph("And more.")
    document.add_paragraph("Below.")
    document.save(buffer := io.BytesIO())
    found = paragraphs(buffer.getvalue(), "a.docx")
    assert found == ["Ana\tYes.", "And more.", "Merged", "No.", "Below."]


def test_a_file_pasted_into_a_word_file_is_read(paragraphs, saved):
    def holding(part, content):
        links = {"word/_rels/document2.xml.rels": relations(aFChunk=part)}
        return word(p("Own.")) | links | {f"word/{part}": content}

    mail = "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9"
    inner = saved(word(p("Café")), "inner.docx").read_bytes()
    for pasted in {"a.htm": "<p>Café", "a.mht": mail, "a.txt": "Café", "a.docx": inner}.items():
        assert paragraphs(holding(*pasted), "a.docx") == ["Own.", "Café"]
    with pytest.raises(lp.LsaError, match="has another file pasted"):
        paragraphs(holding("a.rtf", "{\\rtf1 x}"), "a.docx")


def test_open_document_text(paragraphs):
    body = """<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>
        <text:h>Title</text:h>
        <text:p>One<text:s text:c="999999999"/>t<text:span>w</text:span>o<text:note
        ><text:note-citation>1</text:note-citation><text:note-body><text:p>Foot.</text:p
        ></text:note-body></text:note><office:annotation><text:p>remark</text:p></office:annotation>
        <draw:frame><svg:title>alt</svg:title><text:p>Boxed.</text:p></draw:frame>three</text:p>
        <table:table-row><table:table-cell><text:p>a</text:p></table:table-cell>
        <table:table-cell><text:p>b</text:p></table:table-cell></table:table-row>"""
    found = paragraphs(open_document(body), "a.odt")
    assert found == ["Title", "One two three", "Boxed.", "a\tb", "Foot."]


@pytest.mark.parametrize("name", ["A.DOCX", "a.doc", "a.odt", "a", "~copy.docx"])
def test_a_word_file_under_another_name(paragraphs, name):
    assert paragraphs(word(p("Words.")), name) == ["Words."]


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100)
LOCKED = {"META-INF/manifest.xml": "<m><file><encryption-data/></file></m>", "content.xml": "\1"}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (OLE + "EncryptedPackage".encode("utf-16-le"), "a.docx", "locked with a password"),
        (LOCKED, "a.odt", "locked with a password"),
        (OLE, "a.docx", "old .doc format"),
        (OLE, "a.doc", "Word 97-2003. Save it as .docx"),
        (b"{\\rtf1 words}", "a.doc", "Rich Text"),
        (b"", "a.docx", "it is empty"),
        (b"PK\3\4 cut", "a.docx", "cut off or damaged"),
        ({"a.txt": "words"}, "a.docx", "not a Word or OpenDocument file"),
        (word("<w:p>"), "a.docx", "cut off or damaged"),
        ({"_rels/.rels": relations(officeDocument="gone.xml")}, "a.docx", "lacks gone.xml"),
        (word("<w:p>" * 1000 + "</w:p>" * 1000), "a.docx", "limit of 1,000 levels"),
    ],
    ids=range(11),
)
def test_refusals(saved, content, name, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_corpus(saved(content, name))


def test_the_limit_on_unpacked_xml(saved, monkeypatch):
    monkeypatch.setattr(office, "MAX_MARKUP_BYTES", 2**20)
    half = p("a" * 600_000)
    assert len(lp.read_corpus(saved(word(half), "a.docx"))) == 1
    with pytest.raises(lp.TooLargeError, match="limit of 1 MB"):
        lp.read_corpus(saved(word(half, footnotes=half), "b.docx"))
