"""A marker is planted in each kind of place that is left out, and looked for in every output."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import lsa_port as lp
from lsa_port.study.report.long_numbers import find_long_numbers
from lsa_port.study.report.redaction import Redaction

SECRETS = [
    "Zqsalmonella zqoutbreak made us sick after the soup",
    "The zqoutbreak of zqsalmonella closed the kitchen and the pool",
    "Sick for days with zqsalmonella, a real zqoutbreak",
]


@pytest.fixture(autouse=True)
def _without_warnings():
    with lp.collected_warnings():
        yield


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Writes a report, and gives all its text in lower case: metadata and figures too."""
    drawn = []

    def record(figure, buffer, **_):
        # A figure's texts are complete only once it is laid out, and that is most of the time.
        drawn.extend(text.get_text() for text in figure.findobj(Text))
        for ax in figure.axes:
            drawn.extend(text.get_text() for text in ax.get_xticklabels() + ax.get_yticklabels())
        save(Figure((0.1, 0.1)), buffer, format="png")

    save = Figure.savefig
    monkeypatch.setattr(Figure, "savefig", record)

    def write(study, ending="html", **options):
        drawn.clear()
        study.report(path := tmp_path / f"report.{ending}", **options)
        return " ".join([contents_of(path), *drawn]).lower()

    return write


def contents_of(path):
    if not zipfile.is_zipfile(path):
        return re.sub(r"base64,[^\"]*", "", path.read_text("utf-8"))
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith((".png", ".jpeg"))]
        return " ".join(archive.read(name).decode("utf-8", "ignore") for name in names).lower()


@pytest.fixture(scope="module")
def table():
    """The first 100 rows are those of one client, and every cell of the other's has a marker."""
    ours = lp.example("reviews").table[::2].assign(client="Acme")
    ours["review"] += np.where(np.arange(100) % 9, "", " I felt sick.")
    ours["mood"] = np.where(ours["stars"] > 3, "good", "bad")
    texts = [f"{SECRETS[at % 3]} {text[:25]}" for at, text in enumerate(ours["review"][:40])]
    theirs = pd.DataFrame({"review": texts, "topic": "zqtopic", "stars": 1, "mood": "zqmood"})
    table = pd.concat([ours, theirs.assign(client="Zqclient")], ignore_index=True)
    return table.assign(day=pd.date_range("2025-01-01", periods=140).strftime("%Y-%m-%d"))


@pytest.fixture(scope="module")
def study(table):
    study = lp.Study(
        table.astype({"topic": "category", "client": "category"}),
        text="review",
        label="topic",
        k=10,
        drop=["hotel", "zqoutbreak"],
        merge={"zqsalmonella": ["sick"], "noisy": ["loud", "zqloud"]},
        column_kinds={"mood": ["zqmood", "bad", "good"]},
    )
    themes = study.themes(5)
    theirs = themes.assignments[100:].mode()[0]
    return themes.rename({theirs: "Zqscandal"}).study


def test_a_filtered_report_has_nothing_of_the_other_rows(study, written):
    text = written(
        study,
        where={"client": {"not": ["Zqclient"]}},
        by=["topic", "mood"],
        over="day",
        classifier="rocchio",
    )
    assert re.findall(r".{0,30}zq\w+", text) == []
    assert "“client” is “acme”" in text
    assert "140 " not in text
    assert "drop: hotel;" in text


def test_it_is_the_report_of_the_subset_also_after_saving(study, written, tmp_path):
    where, options = {"client": "Acme"}, {"sections": ["summary", "data", "themes", "methods"]}
    study.subset(where).save(tmp_path / "part.lsa")
    expected = written(study, where=where, **options)
    assert written(lp.Study(tmp_path / "part.lsa"), **options) == expected


@pytest.mark.parametrize("contents", ["all", "space"])
def test_a_saved_subset_has_nothing_of_the_other_rows(study, tmp_path, contents):
    named = lp.Study(study.table().rename(lambda at: f"zq{at}" if at >= 100 else f"r{at}"))
    named = named.replace(k=5, drop=["hotel", "zqoutbreak"], merge={"zqsalmonella": ["sick"]})
    part = named.themes(5).rename({0: "Mine"}).study.subset({"client": "Acme"})
    part.save(path := tmp_path / "part.lsa", contents)
    assert re.findall(r"zq(?:1\d\d|out|salm|cli|top)", contents_of(path)) == []
    assert list(lp.Study(path).settings.drop) == ["hotel"]
    assert np.allclose(lp.Study(path).space.sk, part.space.sk)


def test_it_does_not_depend_on_the_other_rows(table, written):
    german = ["Das Zimmer war nicht sauber und das Essen ist kalt"] * 200
    other = pd.concat([table[:100], pd.DataFrame({"review": german, "client": "B"})])
    sections = ["summary", "data", "themes", "methods"]
    first, second = (
        written(lp.Study(each, text="review"), sections=sections, where={"client": "Acme"})
        for each in (table, other.reset_index(drop=True))
    )
    assert first == second


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (lp.Filter({"topic": ["food", "zqtopic"], "stars": {"from": 2}}), "“topic” is “food”"),
        (lp.Filter(search="room -zqsalmonella"), "“room”"),
        (lp.Filter({"topic": {"not": "zqtopic"}}), "“topic”"),
        (lambda table: table["client"] != "Zqclient", "“client” is “acme”"),
    ],
)
def test_a_filter_is_told_without_what_it_leaves_out(table, written, where, expected):
    where = where(table) if callable(where) else where
    text = written(lp.Study(table, text="review", k=5), sections="data", where=where)
    assert expected in text
    assert "zq" not in text


def test_the_file_of_the_other_rows_is_not_named(table, written, tmp_path):
    paths = [tmp_path / "acme.csv", tmp_path / "zqclient.csv"]
    table[:100].to_csv(paths[0], index=False)
    table[100:].to_csv(paths[1], index=False)
    assert "zq" not in written(lp.Study(paths), sections="data", where={"client": "Acme"})


def test_a_name_of_ones_own_stays_if_it_tells_nothing_of_the_others(table, written):
    study = lp.Study(table[:100], text="review").themes(4).rename({0: "Unusual title"}).study
    assert "unusual title" in written(study, sections="themes", where=np.arange(100) % 10 > 0)


@pytest.fixture
def path(table, tmp_path):
    """A workbook that hides the other client's rows."""
    with pd.ExcelWriter(path := tmp_path / "in.xlsx", engine="xlsxwriter") as book:
        table.to_excel(book, index=False)
        for row in range(101, 141):
            book.sheets["Sheet1"].set_row(row, options={"hidden": True})
    return path


def test_a_subset_of_every_visible_row_has_no_hidden_one(path, tmp_path):
    lp.Study(path).subset({"client": "Acme"}).export("table", tmp_path / "out.xlsx")
    assert "zq" not in contents_of(tmp_path / "out.xlsx")


def test_hidden_rows_stay_in_a_table_that_is_split(path, table, tmp_path):
    study = lp.Study(path, split="sentences")
    study.export("table", tmp_path / "out.xlsx")
    rows = lp.read_table(tmp_path / "out.xlsx", include_hidden=True)
    assert rows["hidden row"].tolist() == [False] * len(study.docs) + [True] * 40
    assert rows["review"].tolist() == [*study.corpus.texts, *table["review"][100:]]


def test_hidden_rows_are_in_no_report_and_no_file_to_share(path, written, tmp_path):
    # A table that has lost the record that its hidden rows were asked for still has them as rows.
    unasked = lp.read_table(path, include_hidden=True)
    del unasked.attrs["details"]["hidden row"]["is_asked_for"]
    plain = lp.Study(path, k=5)
    for study in (plain, lp.Study(unasked, k=5)):
        assert "zq" not in written(study, sections=["data", "themes", "groups"], by="client")
        study.save(tmp_path / "words.lsa", "words")
        assert "zq" not in contents_of(tmp_path / "words.lsa")
    plain.save(tmp_path / "space.lsa", "space")
    assert "zq" not in contents_of(tmp_path / "space.lsa")
    assert "140 documents" in written(lp.Study(path, include_hidden=True), sections="data")


def test_what_is_masked_is_masked_everywhere(table, written):
    calls = [
        f"Call Zqanna Zqberg on +49 (0)30 7777 8888 or Tel.5551234567, {text[:20]} #ZqbergFan"
        for text in table["review"][:40]
    ]
    columns = {"topic": "Zqberg's", "client": "030/999999"}
    rows = pd.concat([table[:100], table[100:].assign(review=calls, **columns)])
    rows = rows.rename(columns={"client": "Zqberg's client", "day": "zqanna day"})
    study = lp.Study(rows, text="review", label="topic", k=10, keep=["zqbergs"], ngrams=2)
    text = written(
        study.themes(4).rename({3: "Ask ZQBERG"}).study,
        "docx",
        by=["topic", "Zqberg's client"],
        over="zqanna day",
        classifier="rocchio",
        title="For Zqanna, 555 123 4567",
        mask=["Zqanna Zqberg"],
    )
    assert re.findall(r".{0,30}(?:zq|7777|8888|5551234|123 4567|/999999).{0,9}", text) == []
    assert "for [masked], [number]" in text


def test_a_filter_is_masked_and_the_names_of_our_methods_are_not(table, written):
    rows = table[:100].assign(phone=np.arange(100) + 5551234567)
    study = lp.Study(rows.assign(review=rows["review"] + " 1-800-555-0100"), text="review", k=5)
    text = written(study, sections=["data", "methods"], where={"phone": {"from": 5551234570}})
    assert "55512345" not in text
    assert "global_weight: 1-entropy" in text


def test_the_reports_own_words_and_figures_stay(table, written):
    study = lp.Study(table[:100].assign(pay=np.arange(100) * 123_457 + 10**7), text="review")
    options = {"sections": ["groups", "methods"], "by": "pay"}
    text = written(study, **options, mask=["Holm", "Snowball"])
    assert "[masked" not in text
    assert "[number]" not in text


@pytest.mark.parametrize(
    "number",
    [
        "5551234567",
        "5551000000",
        "55510000",
        "030/123456",
        "030 / 12 34 56",
        "+49 (0)30 12 34 56",
        "(415) 555-0003",
        "555.123.4567",
        "555_123_4567",
        "030|123456",
        "555\n123 4567",
        "555 – 123 – 4567",
        "06.12.20.15.33",
        "8 (495) 123-45-67",
        "612.345.678",
        "800 123 000",
        "٠٥٠١٢٣٤٥٦٧",
        "０３－１２３４－５６７８",
        "९८७६५\u00a0४३२१०",
        "4111 1111 1111 1111",
    ],
)
@pytest.mark.parametrize("around", ["{}", "Tel.{}", "ref-{}x", "£1.50 {}.", "on 2024-01-31 {} $5"])
def test_a_telephone_number_is_found_as_it_is_typed(number, around):
    text = around.format(number)
    assert [text[start:end] for start, end in find_long_numbers(text)] == [number]


def test_dates_and_amounts_are_no_long_numbers():
    text = (
        "2025-01-31, 31.01.2025, 1/31/2025, 31. 01. 2025, 1990-1995, 2015-02-24 11:35:52, "
        "12.03.24 15.30, 01.02.2024-05.02.2024, 10:30-11:45, $1,234,567.89, 1.234.567 €, "
        "€ 1 200 000, 12345.67, 19.99-29.99, 100-2000 €, EUR 1234567, 3.14159265, room 101, "
        "2500000"
    )
    assert find_long_numbers(text) == []


def test_random_numbers_leave_no_digit():
    random, redaction = np.random.default_rng(0), Redaction([], lp.Settings(language=None))
    for _ in range(300):
        groups = [f"0{random.integers(10, 999)}", *map(str, random.integers(100, 999, 2))]
        number = random.choice([" ", "-", ".", "/", "", " - "]).join(groups)
        assert redaction.text(f"Ring {number} now") == "Ring [number] now"


def test_a_number_that_a_quote_cuts_through_is_masked():
    redaction = Redaction([], lp.Settings(language=None))
    whole = "Ring 030 123 456 or\nelse 040 654 321 now"
    assert redaction.excerpt("…456 or else 040 654…", whole) == "…[number] or else [number]…"


def test_addresses_are_masked_unless_they_are_studied():
    text, settings = "@ann_b Mail Ann@example.com, see https://example.com/ann", lp.Settings()
    assert Redaction([], settings).text(text) == "[handle] Mail [e-mail address], see [link]"
    kept = Redaction([], settings.replace(remove_handles=False))
    assert kept.text(text).startswith("@ann_b Mail [e-mail address]")
    cut = Redaction([text, "see the mail"], settings.replace(word_rules="r"))
    assert cut.terms("example, mail") == "[link], mail"


@pytest.mark.parametrize(
    ("language", "mask", "text", "expected"),
    [
        (
            "english",
            ["Smith"],
            "SMITH's, the Smiths, a smithy",
            "[masked]'s, the [masked], a smithy",
        ),
        (
            "english",
            ["Ann de Wit", "Bo"],
            "Ann de Wit, wit, Bo",
            "[masked 1], [masked 1], [masked 2]",
        ),
        ("english", ["-"], "Yes. No.", "Yes. No."),
        ("german", ["Müller"], "Müllers Muller", "[masked] [masked]"),
        ("russian", ["Иванов"], "Иванову, Иванова", "[masked], [masked]"),
        (None, ["Kowalski"], "Kowalskiego kot", "[masked] kot"),
        ("japanese", ["田中"], "昨日田中さんに", "昨日[masked]さんに"),
    ],
)
def test_a_word_is_masked_in_all_its_forms(language, mask, text, expected):
    assert Redaction([], lp.Settings(language=language), mask).text(text) == expected


@pytest.mark.parametrize(
    ("language", "texts", "people"),
    [
        (
            "english",
            ["Sarah Okafor was kind", "thanks kevin", "Ask Dr. Zed"],
            "Sarah Okafor kevin Zed",
        ),
        ("german", ["Frau Yilmaz war nett", "Das Zimmer und die kalte Suppe"], "Yilmaz"),
        ("italian", ["Grazie a Giulia e al signor Brambilla"], "Giulia Brambilla"),
        ("japanese", ["受付の田中さんは親切でした"], "田中"),
    ],
)
def test_people_are_offered_and_common_words_are_not(language, texts, people):
    names = lp.Study(texts * 2, language=language).likely_names()
    assert set(names.index[names["kind"] == "person"]) == set(people.split())
    assert not names.index.isin(["Zimmer", "Suppe", "Frau", "Dr"]).any()


def test_a_name_that_only_starts_sentences_is_offered():
    study = lp.Study(["Zebulon was rude to us", "Rooms were cold", "A cold room"] * 3)
    assert study.likely_names().index.tolist() == ["Zebulon"]


def test_names_are_offered_from_the_reported_rows_alone(table):
    rows = table.assign(review=table["review"] + (" Ask Mr " + table["client"]))
    names = lp.Study(rows, text="review").likely_names(where={"client": "Acme"}, by="client")
    assert names.loc["Acme", ["documents", "in_report"]].tolist() == [100, True]
    assert "Zqclient" not in names.index


@pytest.mark.parametrize(
    "endings",
    [["", " ", "!", "  ", "..."], ["", " thanks", " today", " again", " really"]],
    ids=["signs and spaces", "one word longer"],
)
def test_copies_of_a_text_publish_no_word(table, tmp_path, endings):
    text = "Ask Zqberg and Roomful about the unpaid bill for the late dinner on our last night"
    spellings = [text, text.upper(), text.lower(), text.replace(" ", "  "), text.title()]
    copies = [each + ending for each, ending in zip(spellings, endings, strict=True)]
    # "Roomful" has the stem of "room", and the copies make it the commonest form.
    copies = [each + " roomful" * 20 for each in copies]
    study = lp.Study([*table["review"][:100], *copies], k=5, keep=["Zqberg", "roomful"])
    assert {"zqberg", "roomful"} <= set(study.space.terms)
    study.save(path := tmp_path / "words.lsa", "words")
    assert not re.search("zqberg|roomful", contents_of(path))
    assert "staff" in lp.load(path).terms


def test_a_word_of_one_respondent_is_not_published(table, tmp_path):
    rows = table[:100].assign(guest=np.arange(100) // 10)
    rows.loc[:9, "review"] += " Zqberg"
    lp.Study(rows, text="review", unit="guest", k=5).save(path := tmp_path / "words.lsa", "words")
    assert "zqberg" not in contents_of(path)
    assert "room" in lp.load(path).terms


def test_a_telephone_number_that_many_wrote_is_not_published(table, tmp_path):
    rows = table[:100].copy()
    rows.loc[:9, "review"] += " Call 5551234567 or 030 7777 8888"
    study = lp.Study(rows, text="review", k=5, remove_numbers=False, ngrams=2, keep=["5551234567"])
    study.save(path := tmp_path / "words.lsa", "words")
    assert {"5551234567", "7777"} <= set(study.space.terms)
    assert not re.search("5551234567|7777|8888", contents_of(path))
    assert "call" in lp.load(path).terms


def test_the_report_counts_the_units(table, written):
    study = lp.Study(table[:100].assign(guest=np.arange(100) // 4), text="review", unit="guest")
    assert str(study.units()).lower() in written(study, sections="data")
    assert study.units().count == 25


def test_with_few_units_a_report_describes_and_does_not_test(table, written):
    rows = table[:100].assign(guest=np.arange(100) % 4)
    study = lp.Study(rows, text="review", label="topic", unit="guest")
    text = written(study, sections=["groups", "classifier"], classifier="rocchio", by="topic")
    assert [each.kind for each in study.themes().by("topic").records] == ["few_units"]
    assert study.themes().by("topic").findings[0].lower() in text
    assert "95% interval" not in text


def test_a_piece_of_a_number_is_masked_where_there_are_no_themes(written):
    texts = [f"word{at} 030 7777 {at + 1000}" if at % 2 else f"word{at}" for at in range(60)]
    study = lp.Study(pd.DataFrame({"text": texts, "side": ["a", "b"] * 30}), text="text")
    study = study.themes(1).drop(0).study
    assert "7777" not in written(study, sections=["summary", "groups"], by="side")


def test_a_large_corpus_is_sampled_for_names_but_its_quotes_are_read(monkeypatch):
    monkeypatch.setattr("lsa_port.study.report.reporting._MAX_CHARACTERS_FOR_NAMES", 100)
    texts = ["dirty room", "cold soup"] * 40
    texts[1] = "Mr Okafor brought us the cold soup and the cold bread rolls at last"
    study = lp.Study(texts)
    assert study.themes().quotes()["quote"].str.contains("Okafor").any()
    assert study.likely_names().loc["Okafor", "in_report"]
