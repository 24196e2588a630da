import pytest

import lsa_port as lp


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Br&uuml;cke &amp; <b>gr</b>&#252;n<p>Zwei", ["Brücke & grün", "Zwei"]),
        ("<title>t</title><style>p{}</style><script>a<b</script><!-- c -->Seen", ["Seen"]),
        ("<p hidden>a<p style='color:red; DISPLAY: none'>b<p>c", ["c"]),
        ("<body style='display:none'>a", ["a"]),
        ("one\n\n  two<br>three<br> <br>four", ["one two\nthree", "four"]),
        ("<pre>a\nb\n\nc</pre>d\ne", ["a\nb", "c", "d e"]),
        ("<ul><li>a<li>b</ul><table><tr><th>c<td><td><p>d<tr><td>e", ["a", "b", "c\td", "e"]),
        ("<p>a</p></body></html>b", ["a", "b"]),
        ("<select><option>a<option>b</select>1 < 2", ["a b 1 < 2"]),
        ("<ruby>漢<rt>kan</rt></ruby>字", ["漢字"]),
        ("<font>a " * 600 + "end", ["a " * 600 + "end"]),
    ],
    ids=range(11),
)
def test_visible_text(paragraphs, markup, expected):
    assert paragraphs(markup, "a.html") == expected


@pytest.mark.parametrize(
    ("declaration", "encoding", "words"),
    [
        ('<meta charset="windows-1251">', "cp1251", "Привет"),
        ('<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=GB2312">', "gbk", "朱镕基"),
        ('<?xml version="1.0" encoding="iso-8859-2"?>', "iso8859-2", "Łódź"),
        ("<meta charset=iso-8859-1>", "cp1252", "l’œuf"),
        ("<meta charset=iso-8859-1>", "utf-8", "grün"),
        ("<meta charset=utf-8>", "utf-16", "grün"),
        ("<meta charset=nonsense>", "utf-8", "grün"),
    ],
)
def test_encodings(paragraphs, declaration, encoding, words):
    assert paragraphs(f"{declaration}<p>{words}", "a.htm", encoding) == [words]


def test_a_page_without_a_real_encoding_is_read_as_windows_text(paragraphs):
    with pytest.warns(lp.LsaWarning, match="Windows-1252"):
        assert paragraphs("<meta charset=x-user-defined>grün", "a.html", "cp1252") == ["grün"]


def test_the_given_encoding_overrules_the_declared_one(saved):
    path = saved("<meta charset=latin1><p>Привет", "a.html", "koi8-r")
    assert lp.read_corpus(path, encoding="koi8-r").texts == ("Привет",)


def test_a_page_is_known_by_its_start(paragraphs):
    assert paragraphs("<!-- saved -->\n<!DOCTYPE html><p>a", "page") == ["a"]
    assert paragraphs("Write <html> first.", "notes.txt") == ["Write <html> first."]


def test_the_limit_on_nesting(saved):
    with pytest.raises(lp.TooLargeError, match="1,000 levels"):
        lp.read_corpus(saved("<div>" * 1001, "a.html"))
