"""``lsa-port demo``, ``example``, ``fit``, ``info`` and ``export``."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, table
from lsa_port.cli.options import (
    WEIGHTING,
    AddCommand,
    add_command,
    add_k,
    add_output,
    add_plain_command,
    input_paths,
    open_study,
    refuse,
    write_rows,
)
from lsa_port.cli.streams import STANDARD

_EXPORTS = {
    "documents": "each document's coordinates, beside its own columns (.csv, .tsv, .xlsx)",
    "terms": "each term's coordinates (.csv, .tsv, .xlsx)",
    "space": "the space for R (.rds), or word2vec text (.vec)",
    "counts": "the matrix of counts (.csv, .tsv, .xlsx, .mtx, .rds)",
    "weighted": "the weighted matrix",
    "reconstruction": "the matrix at rank k",
    "settings": "the settings and lists of words, for --settings (.json)",
}
_WHAT_A_FILE_HOLDS = {
    "all": "It holds the texts and all their columns.",
    "space": "It holds no texts (--with-texts adds them), but every term and document name, and "
    "each document's words can be worked out from it. To share a space, use --words-only.",
    "words": "It holds the terms that are in five or more documents, and no documents.",
}
_SHOWN = 5

_DEMO_QUERY = "ship ocean"


def add_commands(add: AddCommand) -> None:
    add_plain_command(add, "demo", "show how LSA works on a tiny matrix", _demo, ["lsa-port demo"])

    examples = ["lsa-port example reviews -o reviews.csv", "lsa-port example ship"]
    example = add_plain_command(add, "example", "write data to try things on", _example, examples)
    example.add_argument("name", metavar="NAME", help="reviews, ship, landauer, china or japan")
    add_output(example, "a .csv, .tsv or .xlsx file")
    example.set_defaults(output=STANDARD)

    examples = [
        "lsa-port fit reviews.csv --text review --with-texts -o reviews.lsa",
        "lsa-port fit reviews.csv -k 20 --words-only -o shared.lsa",
    ]
    fit = add_command(add, "fit", "fit a space and save it", _fit, examples)
    add_output(fit, "the .lsa file to write", lambda _: lp.output_suffixes("saved"), required=True)
    way = fit.add_mutually_exclusive_group()
    for flag, contents, meaning in (
        ("--with-texts", "all", "also store the texts, labels and other columns"),
        ("--words-only", "words", "for sharing: without documents and rare terms"),
    ):
        way.add_argument(flag, dest="contents", action="store_const", const=contents, help=meaning)
    fit.add_argument("--cluster", metavar="ADDRESS", help="share the fit among Dask's workers")
    add_k(fit)

    examples = ["lsa-port info reviews.csv", "lsa-port info ship.csv -k 2 -o dimensions.csv"]
    info = add_command(add, "info", "describe a space", _info, examples)
    add_output(info, "write a table of all dimensions")
    add_k(info)

    examples = [
        "lsa-port export reviews.csv documents -k 10 -o places.xlsx",
        "lsa-port export reviews.csv counts -o - --format tsv",
    ]
    export = add_command(add, "export", "write coordinates or a matrix", _export, examples)
    choices = "; ".join(f"{name}: {meaning}" for name, meaning in _EXPORTS.items())
    export.add_argument("what", metavar="WHAT", choices=list(_EXPORTS), help=choices)
    add_output(export, "its ending names the format", _endings, required=True)
    add_k(export)


def _example(options: Namespace, console: Console) -> None:
    example = lp.example(options.name)
    if isinstance(example, lp.TextMatrix):
        lp.write_matrix(example, options.output)
    else:
        # A column "name" is not taken for the documents' names when it is read again.
        lp.write_table(lp.add_columns(example).rename(columns={"name": "id"}), options.output)
    console.confirm({}, f"Wrote {options.output}.")


def _endings(options: Namespace) -> Sequence[str]:
    kinds: Any = {"documents": "table", "terms": "table", "space": "space"}
    kind = kinds.get(options.what, "matrix")
    return [".json"] if options.what == "settings" else lp.output_suffixes(kind)


def _fit(options: Namespace, console: Console) -> None:
    with nullcontext() if options.cluster is None else lp.on_cluster(options.cluster):
        study, contents = open_study(options, console), options.contents or "space"
    if contents == "all" and study.corpus is None:
        raise lp.LsaError(f"--with-texts cannot apply to {options.source!r}, which holds no texts.")
    study.save(options.output, contents, progress=console.progress)
    saved = lp.Study(options.output).space if contents == "words" else study.space
    facts = _facts(saved, has_texts=contents == "all")
    sizes = f"{facts['terms']:,} terms, {facts['documents']:,} documents, k = {saved.k}"
    text = f"Saved {options.output}: {sizes}. {_WHAT_A_FILE_HOLDS[contents]}"
    console.confirm(facts | {"file": console.typed_name(options.output)}, text)
    if console.is_streaming:
        console.note(_WHAT_A_FILE_HOLDS[contents])


def _info(options: Namespace, console: Console) -> None:
    study = open_study(options, console)
    space, facts = study.space, _facts(study.space, study.corpus is not None)
    lines = [(name.replace("_", " "), _format_fact(value)) for name, value in facts.items()]
    ends = [_pole_terms(space, dimension) for dimension in range(min(space.k, _SHOWN))]
    poles = table(
        ["dimension", "+", "-"],
        [(number, ", ".join(end["+"]), ", ".join(end["-"])) for number, end in enumerate(ends, 1)],
    )
    if options.output:
        write_rows(_dimensions(space), options, console)
    console.result(facts | {"poles": ends}, f"{table(lines[0], lines[1:])}\n\n{poles}")


def _dimensions(space: lp.LSASpace) -> pd.DataFrame:
    ends = pd.DataFrame([_pole_terms(space, dimension) for dimension in range(space.k)])
    columns = {
        "dimension": range(1, space.k + 1),
        "singular value": space.sk,
        "positive terms": ends["+"].map(", ".join),
        "negative terms": ends["-"].map(", ".join),
    }
    return pd.DataFrame(columns)


def _facts(space: lp.LSASpace, has_texts: bool) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "terms": len(space.terms),
        "documents": len(space.docs),
        "k": space.k,
        "weighting": space.recipe.describe(),
        "singular_values": space.sk.tolist(),
        "knees": lp.knee_candidates(space.spectrum, prominent=True),
        "has_texts": has_texts,
    }
    if space.norm is not None:
        facts["share_kept"] = space.share_kept()[space.k]
        facts["frobenius_error"] = space.frobenius_error()[space.k]
    tokenizer = space.recipe.tokenizer
    if tokenizer is not None:
        facts |= {
            "language": tokenizer.language,
            "stemming": tokenizer.stemming,
            "stop_words": len(tokenizer.stopwords),
        }
    return facts


def _pole_terms(space: lp.LSASpace, dimension: int) -> dict[str, list[str]]:
    terms = space.poles(dimension, _SHOWN).query("kind == 'term'")
    return {pole: terms.loc[terms["pole"] == pole, "name"].tolist() for pole in "+-"}


def _format_fact(value: Any) -> str:
    if isinstance(value, list):
        shown = list(map(_format_fact, value[:_SHOWN]))
        if len(value) > _SHOWN:
            shown.append("…")
        return ", ".join(shown) or "none"
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.4g}" if value % 1 else f"{value:,.0f}"


def _export(options: Namespace, console: Console) -> None:
    stage = None if options.what == "settings" else "space"
    if options.what in ("counts", "weighted"):
        stage = options.what
        unused = ["k", *WEIGHTING] if options.what == "counts" else ["k"]
        refuse(options, unused, f"the export of {options.what!r}")
    study = open_study(options, console, stage)
    if options.what == "settings":
        study.settings.save(options.output)
    else:
        keep = input_paths(options)
        study.export(options.what, options.output, keep=keep, progress=console.progress)
    console.confirm({"file": console.typed_name(options.output)}, f"Wrote {options.output}.")


def _demo(options: Namespace, console: Console) -> None:
    counts = lp.example("ship")
    study = lp.Study(counts, k=2)
    space, hits = study.space, study.search(_DEMO_QUERY)[["meaning", "words"]]
    sections = [
        "Five terms in six documents:",
        _grid(counts.to_pandas(), digits=0),
        "Singular values: " + ", ".join(f"{value:.2f}" for value in space.spectrum),
        f"The first {space.k} dimensions keep {space.share_kept()[space.k]:.0%} of the matrix:",
        _grid(lp.as_textmatrix(space).to_pandas(), digits=2),
        f'Cosines with the query "{_DEMO_QUERY}":',
        _grid(hits.set_axis(["LSA", "word match"], axis=1), digits=2),
        f'd2 says "boat ocean". Matching words gives it {hits.words["d2"]:.2f}; LSA has learnt '
        f"that boats go\nwith ships, and gives it {hits.meaning['d2']:.2f}.",
        'Now try your own texts: lsa-port search FOLDER "some words"',
    ]
    console.result({}, "\n\n".join(sections))


def _grid(cells: pd.DataFrame, digits: int) -> str:
    return table(["", *cells.columns], cells.itertuples(), digits)
