"""From a space back to terms × documents."""

from typing import Any

from lsa_port.errors import LsaError
from lsa_port.matrix.conforming import over_terms
from lsa_port.matrix.labels import names_at, positions_of
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.memory import require_floats
from lsa_port.space.lsa_space import LSASpace

_ALL = slice(None)


def as_textmatrix(
    space: LSASpace | MatrixLike, *, terms: Any = _ALL, docs: Any = _ALL
) -> TextMatrix:
    """The reconstruction ``tk · diag(sk) · dkᵀ`` of a space.

    Parameters
    ----------
    space
        A fitted space. A plain matrix is only wrapped.
    terms
        The rows to give, as names, positions or a mask. By default, all.
    docs
        The columns to give, likewise.

    Returns
    -------
    TextMatrix
        Terms × documents, dense. Only the part that was chosen is computed.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.as_textmatrix(space)["boat", "d1"], 2)
    0.36
    """
    if not isinstance(space, LSASpace):
        m = as_matrix(space)
        return m[positions_of(terms, m.terms, "term"), positions_of(docs, m.docs, "document")]
    if space.docs.empty:
        raise LsaError("This is a space of words alone, so it has no documents to reconstruct.")
    rows = positions_of(terms, space.terms, "term")
    columns = positions_of(docs, space.docs, "document")
    require_floats(
        len(rows) * len(columns),
        f"The reconstruction of {len(rows):,} terms × {len(columns):,} documents",
        "Use space.search, space.neighbors or space.similar_documents, whose cosines are the "
        "same, or choose a part with terms= and docs=.",
    )
    cells = space.tk.to_numpy()[rows] @ (space.dk.to_numpy()[columns] * space.with_exponent(1).sk).T
    recipe = space.recipe.lost("it is the reconstruction of a space")
    return TextMatrix.adopt(
        cells, names_at(space.terms, rows), names_at(space.docs, columns), recipe
    )


def fold_in(docvecs: MatrixLike, space: LSASpace) -> TextMatrix:
    """New documents as the space would reconstruct them: ``tk · tkᵀ · docvecs``.

    As in R, no weighting is applied: weight ``docvecs`` as the fitted matrix was, or use
    `LSASpace.project`, which does.

    Parameters
    ----------
    docvecs
        Terms × new documents. Rows are matched by name.
    space
        A fitted space.

    Returns
    -------
    TextMatrix
        The terms of the space × the new documents, dense.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> folded = lp.fold_in(lp.query("boat ocean", space.terms), space)
    >>> round(folded["ship", 0], 2)
    0.52
    """
    if not isinstance(space, LSASpace):
        raise LsaError(f"fold_in takes documents and then a space, not a {type(space).__name__}.")
    m = over_terms(docvecs, space.terms)
    m.require_finite()
    require_floats(
        len(m.terms) * len(m.docs),
        f"Folding in {len(m.docs):,} documents over {len(m.terms):,} terms",
        "Use space.project, which gives k numbers for each document and the same cosines.",
    )
    tk = space.tk.to_numpy()
    return m.with_cells(tk @ (m.cells.T @ tk).T, m.recipe.lost("it was folded into a space"))
