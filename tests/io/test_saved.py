import dataclasses
import datetime as dt
import io
import json
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.io import archives
from lsa_port.io.store import container as saved_container
from lsa_port.io.store.corpus import from_json, to_json
from lsa_port.io.store.files import load, load_work, save
from lsa_port.matrix.recipe import Recipe
from lsa_port.text.tokenizer import TermListTokenizer, Tokenizer

# Never write this file again: it stands for the files that users already have.
VERSION_1 = Path(__file__).parent / "version_1.lsa"

TEXTS = {
    "a": "The ships sail the open ocean",
    "b": "A boat on the open ocean, an ocean boat",
    "c": "Ships of wood",
    "d": "Wood comes from trees, caffè from beans",
}
LABELS = ["sea", ("sea", 2), None, 1.5]
SETTINGS = {"k": 2, "view": {"dims": [0, 1], "title": None}}


def small_table():
    return pd.DataFrame(
        {
            "text": pd.Series(TEXTS.values(), dtype=object),
            "stars": [5, 4, 3, 1],
            "mixed": ["007", 7, None, dt.date(2020, 2, 29)],
            "kind": pd.Categorical(["x", "y", "x", None]),
        }
    )


def small_work():
    corpus = lp.Corpus(TEXTS, labels=LABELS, table=small_table())
    counts = lp.textmatrix(corpus, stemming=True, stopwords=["the", "of"], phrases=["open ocean"])
    lp.set_triple(counts, "a", "author", "nobody")
    beside = {"corpus": corpus, "counts": counts, "settings": SETTINGS}
    return lp.lsa(lp.weight(counts), 3).truncate(2), beside


@pytest.fixture
def path(tmp_path):
    space, beside = small_work()
    save(space, path := tmp_path / "work.lsa", **beside)
    return path


def assert_same_recipe(loaded, original):
    for field in dataclasses.fields(Recipe):
        ours, theirs = getattr(loaded, field.name), getattr(original, field.name)
        assert ours.equals(theirs) if isinstance(theirs, pd.Series) else ours == theirs


def test_a_loaded_space_answers_exactly_as_before(path):
    space, loaded = small_work()[0], load(path)
    for ask in (
        lambda it: it.search("the ship on the open ocean"),
        lambda it: it.neighbors("boats"),
        lambda it: it.similar_documents("c"),
        lambda it: it.project(["trees of wood", "sailing"]),
        lambda it: it.frobenius_error(),
    ):
        assert ask(loaded).equals(ask(space))
    assert_same_recipe(loaded.recipe, space.recipe)


def test_the_file_of_version_1_still_opens():
    work, (space, beside) = load_work(VERSION_1), small_work()
    assert work.corpus.texts == tuple(TEXTS.values())
    assert work.corpus.labels == tuple(LABELS)
    assert work.corpus.table.astype(object).equals(small_table().astype(object))
    assert work.settings == SETTINGS
    assert work.counts.to_pandas().equals(beside["counts"].to_pandas())
    assert lp.get_triple(work.counts, "a", "author") == ["nobody"]
    assert work.space.recipe.tokenizer == space.recipe.tokenizer
    query = "boats on the open ocean"
    assert work.space.search(query).to_dict() == pytest.approx(space.search(query).to_dict())


def test_texts_are_stored_only_when_given_and_then_once(path):
    def texts_in_file():
        with zipfile.ZipFile(path) as archive:
            return sum(archive.read(name).count(b"Ships of wood") for name in archive.namelist())

    assert texts_in_file() == 1
    save(load(path), path)
    work = load_work(path)
    assert (texts_in_file(), work.corpus, work.counts, work.settings) == (0, None, None, {})


def test_the_same_input_gives_the_same_bytes(path):
    work, again = load_work(path), path.with_name("again")
    save(work.space, again, corpus=work.corpus, counts=work.counts, settings=work.settings)
    assert again.read_bytes() == path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_numpy_alone_reads_the_arrays(path):
    with np.load(path, allow_pickle=False) as arrays:
        np.testing.assert_array_equal(arrays["space/tk"], small_work()[0].tk)


def test_every_setting_of_a_tokenizer_is_in_the_file(path):
    with zipfile.ZipFile(path) as archive:
        recipe = json.loads(archive.read("manifest.json"))["content"]["space"]["recipe"]
    assert set(recipe["tokenizer"]) == {each.name for each in dataclasses.fields(TermListTokenizer)}
    assert set(recipe) == {each.name for each in dataclasses.fields(Recipe)}


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(),
        Recipe(unknown="it was transposed"),
        Recipe(TermListTokenizer.for_terms(["c++", "e-mail"])),
        Recipe(
            Tokenizer("german", True, np.int64(3), 9.5, {"Über"}, ["b a", "a b"], True, True, 2),
            np.int64(1),
            7,
            "bintf",
            pd.Series([0.5, 2, 3], pd.Index(["c++", "e-mail", "dropped"], dtype=object)),
            unit_length=True,
        ),
    ],
)
def test_recipes_a_space_of_words_and_a_dense_matrix(tmp_path, recipe):
    terms, cells = ["c++", "e-mail"], [[1.0, 2.0], [3.0, 4.0]]
    space = lp.LSASpace(cells, [1, 1], np.empty((0, 2)), terms, [], recipe=recipe)
    save(space, tmp_path / "x", counts=lp.TextMatrix(np.asfortranarray(cells), recipe=recipe))
    work = load_work(tmp_path / "x")
    assert_same_recipe(work.space.recipe, recipe)
    assert_same_recipe(work.counts.recipe, recipe)
    assert (work.space.norm, len(work.space.docs)) == (None, 0)
    assert work.space.tk.to_numpy().tolist() == np.asarray(work.counts).tolist() == cells


def test_the_options_for_tokens_are_saved(tmp_path):
    m = lp.textmatrix(lp.Corpus([["C++", "Go", "!"], ["Go", "C"]]), ngrams=(2, 3))
    lp.save(lp.lsa(m, 2), tmp_path / "a.lsa")
    loaded = lp.load(tmp_path / "a.lsa")
    assert loaded.recipe.tokenizer == m.recipe.tokenizer
    assert loaded.search("C++ Go").index[0] == "d1"


def test_members_longer_than_a_block(path, monkeypatch):
    before = path.read_bytes()
    monkeypatch.setattr(saved_container, "_BLOCK_BYTES", 20)
    work = load_work(path)
    save(work.space, path, corpus=work.corpus, counts=work.counts, settings=work.settings)
    assert path.read_bytes() == before


def test_a_table_keeps_its_types(tmp_path):
    days = pd.to_datetime(["2020-01-01", None, "2021-06-01", "1900-01-01"])
    table = small_table().assign(
        words=["a", None, "NA", ""],
        floats=[np.nan, np.inf, 0.1, -0.0],
        flags=[True, False, True, True],
        nullable=pd.array([2**60 + 1, None, 3, 4], "Int64"),
        strings=pd.array(["a", None, "b", "c"], "string"),
        days=days,
        zoned=days.tz_localize("UTC"),
        spans=days - days[0],
        months=days.to_period("M"),
        bins=pd.cut([1, 2, 3, 4], 2),
        lists=[[1, [2]], {"a": (1,)}, [], Decimal("1.10")],
        odd=[pd.NA, pd.NaT, pd.Timestamp("2020-01-01"), pd.Timedelta(1)],
    )
    table.columns = [1, 1, *table.columns[2:]]
    save(small_work()[0], tmp_path / "x", corpus=lp.Corpus(TEXTS, table=table))
    pd.testing.assert_frame_equal(load_work(tmp_path / "x").corpus.table, table, check_exact=True)


@given(
    st.recursive(
        st.none()
        | st.booleans()
        | st.integers()
        | st.floats()
        | st.text()
        | st.binary()
        | st.dates()
        | st.times().map(lambda time: time.replace(fold=0))
        | st.datetimes().map(lambda time: time.replace(fold=0))
        | st.timedeltas(),
        lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_any_cell_survives_strict_json(value):
    text = json.dumps(to_json(value, "A cell"), allow_nan=False)
    assert repr(from_json(json.loads(text))) == repr(value)


@pytest.mark.parametrize(
    ("beside", "message"),
    [
        ({"settings": {"path": Path("x")}}, "only what JSON can"),
        ({"corpus": list(TEXTS.values())}, "of type Corpus, not list"),
        ({"corpus": lp.Corpus(TEXTS.values())}, "has no document 'a'"),
        ({"corpus": lp.Corpus(TEXTS, table=pd.DataFrame({"f": [Path()] * 4}))}, "column 'f'"),
    ],
)
def test_what_cannot_be_saved_leaves_the_old_file(path, beside, message):
    before = path.read_bytes()
    with pytest.raises(lp.LsaError, match=message):
        save(load(path), path, **beside)
    assert path.read_bytes() == before


def test_cancelling_at_any_step_leaves_the_old_file(path):
    space, before, shares = load(path), path.read_bytes(), []
    save(space, other := path.with_name("other"), progress=lambda _, done: shares.append(done))
    other.unlink()
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))
    for share in shares:

        def cancel(stage, done, share=share):
            if done >= share:
                raise lp.Cancelled

        with pytest.raises(lp.Cancelled):
            save(space, path, progress=cancel)
        assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


def test_the_limit_is_on_what_unpacks_from_very_little(path, monkeypatch):
    space = load(path)
    repeats = lp.Corpus(["boat " * 100_000] * len(space.docs), space.docs)
    save(space, packed := path.with_name("packed.lsa"), corpus=repeats)
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    save(space, path)
    with pytest.raises(lp.TooLargeError, match="Leave out the texts"):
        save(space, path, corpus=repeats)
    assert load(path).k == space.k
    with pytest.raises(lp.TooLargeError, match="unpacks to more"):
        load(packed)


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            if content is not None:
                archive.writestr(member, content)


def swapped(old, new):
    return lambda content: content.replace(old.encode(), new.encode(), 1)


def array(change):
    def changed(content):
        np.save(file := io.BytesIO(), change(np.load(io.BytesIO(content))))
        return file.getvalue()

    return changed


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("manifest.json", lambda _: None, "not a file saved by lsa-port"),
        ("manifest.json", swapped("lsa-port", "other"), "not a file saved by lsa-port"),
        ("manifest.json", swapped('"version": 3', '"version": 4'), "newer.*Upgrade"),
        ("manifest.json", swapped('"space":', '"model":'), "holds no space. It holds 'model'"),
        ("manifest.json", swapped('"stemming": true', '"stemming": "no"'), "'stemming' is of"),
        ("manifest.json", swapped('"norm": ', '"norm": -'), "the norm"),
        ("manifest.json", lambda _: b"[" * 100_000, "damaged"),
        ("space/tk.npy", lambda _: None, "space/tk.npy is missing"),
        ("space/tk.npy", lambda content: content[:-8], "size that it states"),
        ("space/sk.npy", swapped("(2,), }" + " " * 12, "(2000000000000,), }"), "size that it"),
        ("space/sk.npy", swapped("(2,), }", "((((((("), "damaged"),
        ("space/sk.npy", array(lambda sk: sk.astype(object)), "wrong kind of array"),
        ("space/sk.npy", array(lambda sk: sk[:1]), "one column for each"),
        ("space/dk.npy", array(lambda dk: dk * np.nan), "finite"),
        ("space/docs.jsonl", swapped('"a"', '"b"'), "repeat"),
        ("space/docs.jsonl", swapped('"a"', "1"), "other than text"),
        ("counts/indices.npy", array(lambda rows: rows + 1000), "do not fit"),
        ("counts/indices.npy", array(lambda rows: -rows), "do not fit"),
        ("counts/indices.npy", array(lambda rows: rows * 0), "repeated or out of order"),
        ("counts/indptr.npy", array(lambda starts: starts[[0, 2, 1, 3, 4]]), "do not fit"),
        ("corpus/labels.jsonl", swapped('"sea"', '{"code": 1}'), "unknown type"),
        ("corpus/table/1.npy", array(lambda stars: stars[1:]), "wrong length"),
    ],
)
@pytest.mark.parametrize("mapped_from", [0, 2**30])
def test_a_file_that_is_not_as_promised(path, member, change, message, mapped_from, monkeypatch):
    monkeypatch.setattr(saved_container, "MAPPED_FROM_BYTES", mapped_from)
    rewrite(path, member, change)
    with pytest.raises(lp.LsaError, match=message):
        load_work(path)


@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(1, 255))
def test_a_cut_is_refused_and_a_changed_byte_changes_no_answer(tmp_path_factory, at, bits):
    content, path = bytearray(VERSION_1.read_bytes()), tmp_path_factory.getbasetemp() / "bad.lsa"
    path.write_bytes(content[:at])
    with pytest.raises(lp.LsaError):
        load(path)
    content[at] ^= bits
    path.write_bytes(content)
    try:
        work = load_work(path)
    except lp.LsaError:
        return
    assert work.space.search("boat").equals(load(VERSION_1).search("boat"))
    assert work.corpus.texts == tuple(TEXTS.values())
