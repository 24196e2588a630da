"""Has the workers of a Dask cluster hold the parts of a matrix, and do the solver's products."""

import math
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.kernel import empty_block
from lsa_port.linalg.operator import Operator
from lsa_port.linalg.products import SparseRows
from lsa_port.linalg.threads import ThreadPool

# Each part sends back a whole block, so parts are few: one for each thread, or of 400 MB.
_MOST_CELLS_IN_PART = 2**25
_ATTEMPTS = 5
_SECONDS_FOR_WORKERS = 60

_client: ContextVar[Any] = ContextVar("cluster", default=None)


@contextmanager
def on_cluster(cluster: Any) -> Iterator[None]:
    """Within a ``with`` block, share the products of large fits among Dask's workers.

    The workers need lsa-port too. They get the weighted cells, but no texts, terms or names.

    Parameters
    ----------
    cluster
        A ``dask.distributed.Client``, a cluster, or the address of a scheduler.

    Yields
    ------
    None
        Fits that this thread makes in the block use the cluster.

    Examples
    --------
    >>> with lp.on_cluster("tcp://127.0.0.1:8786"):  # doctest: +SKIP
    ...     lp.Study("reviews.csv").save("reviews.lsa")
    """
    try:
        from distributed import Client
    except ImportError as error:
        raise LsaError(
            Setting("cluster"), " needs Dask. Install lsa-port with its extra, as '.[cluster]'."
        ) from error
    if not cluster:
        raise LsaError(Setting("cluster"), " is a Dask client, or the address of a scheduler.")
    with ExitStack() as stack:
        if not isinstance(cluster, Client):
            try:
                cluster = stack.enter_context(Client(cluster, set_as_default=False))
            except (OSError, TypeError, ValueError) as error:
                raise LsaError(f"Cannot reach the cluster {cluster!r}: {error}") from error
        stack.callback(_client.reset, _client.set(cluster))
        yield


def operator_for(a: sparse.csr_array | DiskMatrix, pool: ThreadPool) -> Operator:
    client = _client.get()
    return Operator(a, pool) if client is None else _ClusterOperator(a, pool, client)


class _ClusterOperator(Operator):
    """Dask places the parts and the tasks. The sum's order is fixed, whoever computes its terms."""

    def __init__(self, a: sparse.csr_array | DiskMatrix, pool: ThreadPool, client: Any) -> None:
        super().__init__(a, pool)
        self._client = client
        self._sent: dict[tuple[int, int], Any] = {}

    def _sum_gram_products(self, x: np.ndarray, sums: list[np.ndarray]) -> None:
        from distributed import KilledWorker

        for _ in range(_ATTEMPTS):
            try:
                self._sum_on_workers(x, sums[0])
            # Dask cannot compute again what was sent to a worker that is lost.
            except (CancelledError, KilledWorker, OSError) as error:
                failure: BaseException = error
                if isinstance(error, TimeoutError) or self._client.status != "running":
                    break
            except Exception as error:
                failure = error
                break
            else:
                return
        raise LsaError(
            f"The cluster could not finish the fit: {str(failure) or type(failure).__name__} "
            "Check that it has workers with enough memory and with this version of lsa-port."
        ) from failure

    def _sum_on_workers(self, x: np.ndarray, total: np.ndarray) -> None:
        client = self._client
        client.wait_for_workers(1, timeout=_SECONDS_FOR_WORKERS)
        if not self._sent:
            count = max(
                sum(client.nthreads().values()), math.ceil(self._a.nnz / _MOST_CELLS_IN_PART)
            )
            self._sent = dict.fromkeys(self.spans(count))
        for span, part in self._sent.items():
            if part is None or part.status != "finished":
                self._sent[span] = self._send(self.rows(*span))
        block, busy = self._send(x), self.busy
        tasks = [client.submit(_gram_product, part, block, busy) for part in self._sent.values()]
        total.fill(0)
        for task in tasks:
            total += task.result()

    def _send(self, data: Any) -> Any:
        return self._client.scatter([data], hash=False, timeout=_SECONDS_FOR_WORKERS)[0]


def _gram_product(part: sparse.csr_array, x: np.ndarray, busy: np.ndarray) -> np.ndarray:
    aligned, result = empty_block(len(x), x.dtype), empty_block(len(x), x.dtype)
    aligned[:], result[:] = x, 0
    SparseRows(part).add_gram_product(aligned, result, busy)
    return result
