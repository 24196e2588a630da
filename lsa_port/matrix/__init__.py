"""The labelled term-document matrix: making it, weighting it, and encoding new text like it."""

from lsa_port.matrix.building import (
    count_corpus,
    query,
    sample_textmatrix,
    textmatrix,
    textvector,
    trim_terms,
)
from lsa_port.matrix.concordances import concordance, sort_concordance
from lsa_port.matrix.encoder import Query
from lsa_port.matrix.r_packages import (
    dfm_tfidf,
    dfm_trim,
    quanteda_matrix,
    remove_sparse_terms,
    tm_matrix,
    weight_smart,
    weight_tfidf,
)
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.matrix.triples import del_triple, get_triple, set_triple
from lsa_port.matrix.vocabulary import collocations, list_terms
from lsa_port.matrix.weighting import (
    entropy,
    gw_entropy,
    gw_gfidf,
    gw_idf,
    gw_normalisation,
    lw_bintf,
    lw_logtf,
    lw_tf,
    weight,
)

__all__ = [
    "Query",
    "Recipe",
    "TextMatrix",
    "collocations",
    "concordance",
    "count_corpus",
    "del_triple",
    "dfm_tfidf",
    "dfm_trim",
    "entropy",
    "get_triple",
    "gw_entropy",
    "gw_gfidf",
    "gw_idf",
    "gw_normalisation",
    "list_terms",
    "lw_bintf",
    "lw_logtf",
    "lw_tf",
    "quanteda_matrix",
    "query",
    "remove_sparse_terms",
    "sample_textmatrix",
    "set_triple",
    "sort_concordance",
    "textmatrix",
    "textvector",
    "tm_matrix",
    "trim_terms",
    "weight",
    "weight_smart",
    "weight_tfidf",
]
