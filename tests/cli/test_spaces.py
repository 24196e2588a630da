import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsa_port as lp


def default_space(corpus):
    weighted = lp.weight(lp.Study(corpus).counts)
    return lp.lsa(weighted, min(100, lp.lsa(weighted).k))


def hits_of(outcome, key="document"):
    return {hit[key]: hit["cosine"] for hit in outcome.data["hits"]}


def test_the_demo_shows_the_ship_example_without_loading_heavy_modules():
    program = "import sys, lsa_port.cli; lsa_port.cli.main(['demo']); print(*sys.modules)"
    out = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    *demo, modules = out.decode().splitlines()
    assert ["d2", "0.97", "0.50"] in [line.split() for line in demo]
    assert not {"matplotlib", "sklearn", "PySide6", "rdata", "scipy.stats"} & set(modules.split())


def test_search_prints_ten_documents_with_scores_and_snippets(run):
    corpus = lp.read_corpus("reviews.csv")
    expected = lp.Study(corpus).search("noisy room")[["score", "meaning", "words"]]
    lines = run("search", "reviews.csv", "noisy", "room").out.splitlines()[1:]
    assert [line.split()[1:5] for line in lines] == [
        [name, *(f"{score:.3f}" for score in scores)] for name, *scores in expected.itertuples()
    ]
    assert "nois" in "".join(lines).lower()


def test_a_folder_and_gzipped_json_lines_give_the_same_hits(run):
    corpus = lp.read_corpus("texts")
    with gzip.open("texts.jsonl.gz", "wt") as file:
        for name, text in zip(corpus.names, corpus.texts, strict=True):
            print(json.dumps({"id": name, "text": text}), file=file)
    expected = default_space(corpus).search("human computer").to_dict()
    for source in ("texts", "texts.jsonl.gz"):
        assert hits_of(run("search", source, "human computer", "--json")) == pytest.approx(expected)


def test_a_matrix_is_not_weighted_unless_asked(run):
    plain = hits_of(run("search", "ship.csv", "Ship ocean", "--json"))
    assert plain["d2"] == pytest.approx(0.974639, abs=1e-6)
    weighted = lp.lsa(lp.weight(lp.example("ship"), "tf", "idf", False), 2).search("ship ocean")
    found = hits_of(run("search", "ship.csv", "ship ocean", "--global", "idf", "-k", 2, "--json"))
    assert found == pytest.approx(weighted.to_dict())
    close = hits_of(run("neighbors", "ship.csv", "boat", "--json"), "term")
    assert close["ocean"] == pytest.approx(0.915575, abs=1e-6)


def test_unknown_words_are_named_and_no_hit_is_status_one(run):
    partly = run("search", "texts", "human komputer")
    assert partly.status == 0
    assert "'komputer'. Did you mean 'computer'?" in partly.err
    for command in ("search", "neighbors"):
        nothing = run(command, "texts", "zebra")
        assert (nothing.status, nothing.out) == (1, "")
        assert nothing.err == "lsa-port: Nothing found. Not in the vocabulary: 'zebra'.\n"


def test_a_saved_space_answers_as_its_source_and_holds_texts_only_on_request(run):
    direct = run("search", "reviews.csv", "slow waiters", "--stemming", "--json").data
    run("fit", "reviews.csv", "--stemming", "--with-texts", "-o", "full.lsa")
    run("fit", "reviews.csv", "--stemming", "-o", "bare.lsa")
    assert run("search", "full.lsa", "slow waiters", "--json").data == direct
    assert lp.load_work("bare.lsa").corpus is None
    info = run("info", "bare.lsa", "-k", 3, "--json").data
    assert (info["k"], info["stemming"], info["has_texts"]) == (3, True, False)
    assert "share kept" in run("info", "bare.lsa").out


def test_exports_hold_the_librarys_numbers(run):
    corpus = lp.read_corpus("reviews.csv")
    counts = lp.Study(corpus).counts
    space = lp.lsa(lp.weight(counts), 2)
    run("fit", "reviews.csv", "-k", 2, "--with-texts", "-o", "work.lsa")
    for what, expected in [
        ("counts", counts),
        ("weighted", lp.weight(counts)),
        ("reconstruction", lp.as_textmatrix(space)),
        ("terms", space.term_coordinates()),
    ]:
        assert run("export", "work.lsa", what, "-o", "out.tsv").status == 0
        assert_allclose(lp.read_matrix("out.tsv"), np.asarray(expected), atol=1e-9)
    run("export", "work.lsa", "documents", "-o", "out.xlsx")
    table = lp.read_table("out.xlsx")
    assert list(table.columns) == [*corpus.table.columns, "dim1", "dim2"]
    assert_allclose(table[["dim1", "dim2"]].astype(float), space.doc_coordinates(), atol=1e-9)
    run("export", "ship.csv", "documents", "-o", "ship-documents.csv")
    assert list(lp.read_table("ship-documents.csv").columns) == ["document", "dim1", "dim2"]


def test_exported_term_vectors_serve_as_a_word_space(run):
    run("export", "ship.csv", "terms", "-o", "words.csv")
    run("export", "ship.csv", "space", "-o", "words.vec")
    for source in (["words.csv", "--word-space"], ["words.vec"]):
        close = hits_of(run("neighbors", *source, "boat", "--json"), "term")
        assert close["ocean"] == pytest.approx(0.915575, abs=1e-6)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "required: COMMAND"),
        ("search nowhere ship", "no file or folder 'nowhere'"),
        ("search texts ship -k 0", "at least 1"),
        ("search texts ship -k 50", "largest k"),
        ("search texts ship --language klingon", "no stop word list"),
        ("search texts ship --min-docs 50", "No term is left"),
        ("search ship.csv ship --stemming", "--stemming cannot apply to a matrix"),
        ("search reviews.csv ship --text nope", "nope"),
        ("info broken.lsa", "broken.lsa"),
        ("fit texts -o reviews.csv", "one of .lsa"),
        ("export nowhere.csv counts -o out.foo", ".mtx"),
        ("fit texts -o no/where.lsa", "no folder"),
        ("export ship.csv terms -o ship.csv", "also the input"),
    ],
)
def test_bad_input_gets_one_line_and_status_two(run, command, cause):
    Path("broken.lsa").write_bytes(b"PK\x03\x04")
    status, out, err = run(*command.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_hits_fit_a_narrow_terminal(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "64")
    assert 50 < max(map(len, run("search", "reviews.csv", "loud").out.splitlines())) <= 64
