"""The report, read back as a browser's and Word's parsers would."""

import docx
import lxml.html
import pandas as pd
import pytest

import lsa_port as lp

MARKUP = '<script>alert("x")</script> {{ 7*7 }} &amp; $x$'


@pytest.fixture(scope="module")
def table():
    table = lp.example("reviews").table
    days = pd.date_range("2025-01-01", periods=200).strftime("%Y-%m-%d")
    ids = [f"secret{number}" for number in range(200)]
    return table.assign(day=days, id=ids, secrets=["secret a", "secret b"] * 100)


@pytest.fixture(scope="module")
def study(table):
    study = lp.Study(table, text="review", label="topic", k=20, drop=["hotel"])
    study = study.replace(column_kinds={"secrets": "category"})
    return study.themes(5).rename({0: MARKUP}).study


def text_of(path):
    if path.suffix == ".html":
        return lxml.html.parse(path).find("body").text_content()
    document = docx.Document(path)
    cells = (cell for each in document.tables for row in each.rows for cell in row.cells)
    return "\n".join(each.text for each in (*document.paragraphs, *cells))


@pytest.fixture(scope="module", params=["html", "docx"])
def whole(request, study, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / f"r.{request.param}"
    study.report(path, by=["topic", "stars"], over="day", classifier="rocchio", title=MARKUP)
    return path


def test_it_holds_the_studys_answers(whole, study):
    text, themes, tested = text_of(whole), study.themes(), study.evaluate("rocchio")
    expected = [
        *themes.names,
        *themes.quotes(3)["quote"],
        *themes.by("stars").findings,
        *themes.over("day").findings,
        f"macro F of {tested.macro['f']:.2f}",
        f"gets {tested.baseline['accuracy']:.0%} right",
        "200 documents read",
        "drop: hotel",
        "distances between them mean little",
    ]
    assert [each for each in expected if each not in text] == []
    assert [name for name in study.settings.to_dict() if f"{name}: " not in text] == []


def test_it_holds_no_other_column_and_no_names(whole):
    assert "secret" not in text_of(whole)


def test_the_page_loads_and_runs_nothing(study, tmp_path):
    study.report(tmp_path / "r.html", ["themes", "map"], title=MARKUP)
    page = lxml.html.parse(tmp_path / "r.html").getroot()
    assert not page.xpath("//script | //link | //iframe")
    assert {link[2][:1] for link in page.iterlinks()} == {"#", "d"}
    assert page.findtext(".//h1") == page.findtext(".//h3") == MARKUP


def test_sections_are_chosen_and_quotes_can_be_left_out(study, tmp_path):
    study.report(tmp_path / "r.html", ["methods", "themes"], quotes=0)
    page = lxml.html.parse(tmp_path / "r.html")
    assert page.xpath("//h2/text()") == ["Themes", "Methods"]
    assert not page.xpath("//blockquote")


def test_what_was_left_out_is_told_after_saving(table, tmp_path):
    rows = table[["review", "stars"]].to_csv(index=False)
    (tmp_path / "in.csv").write_text(f"Survey of guests,\n,\n{rows}", encoding="utf-8")
    with lp.collected_warnings():
        lp.Study(tmp_path / "in.csv").subset(slice(50)).save(tmp_path / "s.lsa")
    lp.Study(tmp_path / "s.lsa").report(tmp_path / "r.html", "data")
    text = text_of(tmp_path / "r.html")
    assert "Left out row 1 of “in.csv”, above the table." in text
    assert "200 documents read from “in.csv”" in text
    assert "a selection of 50" in text
    assert str(tmp_path) not in text


def test_notes_on_reading_show_no_cell_sheet_or_name(table, tmp_path):
    rows = table[["review", "stars"]].assign(secrets=[f"secret {n % 199}" for n in range(200)])
    with pd.ExcelWriter(path := tmp_path / "Ann's. A.xlsx", engine="xlsxwriter") as book:
        rows.to_excel(book, sheet_name="secret. one", index=False, startrow=2)
        book.sheets["secret. one"].write(0, 0, "It's a secret. Really")
        rows[:3].to_excel(book, sheet_name="secret two")
    with lp.collected_warnings() as notes:
        lp.Study(path, name="secrets").report(tmp_path / "r.html", "data")
    assert sum("secret" in note for note in notes) == 3
    text = text_of(tmp_path / "r.html")
    assert "secret" not in text
    assert "the longest sheet of “Ann's. A.xlsx”." in text


def test_a_hidden_row_is_not_quoted(table, tmp_path):
    with pd.ExcelWriter(tmp_path / "in.xlsx", engine="xlsxwriter") as book:
        table[["review"]].to_excel(book, index=False)
        for row in range(1, 101):
            book.sheets["Sheet1"].set_row(row, options={"hidden": True})
    with lp.collected_warnings():
        quotes = lp.Study(tmp_path / "in.xlsx").themes().quotes(5)["quote"]
    assert len(quotes)
    assert set(quotes) <= set(table["review"][100:])


@pytest.mark.parametrize("ending", ["html", "docx"])
@pytest.mark.parametrize(
    "source",
    [lp.example("ship"), ["שלום עולם\x00\x0b", "שלום לך \ud800", "עולם לך", ""]],
    ids=["matrix", "odd texts"],
)
def test_any_study_gets_the_sections_that_apply(source, ending, tmp_path):
    with lp.collected_warnings():
        lp.Study(source).report(path := tmp_path / f"r.{ending}")
    assert "Methods" in text_of(path)
    assert "Predicting" not in text_of(path)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("r.pdf", {}, r"\.docx, \.html"),
        ("r.html", {"sections": ["theme"]}, "themes"),
        ("r.html", {"sections": []}, "nothing to report"),
        ("r.html", {"sections": ["trends"]}, "give over"),
        ("r.html", {"by": "branch"}, "branch"),
        ("r.html", {"quotes": -1}, "quotes"),
    ],
)
def test_a_mistake_is_named_and_an_old_file_stays(study, tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(lp.LsaError, match=message):
        study.report(tmp_path / name, **options)
    assert (tmp_path / name).read_text() == "old"
