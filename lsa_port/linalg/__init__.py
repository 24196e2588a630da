"""The truncated SVD, threaded sparse products, norms and a stable top-n.

It works on arrays only, and knows nothing of terms, documents or their names.
"""

from lsa_port.linalg.cluster import on_cluster
from lsa_port.linalg.kernel import sparse_kernel
from lsa_port.linalg.norms import frobenius_norm, unit_columns, unit_rows
from lsa_port.linalg.products import sparse_product
from lsa_port.linalg.ranking import top_n
from lsa_port.linalg.svd import SVD, singular_values, truncated_svd
from lsa_port.linalg.threads import set_threads, thread_count

__all__ = [
    "SVD",
    "frobenius_norm",
    "on_cluster",
    "set_threads",
    "singular_values",
    "sparse_kernel",
    "sparse_product",
    "thread_count",
    "top_n",
    "truncated_svd",
    "unit_columns",
    "unit_rows",
]
