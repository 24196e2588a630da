"""The formats of matrices and word vectors, beside the tables that can hold them too."""

from lsa_port.io.file_format import Format
from lsa_port.io.matrices import vector_files, vector_layouts
from lsa_port.io.matrices.matrix_market import is_matrix_market, read_matrix_market
from lsa_port.io.matrices.orientation import named_matrix
from lsa_port.io.sources import Source
from lsa_port.matrix.text_matrix import TextMatrix

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def _glove_as_matrix(source: Source) -> TextMatrix:
    """A weighted matrix without a header looks just like GloVe."""
    space, is_turned = vector_files.read_glove(source), bool(source.options.docs_in_rows)
    return named_matrix(space.tk.to_numpy(), space.terms.tolist(), [], is_turned, source.name)


FORMATS = (
    Format(
        "Matrix Market",
        (".mtx", ".mm"),
        options=("encoding", "docs_in_rows"),
        writes={"matrix": (".mtx",)},
        recognises=is_matrix_market,
        read_matrix=read_matrix_market,
    ),
    Format(
        "word2vec text",
        (".vec",),
        options=("encoding",),
        writes={"space": (".vec", ".txt")},
        recognises=lambda source: bool(vector_layouts.word2vec_shape(source)),
        read_space=vector_files.read_word2vec,
    ),
    Format(
        "word2vec binary",
        (".bin",),
        options=("encoding",),
        recognises=vector_layouts.is_binary_word2vec,
        read_space=vector_files.read_binary_word2vec,
    ),
    Format(
        "GloVe text",
        options=("encoding", "docs_in_rows"),
        recognises=lambda source: bool(vector_layouts.glove_dimensions(source)),
        read_matrix=_glove_as_matrix,
        read_space=vector_files.read_glove,
        kind_of=lambda source: "space",
    ),
    Format(
        "fastText model",
        recognises=lambda source: source.head.startswith(_FASTTEXT_MAGIC),
        advice="Use the .vec file that fastText writes beside it.",
    ),
    Format(
        "gensim model",
        recognises=lambda source: source.head[:1] == b"\x80" and b"gensim." in source.head[:64],
        advice="In gensim, write its vectors with save_word2vec_format().",
    ),
)
