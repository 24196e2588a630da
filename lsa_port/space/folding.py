"""From a space back to terms × documents."""

from lsa_port.errors import LsaError
from lsa_port.matrix.conforming import over_terms
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.memory import require_floats
from lsa_port.space.lsa_space import LSASpace


def as_textmatrix(space: LSASpace | MatrixLike) -> TextMatrix:
    """The dense reconstruction ``tk · diag(sk) · dkᵀ`` of a space. A plain matrix is wrapped."""
    if not isinstance(space, LSASpace):
        return as_matrix(space)
    if space.docs.empty:
        raise LsaError("This is a space of words alone, so it has no documents to reconstruct.")
    require_floats(
        len(space.terms) * len(space.docs),
        f"The reconstruction of {len(space.terms):,} terms × {len(space.docs):,} documents",
        "Use space.search, space.neighbors or space.similar_documents: the cosines are the same.",
    )
    cells = space.tk.to_numpy() @ space.doc_coordinates().to_numpy().T
    recipe = space.recipe.lost("it is the reconstruction of a space")
    return TextMatrix.adopt(cells, space.terms, space.docs, recipe)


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
