"""The formats of matrices and word vectors, beside the tables that can hold them too."""

from lsa_port.io.file_format import Format
from lsa_port.io.matrices.matrix_market import read_matrix_market
from lsa_port.io.matrices.word_vectors import is_word2vec, read_word2vec

FORMATS = (
    Format(
        "Matrix Market",
        (".mtx",),
        options=("encoding", "docs_in_rows"),
        writes={"matrix": (".mtx",)},
        read_matrix=read_matrix_market,
    ),
    Format(
        "word2vec text",
        (".vec",),
        options=("encoding",),
        writes={"space": (".vec", ".txt")},
        recognises=lambda source: is_word2vec(source.opening),
        read_space=read_word2vec,
    ),
)
