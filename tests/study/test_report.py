"""The report, read back as a browser's and Word's parsers would."""

import json
import re
import shutil

import docx
import lxml.html
import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.core.errors import Quoted, Setting
from lsa_port.study.report.redaction import redact_note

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
    findings = *themes.by("stars").findings, *themes.over("day").findings
    expected = [
        *themes.names,
        *themes.quotes(3)["quote"],
        *(each for each in findings if "“other”" not in each),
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
        lp.Study(tmp_path / "in.csv").save(tmp_path / "s.lsa")
    lp.Study(tmp_path / "s.lsa").report(tmp_path / "r.html", "data")
    text = text_of(tmp_path / "r.html")
    assert "Left out row 1 of “in.csv”, above the table." in text
    assert "200 documents read from “in.csv”" in text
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


def write_messy_files(folder, reviews):
    """Files that each reader has something to say about. All that it could quote is "secret"."""
    rows = "".join(
        f'"{text}",secret {n % 19},{"Secret" if n % 2 else "secret."}\n'
        for n, text in enumerate(reviews)
    )
    header = "review,secret id,kind\n"
    (folder / "titled.csv").write_text(
        f"The secret survey,,\n,,\n{header}{rows}{header}Total secret,,\n", "utf-8"
    )
    (folder / "ragged.csv").write_text(f"{header}{rows}a, b,secret 1,secret,secret\n", "utf-8")
    records = [{"review": text} for text in reviews]
    (folder / "lists.json").write_text(
        json.dumps({"secret a": records, "secret b": [{"secret": 1}]}), "utf-8"
    )
    entries = [
        f"@article{{secret{n}, title={{The secret {n % 19}}}, abstract={{{reviews[n % 19]}}}}}"
        for n in range(20)
    ]
    (folder / "works.bib").write_text("\n".join([*entries, "@article{secret broken"]), "utf-8")
    parts = "".join(f"**** *n_{n}\n{text}\n" for n, text in enumerate(reviews))
    (folder / "iramuteq.txt").write_text(f"a secret preamble\n{parts}", "utf-8")
    inner = folder / "letters"
    inner.mkdir()
    for n, text in enumerate(reviews):
        (inner / f"secret {n}.txt").write_text(f"{text} Très bien.", "cp1252" if n else "utf-8")
    (inner / "secret.pdf").write_bytes(b"%PDF-1.4 secret")
    (inner / "secret.docx").write_bytes(b"secret")
    (inner / "secret.bin").write_bytes(b"\0secret")
    shutil.make_archive(folder / "packed", "zip", inner)
    cells = "".join(f"term{n},{n},{n % 3},{'' if n == 4 else 2}\n" for n in range(9))
    (folder / "counts.csv").write_text(f",secret a,secret a,secret b\n{cells}", "utf-8")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titled.csv", {"text": "review", "name": "secret id", "label": "kind"}),
        ("ragged.csv", {"text": "review"}),
        ("lists.json", {}),
        ("works.bib", {}),
        ("iramuteq.txt", {}),
        ("letters", {}),
        ("packed.zip", {}),
        ("counts.csv", {}),
    ],
)
def test_no_readers_note_quotes_the_data_before_or_after_saving(table, tmp_path, name, options):
    write_messy_files(tmp_path, table["review"][:20].tolist())
    with lp.collected_warnings() as notes:
        study = lp.Study(tmp_path / name, **options)
        study.report(tmp_path / "a.html", "data")
        study.save(tmp_path / "s.lsa")
        lp.Study(tmp_path / "s.lsa").report(tmp_path / "b.html", "data")
    assert notes
    # A report cuts a note short, so the whole of it is checked too.
    assert [note for note in notes if "secret" in note.redacted.lower()] == []
    assert "secret" not in text_of(tmp_path / "a.html").lower()
    assert str(tmp_path) not in text_of(tmp_path / "a.html")
    assert text_of(tmp_path / "a.html") == text_of(tmp_path / "b.html")


def test_notes_on_added_rows_show_no_heading_or_label(table, tmp_path):
    study = lp.Study(table[["review"]].set_axis(table["id"]))
    new = table[["review"]][:9].set_axis(table["id"][:9]).set_axis(["secret text"], axis=1)
    with lp.collected_warnings() as notes:
        study.add(new).report(tmp_path / "r.html", "data")
    assert any("secret" in note for note in notes)
    assert "secret" not in text_of(tmp_path / "r.html")


def test_a_note_is_redacted_by_its_parts_and_not_by_its_quotation_marks():
    note = lp.Message(
        "Left out ",
        Quoted("it's. Ann: 5"),
        " of ",
        Quoted("'a. b.csv'"),
        ", and ",
        Quoted("'c.csv'"),
        ". For more, give ",
        Setting("sheet", "Ann"),
        ".",
    )
    assert redact_note(note, ["a. b.csv"]) == "Left out “…” of “a. b.csv”, and “…”."


@pytest.mark.parametrize("ending", ["html", "docx"])
@pytest.mark.parametrize(
    "source",
    [
        lp.example("ship"),
        ["שלום עולם\x00\x0b", "שלום לך \ud800", "עולם לך", ""],
        ["the same words"] * 9,
    ],
    ids=["matrix", "odd texts", "equal texts"],
)
def test_any_study_gets_the_sections_that_apply(source, ending, tmp_path):
    with lp.collected_warnings():
        lp.Study(source).report(path := tmp_path / f"r.{ending}")
    assert "Methods" in text_of(path)
    assert "Predicting" not in text_of(path)


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"sections": ["theme"]}, "sections"),
        ({"sections": []}, "sections"),
        ({"sections": ["trends"]}, "over"),
        ({"sections": ["groups"], "by": []}, "by"),
        ({"by": "branch"}, "column"),
        ({"quotes": -1}, "quotes"),
    ],
)
def test_a_mistake_is_named_and_an_old_file_stays(study, tmp_path, options, setting):
    (tmp_path / "r.html").write_text("old")
    with pytest.raises(lp.LsaError) as raised:
        study.report(tmp_path / "r.html", **options)
    assert raised.value.setting == setting
    assert (tmp_path / "r.html").read_text() == "old"


def test_another_kind_of_file_is_refused(study, tmp_path):
    with pytest.raises(lp.LsaError, match=r"\.docx, \.html"):
        study.report(tmp_path / "r.pdf")


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("review", ["The texts are those of “0”."]),
        ("topic", ["By 0", "Predicting 0"]),
        ("day", ["Over time"]),
    ],
)
def test_a_column_may_be_headed_0(table, tmp_path, column, expected):
    names = {"review": "review", "topic": "topic", "day": "day", column: 0}
    study = lp.Study(
        table[:60].rename(columns=names), text=names["review"], label=names["topic"], k=5
    )
    path = tmp_path / "r.html"
    study.report(path, over=names["day"], classifier="rocchio")
    assert [each for each in expected if each not in text_of(path)] == []


def test_the_summary_goes_by_what_a_finding_is_about_and_not_by_its_words(table, tmp_path):
    words = np.where(table["topic"] == "food", "Agree", np.tile(["Disagree", "Neutral"], 100))
    study = lp.Study(table.assign(other=words), text="review", label=False)
    themes = study.themes(5).rename({n: f"The mean in “other”: {n}" for n in range(5)})
    themes.study.report(path := tmp_path / "r.html", ["summary", "groups"], by="other")
    summary = lxml.html.parse(path).xpath("//h2[.='In short']/following-sibling::ul[1]/li/text()")
    groups = themes.by("other")
    assert groups.findings[0] in summary
    assert groups.notes[-1] in summary


def test_a_classifier_that_was_not_asked_for_is_tested_on_a_sample(study, tmp_path, monkeypatch):
    monkeypatch.setattr("lsa_port.study.report.reporting._MAX_TESTED_UNASKED", 100)
    study.report(path := tmp_path / "r.html", "classifier")
    assert re.search("on a random sample.* of 100 documents", text_of(path))
    study.report(path, "classifier", classifier="rocchio")
    assert " of 200 documents" in text_of(path)


def test_the_title_names_the_files(table, tmp_path):
    for name in "ab":
        table[["review"]].to_csv(tmp_path / f"{name}.csv", index=False)
    study = lp.Study(tmp_path / "a.csv", text="review")
    assert study.report_title == "What is in a.csv"
    assert study.add(tmp_path / "b.csv").report_title == "What is in a.csv and b.csv"


def test_a_document_without_a_prediction_adds_no_class(table, tmp_path):
    rows = table[:60].assign(review=["", *table["review"][1:60]])
    with lp.collected_warnings():
        study = lp.Study(rows, text="review", label="topic")
        study.report(path := tmp_path / "r.html", "classifier", classifier="rocchio")
    assert lxml.html.parse(path).xpath("//tbody/tr/td[1]/text()") == sorted(set(rows["topic"]))
