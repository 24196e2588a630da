import numpy as np
from scipy import sparse

from lsa_port.linalg import products, truncated_svd


def zipf_matrix():
    rng = np.random.default_rng(0)
    where = rng.zipf(1.3, 30_000) % 3000, rng.integers(900, size=30_000)
    return sparse.csr_array((rng.random(30_000), where), shape=(3000, 900))


def test_products_jump_about_the_side_whose_few_lines_hold_most_cells(monkeypatch):
    monkeypatch.setattr(products, "_CACHED_ROWS", 50)
    terms_by_documents = zipf_matrix()
    assert products._is_quicker_by_column(terms_by_documents)
    assert not products._is_quicker_by_column(terms_by_documents.T.tocsr())


def test_the_layout_does_not_change_the_decomposition(monkeypatch):
    by_row = truncated_svd(zipf_matrix(), 10)
    monkeypatch.setattr(products, "_CACHED_ROWS", 50)
    for actual, expected in zip(truncated_svd(zipf_matrix(), 10), by_row, strict=True):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9)
