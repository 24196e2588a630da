"""``lsa-port fit``, ``info`` and ``export``."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from lsa_port import io
from lsa_port.cli.console import Console, table
from lsa_port.cli.sources import (
    WEIGHTING,
    AddCommand,
    add_command,
    add_k,
    add_output,
    counts_of,
    fitted_source,
    read_source,
    refuse,
    require_documents,
    weighted_of,
)
from lsa_port.errors import LsaError
from lsa_port.io.matrices.files import MATRIX_FORMATS
from lsa_port.io.matrices.spaces import SPACE_FORMATS
from lsa_port.io.tables.writing import TABLE_FORMATS
from lsa_port.space import LSASpace, as_textmatrix, knee_candidates
from lsa_port.text import Corpus
from lsa_port.text.names import numbered

_EXPORTS = {
    "documents": "each document's coordinates, beside its own columns (.csv, .tsv, .xlsx)",
    "terms": "each term's coordinates (.csv, .tsv, .xlsx)",
    "space": "the space for R (.rds), or word2vec text (.vec)",
    "counts": "the matrix of counts (.csv, .tsv, .xlsx, .mtx, .rds)",
    "weighted": "the weighted matrix",
    "reconstruction": "the matrix at rank k",
}
_SHOWN = 5


def add_commands(add: AddCommand) -> None:
    fit = add_command(add, "fit", "fit a space and save it", _fit)
    add_output(fit, "the .lsa file to write", lambda options: [".lsa"], required=True)
    fit.add_argument(
        "--with-texts", action="store_true", help="also store the texts, labels and other columns"
    )
    add_k(fit)

    add_k(add_command(add, "info", "describe a space", _info))

    export = add_command(add, "export", "write coordinates or a matrix for other programs", _export)
    choices = "; ".join(f"{name}: {meaning}" for name, meaning in _EXPORTS.items())
    export.add_argument("what", metavar="WHAT", choices=list(_EXPORTS), help=choices)
    add_output(export, "the file to write; its ending names the format", _endings, required=True)
    add_k(export)


def _endings(options: Namespace) -> Sequence[str]:
    tables = dict.fromkeys(("documents", "terms"), TABLE_FORMATS)
    return (tables | {"space": SPACE_FORMATS}).get(options.what, MATRIX_FORMATS)


def _fit(options: Namespace, console: Console) -> None:
    space, source = fitted_source(options, console)
    if options.with_texts and source.corpus is None:
        raise LsaError(f"--with-texts cannot apply to {options.source!r}, which holds no texts.")
    corpus = source.corpus if options.with_texts else None
    io.save(space, options.output, corpus=corpus, progress=console.progress)
    facts = _facts(space, corpus)
    text = (
        f"Saved {options.output}: {facts['terms']:,} terms, {facts['documents']:,} documents, "
        f"k = {space.k}."
    )
    if source.corpus is not None and corpus is None:
        text += " The texts are not in it; add --with-texts to get snippets from search."
    console.result(facts | {"file": options.output}, text)


def _info(options: Namespace, console: Console) -> None:
    space, source = fitted_source(options, console)
    facts = _facts(space, source.corpus)
    lines = [(name.replace("_", " "), _readable(value)) for name, value in facts.items()]
    ends = [_ends(space, dimension) for dimension in range(min(space.k, _SHOWN))]
    poles = table(
        ["dimension", "+", "-"],
        [(number, ", ".join(end["+"]), ", ".join(end["-"])) for number, end in enumerate(ends, 1)],
    )
    console.result(facts | {"poles": ends}, f"{table(lines[0], lines[1:])}\n\n{poles}")


def _facts(space: LSASpace, corpus: Corpus | None) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "terms": len(space.terms),
        "documents": len(space.docs),
        "k": space.k,
        "weighting": space.recipe.describe(),
        "singular_values": space.sk.tolist(),
        "knees": knee_candidates(space.spectrum),
        "has_texts": corpus is not None,
    }
    if space.norm is not None:
        facts["share_kept"] = space.share_kept()[space.k]
        facts["frobenius_error"] = space.frobenius_error()[space.k]
    if (tokenizer := space.recipe.tokenizer) is not None:
        facts |= {
            "language": tokenizer.language,
            "stemming": tokenizer.stemming,
            "stop_words": len(tokenizer.stopwords),
        }
    return facts


def _ends(space: LSASpace, dimension: int) -> dict[str, list[str]]:
    terms = space.poles(dimension, _SHOWN).query("kind == 'term'")
    return {pole: terms.loc[terms["pole"] == pole, "name"].tolist() for pole in "+-"}


def _readable(value: Any) -> str:
    if isinstance(value, list):
        shown = [*map(_readable, value[:_SHOWN]), *["…"] * (len(value) > _SHOWN)]
        return ", ".join(shown) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:,.4g}" if value % 1 else f"{value:,.0f}"


def _export(options: Namespace, console: Console) -> None:
    if options.what in ("counts", "weighted"):
        unused = ["k", *WEIGHTING] if options.what == "counts" else ["k"]
        refuse(options, unused, f"the export of {options.what!r}")
        source = read_source(options, console)
        make = counts_of if options.what == "counts" else weighted_of
        io.write_matrix(make(source, options, console), options.output, progress=console.progress)
    else:
        space, source = fitted_source(options, console)
        if options.what == "space":
            io.write_space(space, options.output)
        elif options.what == "reconstruction":
            io.write_matrix(as_textmatrix(space), options.output, progress=console.progress)
        elif options.what == "terms":
            coordinates = space.term_coordinates().set_axis(numbered("dim", space.k), axis=1)
            io.write_table(
                coordinates.rename_axis("term"), options.output, progress=console.progress
            )
        else:
            require_documents(space)
            io.write_table(
                io.add_columns(source.corpus, space.doc_coordinates()),
                options.output,
                progress=console.progress,
            )
    console.result({"file": options.output}, f"Wrote {options.output}.")
