"""The terms that set a group of documents apart from the rest."""

import numpy as np
import pandas as pd

from lsa_port.learn.documents import repeat_groups
from lsa_port.learn.select.two_by_two import chi_square_of, fisher_p, information_of
from lsa_port.matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.study.groups.members import Members
from lsa_port.study.groups.statistics import LEVEL, benjamini_hochberg

FEWEST_DOCUMENTS = 3
METHOD = (
    f"A term sets a group apart if at least {FEWEST_DOCUMENTS} of its texts hold it, and more do "
    "than elsewhere by Fisher's exact test, at a false discovery rate of 5% (Benjamini and "
    "Hochberg). For this test repeated texts count once. Terms are ranked by mutual information."
)
_COLUMNS = ["group", "term", "documents", "share", "share_elsewhere", "p"]
# Below this χ², no term comes near the level, and the exact test is spared.
_HOPELESS = 2


def telling_terms(
    counts: TextMatrix, groups: Members, top: int, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each of the ``top`` terms of each group, best first."""
    groups = groups.among(_is_first_in_its_groups(counts, groups))
    presence = counts.cells > 0
    total, doc_freq = int(groups.is_known.sum()), presence @ groups.is_known.astype(float)
    in_groups = (groups.matrix @ presence.T.astype(float)).tocsr()
    parts = []
    for at, size in enumerate(groups.sizes.tolist()):
        progress("Comparing the groups", at / len(groups.names))
        span = slice(*in_groups.indptr[at : at + 2])
        terms, inside = in_groups.indices[span], in_groups.data[span]
        everywhere = doc_freq[terms]
        is_candidate = (inside >= FEWEST_DOCUMENTS) & (inside * total > everywhere * size)
        is_candidate &= chi_square_of(inside, everywhere, size, float(total)) > _HOPELESS
        terms, inside, everywhere = (each[is_candidate] for each in (terms, inside, everywhere))
        columns = {
            "group": at,
            "term": terms,
            "documents": inside.astype(int),
            "share": inside / max(size, 1),
            "share_elsewhere": (everywhere - inside) / max(total - size, 1),
            "p": fisher_p(inside, everywhere.astype(int), size, total),
            "bits": information_of(inside, everywhere, size, max(total, 1)),
        }
        parts.append(pd.DataFrame(columns))
    found = pd.concat(parts)
    tests = int((doc_freq >= FEWEST_DOCUMENTS).sum()) * len(groups.names)
    found["p"] = benjamini_hochberg(found["p"].to_numpy(), tests)
    found = found[found["p"] < LEVEL]
    found = found.sort_values(["group", "bits", "term"], ascending=[True, False, True])
    found = found.groupby("group").head(top).reset_index(drop=True)
    names = {"group": groups.names[found["group"]], "term": counts.terms[found["term"]]}
    return found.assign(**names)[_COLUMNS]


def _is_first_in_its_groups(counts: TextMatrix, groups: Members) -> np.ndarray:
    """One text that is posted fifty times is one piece of evidence."""
    place = np.sqrt(np.arange(2, len(groups.names) + 2) + np.pi) @ groups.matrix
    keys = pd.DataFrame({"text": repeat_groups(counts), "groups": place, "in": groups.is_known})
    return ~keys.duplicated().to_numpy()
