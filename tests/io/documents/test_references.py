import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.io.documents.bibtex import latex_as_text

RIS = """TY  - JOUR
T1  - Bees of <i>Zürich</i>
AU  - Müller, A.
AU  - Roe, B.
PY  - 2019/05/01/
JO  - Field Notes
KW  - bees
wild clover
AB  - They visit clover in the
UK - mostly.
AB  - Yields rise 5% (p<0.05).
C7  - 12
ER  -

2.
TY  - BOOK
TI  - Rivers
ER  -
"""
PUBMED = """PMID- 11
DP  - 2019 May 1
TI  - Bees of Zürich
LID - 10.1/x [doi]
AB  - They visit clover in the
      UK - mostly. Yields rise 5% (p<0.05).
FAU - Müller, A.
AU  - Müller A
FAU - Roe, B.
JT  - Field Notes
MH  - *wild clover
OT  - bees

PMID- 12
BTI - Rivers
"""
WEB_OF_SCIENCE = """FN Example
VR 1.0
PT J
AU Müller, A.
   Roe, B.
TI Bees of
   Zürich
SO Field Notes
DE bees; wild
   clover
AB They visit clover in the UK - mostly.
   Yields rise 5% (p<0.05).
ZZ a tag
   of the future
PY 2019
ER

PT B
TI Rivers
ER

EF
"""
TABBED = (
    "PT\tAU\tTI\tSO\tDE\tAB\tPY\n"
    "J\tMüller, A.; Roe, B.\tBees of Zürich\tField Notes\tbees; wild clover\t"
    "They visit clover in the UK - mostly. Yields rise 5% (p<0.05).\t2019\t\n"
    "B\t\tRivers\n"
)
BIBTEX = r"""% Encoding: UTF-8
@String{fn = "Field"}
@ARTICLE{bees,
  Title = {{Bees} of Z{\"u}rich},
  author = "M\"{u}ller, A. and
            Roe, B.",
  journal = FN # " Notes", year = 2019,
  keywords = {bees, wild clover},
  abstract = {They visit \emph{clover} in the
     UK - mostly. Yields rise 5% (p$<$0.05).},
}
@Comment{no reference}
@book(rivers, title = {Rivers})
"""
EXPORTS = {
    "a.ris": RIS,
    "a.nbib": PUBMED,
    "a.ciw": WEB_OF_SCIENCE,
    "a.tsv": TABBED,
    "a.bib": BIBTEX,
}
TEXTS = (
    "Bees of Zürich\n\nThey visit clover in the UK - mostly. Yields rise 5% (p<0.05).",
    "Rivers",
)


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_columns(saved, as_saved, name):
    for path in (saved(as_saved(EXPORTS[name]), each) for each in (name, "export.txt")):
        corpus = lp.read(path)
        assert corpus.texts == TEXTS
        first = corpus.table.loc[0, ["year", "authors", "source", "keywords"]].tolist()
        assert first == [2019, "Müller, A.; Roe, B.", "Field Notes", "bees; wild clover"]
        assert corpus.table["year"].isna().tolist() == [False, True]


@pytest.mark.parametrize("name", ["a.ris", "a.ciw", "a.tsv"])
def test_exports_that_were_joined_end_to_end(saved, name):
    path = saved(("\ufeff" + EXPORTS[name]) * 2, name)
    assert lp.corpus_from_table(lp.read_table(path)).texts == TEXTS * 2


def test_a_paper_that_two_databases_list_is_read_once(saved):
    def ris(*records):
        return "".join(
            "TY  - JOUR\nTI  - {}\nDO  - {}\nJO  - {}\nAB  - {}\nER  - \n".format(*each)
            for each in records
        )

    long = "They visit clover more often in cool weather, and so the yields of the fields rise."
    others = [
        ("Chapter 1", "10.1/book", "", ""),
        ("Chapter 2", "10.1/book", "", ""),
        ("Editorial", "", "Nature", "[No abstract available]"),
        ("Editorial", "", "Science", "[No abstract available]"),
        ("Reply", "10.1/a", "Nature", ""),
        ("Reply", "10.1/b", "Nature", ""),
    ]
    saved(ris(("Bees.", "10.1/X", "", ""), *others), "all/a.ris")
    copies = ("BEES", "https://doi.org/10.1/x", "", long), ("Bees", "", "", f"{long} (c) 2020")
    with pytest.warns(lp.LsaWarning, match="2 in all: 'Bees[.]', 'Bees'"):
        corpus = lp.read_corpus(saved(ris(*copies), "all/b.ris").parent)
    assert corpus.texts == (*(title for title, *_ in others), f"BEES\n\n{long}")


def test_names_other_fields_and_a_chosen_column(saved):
    corpus = lp.read_corpus(saved(PUBMED, "a.nbib"), text="title", label="source")
    assert (corpus.names, corpus.labels) == (("11", "12"), ("Field Notes", None))
    assert corpus.texts == ("Bees of Zürich", "Rivers")
    assert corpus.table.loc[0, ["doi", "DP"]].tolist() == ["10.1/x", "2019 May 1"]
    assert lp.read_corpus(saved(WEB_OF_SCIENCE, "a.txt")).table["ZZ"][0] == "a tag of the future"


def test_records_that_lack_their_end_are_kept(saved):
    with pytest.warns(lp.LsaWarning, match="may be cut off"):
        assert (
            lp.read_corpus(saved(RIS.replace("ER  -\n", "").replace("2.", ""), "a.ris")).texts
            == TEXTS
        )


def test_ris_with_a_preamble_and_single_spaces(saved):
    text = "Provider: A library\n\nTY - JOUR\nTI - Bees\nER -\nTI - Rivers\nTY - JOUR\nER -\n"
    assert lp.read_corpus(saved(text, "a.txt")).texts == ("Bees", "Rivers")


def test_a_quotation_mark_in_a_tabbed_export_joins_nothing(saved):
    text = 'PT\tAU\tTI\nJ\t\t"Bees\nJ\t\t"Silt" or "mud"\nJ\t\t"A ""saved"" cell"\n'
    texts = lp.read_corpus(saved(text, "a.txt")).texts
    assert texts == ('"Bees', '"Silt" or "mud"', 'A "saved" cell')


WORDS = st.lists(st.text("abé.,%&-", min_size=1, max_size=9), min_size=1).map(" ".join)


@given(st.lists(WORDS, min_size=1, max_size=4), st.integers(10, 60))
def test_wrapping_changes_no_title(tmp_path_factory, titles, width):
    path = tmp_path_factory.mktemp("wrapped") / "a.txt"
    for record, indent in [
        ("TY  - JOUR\nTI  - {1}\nER  - \n", ""),
        ("PMID- {0}\nTI  - {1}\n\n", " " * 6),
        ("PT J\nTI {1}\nER\n", " " * 3),
    ]:
        wrapped = (textwrap.wrap(title, width, break_on_hyphens=False) for title in titles)
        records = (record.format(at, f"\n{indent}".join(each)) for at, each in enumerate(wrapped))
        path.write_text("".join(records), "utf-8")
        assert list(lp.read_corpus(path).texts) == titles


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"G\"odel, Erd\H{o}s, {\v S}koda, Fran\c cois", "Gödel, Erdős, Škoda, François"),
        (r"Garc\'{\i}a, Mart\'\i n, {\L}\'od\'z, Gro\ss e", "García, Martín, Łódź, Große"),
        (r"{\em big} \textbf{bold} \unknown{word}", "big bold word"),
        (r"R\&D & 5\% or 6% more, \$1 \{a\}", "R&D & 5% or 6% more, $1 {a}"),
        (r"$\alpha$-helix, CO$_2$, $5 to $10", "α-helix, CO2, $5 to $10"),
        (r"Fig.~1, 1--2, a \textendash b", "Fig. 1, 1–2, a – b"),
        (r"\url{a.org} \cite{key} \textcopyright{} p$<$0.05 $5-$10", "a.org key © p<0.05 $5-$10"),
    ],
)
def test_latex(latex, expected):
    assert latex_as_text(latex) == expected


@given(st.text("\\{}$'\"~^_% acuHi"))
def test_any_latex_gives_text(latex):
    assert latex_as_text(f"first {latex} x last").endswith("last")


def test_bibtex_as_databases_write_it(saved):
    text = """Scopus
EXPORT DATE: 1 May 2020

@ARTICLE{van der Roe2019, title={One}, funding_text 1={A}, author={{Roe and Sons} and Doe}}
@article{twice, title={Two}, title={More}}
@article{twice, title={Three # four}}
"""
    with pytest.warns(lp.LsaWarning, match="twice"):
        corpus = lp.read_corpus(saved(text, "a.txt"))
    assert corpus.texts == ("One", "Two More", "Three # four")
    assert corpus.table["authors"][0] == "Roe and Sons; Doe"


def test_a_broken_entry_is_named_and_the_rest_is_read(saved):
    text = "@misc{a, title={One}}\n@misc{b, title={Two {open},\n}\n@misc{c, title={Three}}\n"
    with pytest.warns(lp.LsaWarning, match="these lines: '2'"):
        assert lp.read_corpus(saved(text, "a.bib")).texts == ("One", "Three")


@pytest.mark.parametrize(
    "prose",
    [
        "TY - thanks\nand goodbye\n",
        "PT Barnum came.\nTI is a firm.\n",
        "@ana (she) = me\n",
        "Dear Ana,\n@book{a, title={B}}",
    ],
)
def test_prose_is_not_taken_for_an_export(saved, prose):
    assert lp.format_of(saved(prose, "a.txt")).name == "Plain text"


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("Just words.", "a.ris", "no references"),
        ("", "a.bib", "no references"),
        ("TY  - JOUR\nAU  - Roe\nER  -\n", "a.ris", "has a title or an abstract"),
        ("PT\tAU\tTI\nJ\ta\tb\tc\n", "a.txt", "Line 2 .* 4 cells"),
    ],
)
def test_refusals(saved, content, name, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_corpus(saved(content, name))


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("limit", ["limits.MAX_RECORDS", "documents.references.MAX_FIELDS"])
def test_limits(saved, monkeypatch, name, limit):
    monkeypatch.setattr(f"lsa_port.io.{limit}", 1)
    with pytest.raises(lp.TooLargeError, match="over the limit of 1 "):
        lp.read_corpus(saved(EXPORTS[name], name))


def test_abbreviations_cannot_grow_without_limit(saved):
    text = f'@string{{s = "{"a" * 100_000}"}}\n@misc{{k, title = s{" # s" * 1000}}}'
    with pytest.raises(lp.TooLargeError, match="64 MB of @string"):
        lp.read_corpus(saved(text, "a.bib"))


def test_a_folder_of_different_exports_is_one_table(saved):
    saved(RIS.replace("TI  - Rivers", "TI  - Rivers\nAB  - [No abstract available]"), "all/a.ris")
    corpus = lp.corpus_from_table(lp.read_table(saved(BIBTEX, "all/b.bib").parent))
    assert corpus.texts == TEXTS * 2
    assert corpus.table["file"].tolist() == ["a.ris", "a.ris", "b.bib", "b.bib"]
    assert corpus.table["year"].dropna().tolist() == [2019, 2019]
