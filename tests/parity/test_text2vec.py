"""The manual's counterparts of text2vec, against what its version 0.6.6 printed for the ship."""

import numpy as np
from numpy.testing import assert_allclose

import lsa_port as lp

M = lp.example("ship")

# LSA$new(n_topics = 2)$fit_transform(dtm, n_iter = 1000, convergence_tol = 1e-14)
DOCUMENTS = [
    [-1.6188981, -0.4567173],
    [-0.6048766, -0.8425657],
    [-0.4403475, -0.2961745],
    [-0.9656932, 0.9973192],
    [-0.7030203, 0.3505724],
    [-0.2626728, 0.6467469],
]
COMPONENTS = [
    [-0.9522518, -0.2797116, -1.028335, -1.5202821, -0.5680303],
    [-0.4722154, -0.5284589, -0.814913, 0.5589464, 1.0311618],
]
SIM2_OF_D1 = [1, 0.7818375, 0.9501362, 0.4744320, 0.7401185, 0.1105957]
TFIDF_OF_D1_AND_D2 = [[0.4620981, 0, 0.4620981, 0.3662041, 0], [0, 0.9729551, 0.6931472, 0, 0]]


def test_lsa():
    space, signs = lp.lsa(M, 2), [-1, 1]
    assert_allclose(space.doc_coordinates() * signs, DOCUMENTS, atol=1e-6)
    assert_allclose(space.project(M) * signs, DOCUMENTS, atol=1e-6)
    assert_allclose((space.term_coordinates() * signs).T, COMPONENTS, atol=1e-6)
    cosines = lp.cosine(space.project(M[:, ["d1", "d2"]]), space.doc_coordinates())
    assert_allclose(cosines.loc["d1"], SIM2_OF_D1, atol=1e-6)


def test_tfidf():
    weighted = M / M.sum(axis=0, keepdims=True) * np.log1p(len(M.docs) / (M > 0).sum(axis=1))
    assert_allclose(np.asarray(weighted).T[:2], TFIDF_OF_D1_AND_D2, atol=1e-6)
