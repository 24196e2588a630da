"""The k that each of R's rules would choose, and what each k keeps."""

import numpy as np
import pandas as pd

import lsa_port as lp


def rule_choices(space: lp.LSASpace, whole: np.ndarray | None) -> pd.DataFrame:
    """A row for each rule. Its k is missing if that takes more singular values than are known."""
    count = min(len(space.terms), len(space.docs))
    known = space.spectrum if whole is None else whole
    is_whole = len(known) == count
    knees = lp.knee_candidates(known)
    ndocs = lp.dimcalc_ndocs(len(space.docs))
    rules = [
        ("Share", "the values sum to half of their total", lp.dimcalc_share(), is_whole),
        (
            "Kaiser",
            "the values that are at least 1",
            lp.dimcalc_kaiser(),
            is_whole or known[-1] < 0.999,
        ),
        (
            "Ndocs",
            "the values sum to the number of documents",
            ndocs,
            is_whole or ndocs(known) < len(known),
        ),
    ]
    rows = [
        (name, rule(known) if is_known else None, meaning)
        for name, meaning, rule, is_known in rules
    ]
    rows.append(("Fraction", lp.dimcalc_fraction()(np.ones(count)), "one dimension in 50"))
    # As in `lsa`, a rule never gives fewer than two dimensions.
    rows = [(name, k if k is None else min(max(k, 2), count), meaning) for name, k, meaning in rows]
    if knees:
        rows.append(("Knee", knees[0], "the first dip in the curvature; good for a map"))
    table = pd.DataFrame(rows, columns=["Rule", "k", "Meaning"], dtype=object)
    return table.astype({"k": "Int64"}).set_index("Rule")


def each_k(fit: lp.LSASpace) -> pd.DataFrame:
    """Each singular value, with the share kept and the error at that k."""
    table = pd.DataFrame(
        {"value": fit.spectrum}, pd.Index(np.arange(len(fit.spectrum)) + 1, name="k")
    )
    if fit.norm is None:
        return table
    return table.assign(kept=fit.share_kept(), error=fit.frobenius_error())
