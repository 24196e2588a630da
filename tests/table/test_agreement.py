"""Labels, groups, filters, columns and the report give one answer about the same cells.

Each table is made from known answers, which are then spelt in many ways. So the expected rows come
from how the table was made, and not from any of the rules under test.
"""

import random
import re
import unicodedata

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp

SEEDS = range(4)
ROWS = 60
BLANKS = [None, "", "  ", "#N/A", "#WERT!"]


def spellings(word):
    decomposed = unicodedata.normalize("NFD", word)
    return [word, word.upper(), word.lower(), f" {word} ", word.replace(" ", "\xa0 "), decomposed]


# For each column its kind, and for each true answer the ways in which it is typed.
COLUMNS = {
    "category": {word: spellings(word) for word in ["Café bar", "North", "#WOW!", "Ward 10"]},
    "rating in words": {word: spellings(word) for word in ["Bad", "Good", "Very good"]},
    "rating in digits": {n: [str(n), f"{n} stars", f"{n}/5", f"{n} Stars"] for n in (1, 3, 4, 5)},
    "category in digits": {n: [n, float(n), str(n), f"{n}.0"] for n in (0, 1)},
    "number": {
        12.5: ["12.5", "12.50", "$12.50"],
        63.422: ["63.422", " 63.422"],
        100: ["100", "100.0", 100],
        1200: ["1200", "1,200", "$1,200.00"],
    },
    "date": {
        f"2024-03-{day}": [f"2024-03-{day}", f"{day}.03.2024", f"{day} March 2024"]
        for day in (14, 15, 16)
    },
}


def study_of(table, from_file, folder):
    if from_file:
        table.to_csv(folder / "answers.csv", index=False)
    with lp.collected_warnings():
        source = folder / "answers.csv" if from_file else table
        return lp.Study(source, text="text", label="q", language=None).compute()


def messy_table(answers, seed):
    """A table, and the true answer in each row."""
    rng = random.Random(seed)
    truth = [*answers, *rng.choices([*answers, None], k=ROWS - len(answers))]
    rng.shuffle(truth)
    cells = [rng.choice(BLANKS if each is None else answers[each]) for each in truth]
    texts = [f"room{row % 7} was cold{row % 5}" for row in range(ROWS)]
    return pd.DataFrame({"text": texts, "q": pd.Series(cells, dtype=object)}), truth


def positions(study, which):
    return study.index.get_indexer(study.rows(which)).tolist()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", COLUMNS)
def test_every_part_finds_the_same_rows_for_an_answer(kind, seed, tmp_path):
    table, truth = messy_table(COLUMNS[kind], seed)
    typed = table["q"].tolist()
    study = study_of(table, seed % 2, tmp_path)
    labels, values = list(study.labels), study.column("q").reset_index(drop=True)
    assert study.columns().loc["q", "kind"] == kind.split()[0]
    sizes = study.by("q").sizes
    assert sizes.sum() == ROWS - truth.count(None)

    for answer in COLUMNS[kind]:
        rows = [row for row, each in enumerate(truth) if each == answer]
        label, value = labels[rows[0]], values[rows[0]]
        assert [row for row, each in enumerate(labels) if each == label] == rows
        assert np.flatnonzero(values == value).tolist() == rows
        for wanted in [answer, label, *(typed[row] for row in rows[:4])]:
            assert positions(study, {"q": wanted}) == rows
        others = positions(study, lp.Filter({"q": {"not": label}}))
        assert sorted(rows + others) == list(range(ROWS))
        if kind in ("number", "date"):
            assert positions(study, {"q": {"from": answer, "to": answer}}) == rows
        else:
            assert value == str(label).removesuffix(".0")
            assert sizes[value] == len(rows)

    blanks = [row for row, each in enumerate(truth) if each is None]
    assert positions(study, {"q": None}) == blanks == np.flatnonzero(values.isna()).tolist()
    assert [row for row, each in enumerate(labels) if each is None] == blanks
    assert table["q"].tolist() == typed
    if not seed % 2:
        assert study.corpus.table["q"].tolist() == typed


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", COLUMNS)
def test_the_order_of_the_rows_changes_no_label(kind, seed):
    table = messy_table(COLUMNS[kind], seed)[0]
    shuffled = table.sample(frac=1, random_state=seed)
    labels = lp.Table(table).column("q").labels
    assert lp.Table(shuffled).column("q").labels == tuple(labels[row] for row in shuffled.index)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_of_several_answers_in_a_cell_counts_everywhere(seed, tmp_path):
    rng, modes = random.Random(seed), ["Bus", "Night tram", "Bike"]
    truth = [[mode] for mode in modes]
    truth += [rng.sample(modes, rng.randint(1, 3)) for _ in range(ROWS - len(modes))]
    cells = ["; ".join(rng.choice(spellings(mode)) for mode in chosen) for chosen in truth]
    table = messy_table({"x": ["x"]}, seed)[0].assign(q=cells)
    study = study_of(table, seed % 2, tmp_path)
    sizes, values = study.by("q").sizes, study.column("q").tolist()
    labels = [each if isinstance(each, tuple) else (each,) for each in study.labels]
    assert labels == values
    for mode, name in zip(modes, labels, strict=False):
        rows = [row for row, chosen in enumerate(truth) if mode in chosen]
        assert [row for row, each in enumerate(labels) if name[0] in each] == rows
        assert positions(study, {"q": mode.upper()}) == rows
        assert sizes[name[0]] == len(rows)


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_filter_the_report_and_a_split_find_the_same_repeats(seed, tmp_path):
    rng = random.Random(seed)
    # Those that differ in a sign or in the order of their words have the same counts.
    originals = [f"Café {n} was cold{end}" for n in "abcdefghij" for end in ("", "!")]
    originals += [f"cold was Café {n}" for n in "abc"]
    truth = rng.choices([*originals, None, None], k=ROWS)
    texts = [rng.choice(spellings(each) if each else ["", " "]) for each in truth]
    repeats = [row for row, each in enumerate(truth) if each and each in truth[:row]]
    with lp.collected_warnings():
        study = lp.Study(texts, language=None)
        kept = positions(study, lp.Filter(skip_repeats=True))
        study.report(tmp_path / "report.html")
    assert sorted(set(range(ROWS)) - set(kept)) == repeats
    told = re.search(
        r"Repeats of an earlier text[^:]*: (\d+)", (tmp_path / "report.html").read_text("utf-8")
    )
    assert int(told[1]) == len(repeats)
    labels = ["a" if each and each.endswith("!") else "b" for each in truth]
    parts = lp.stratified_split(lp.Corpus(texts, labels=labels), test=0.5, seed=seed)
    assert all(parts.iloc[row] == parts.iloc[truth.index(truth[row])] for row in repeats)
