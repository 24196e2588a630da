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
    """The dense reconstruction ``tk · diag(sk) · dkᵀ`` of a space. A plain matrix is wrapped.

    ``terms`` and ``docs`` (names, positions or masks) choose a part, and only that is computed.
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
    cells = space.tk.to_numpy()[rows] @ (space.dk.to_numpy()[columns] * space.sk).T
    recipe = space.recipe.lost("it is the reconstruction of a space")
    return TextMatrix.adopt(
        cells, names_at(space.terms, rows), names_at(space.docs, columns), recipe
    )


def fold_in(docvecs: MatrixLike, space: LSASpace) -> TextMatrix:
    """New documents as the space would reconstruct them: ``tk · tkᵀ · docvecs``.

    Rows are matched by name. As in R, no weighting is applied: weight ``docvecs`` as the fitted
    matrix was, or use `LSASpace.project`, which does.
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
