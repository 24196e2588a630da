"""Data to try things on: the bundled examples, and the data sets of R's ``lsa`` package.

R's data sets are under the GPL, so we read them from the user's copy and ship none.
"""

import os
import tarfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Literal, TypeAlias, get_args, overload

import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError
from lsa_port.io.archives import explain_read_errors
from lsa_port.io.limits import require_unpacked_size
from lsa_port.io.r.matrices import is_matrix, may_be_matrix, to_matrix
from lsa_port.io.r.objects import explain_faulty_objects, read_objects
from lsa_port.io.tables.columns import with_columns
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.text.corpus import Corpus, default_names
from lsa_port.text.files import MAX_FILE_BYTES, PathLike, read_bytes

_SOURCE_VARIABLE = "LSA_PORT_R_DATA"

_Counts: TypeAlias = Literal["corpus_training", "corpus_essays"]
_StopList: TypeAlias = Literal[
    "stopwords_ar", "stopwords_de", "stopwords_en", "stopwords_fr", "stopwords_nl", "stopwords_pl"
]
_CORPORA = (*get_args(_Counts), "corpus_scores")
_WHERE = (
    'In R, download.packages("lsa", ".", type = "source") fetches the source archive, '
    f"lsa_*.tar.gz. Give its path, or that of its data folder, as source= or in {_SOURCE_VARIABLE}."
)


@overload
def example(name: Literal["ship"]) -> TextMatrix: ...
@overload
def example(name: Literal["japan", "china", "landauer", "reviews"]) -> Corpus: ...
@overload
def example(name: str) -> TextMatrix | Corpus: ...
def example(name: str) -> TextMatrix | Corpus:
    """A bundled example.

    Parameters
    ----------
    name
        "ship" is the 5 × 6 matrix of Manning, Raghavan and Schütze's textbook. "japan" has five
        labelled texts for an exercise on χ² and mutual information, and "china" the four of
        that book's example of Naive Bayes. "landauer" has the index words of nine memo titles,
        from Landauer, Foltz and Laham. "reviews" has 200 model-written, model-labelled reviews
        of holiday hotels. Their labels are room, food, staff, location and price, and their
        table also has ``stars``.

    Returns
    -------
    TextMatrix or Corpus
        A matrix for "ship", and otherwise a corpus.

    Examples
    --------
    >>> lp.example("reviews")
    <Corpus: 200 labelled documents>
    """
    makers: dict[str, Callable[[], TextMatrix | Corpus]] = {
        "ship": _make_ship,
        "japan": _make_japan,
        "china": _make_china,
        "landauer": _make_landauer,
        "reviews": _read_reviews,
    }
    return makers[check_choice("name", name, makers)]()


@overload
def data(name: _StopList, source: PathLike | None = None) -> list[str]: ...
@overload
def data(name: _Counts, source: PathLike | None = None) -> TextMatrix: ...
@overload
def data(name: Literal["corpus_scores"], source: PathLike | None = None) -> pd.DataFrame: ...
@overload
def data(name: str, source: PathLike | None = None) -> list[str] | TextMatrix | pd.DataFrame: ...
def data(name: str, source: PathLike | None = None) -> list[str] | TextMatrix | pd.DataFrame:
    """A data set of R's ``lsa`` package, as R's ``data(name)`` gives it.

    Parameters
    ----------
    name
        "stopwords_en" (also ar, de, fr, nl, pl), "corpus_training", "corpus_essays" or
        "corpus_scores".
    source
        The package's source archive, or a folder with its data files. It defaults to the
        environment variable ``LSA_PORT_R_DATA``.

    Returns
    -------
    list of str, TextMatrix or pandas.DataFrame
        A list of stop words, a matrix of counts, or the table of scores.
    """
    check_choice("name", name, (*_CORPORA, *get_args(_StopList)))
    source = source or os.environ.get(_SOURCE_VARIABLE)
    if not source:
        raise LsaError(f"{name} belongs to R's lsa package, and is not included here. {_WHERE}")
    place, file = Path(source).expanduser(), f"{name}.rda"
    content = _read_from_folder(place, file) if place.is_dir() else _read_from_archive(place, file)
    if content is None:
        raise LsaError(f"There is no {file} in {str(source)!r}. {_WHERE}")
    with explain_faulty_objects(file):
        value = read_objects(content, file).get(name)
        if value and name not in _CORPORA and value.kind == "strings":
            return [word for word in value.data if word is not None]
        if value and name in _CORPORA and is_matrix(value):
            return to_matrix(value, file, False)
        if value and name in _CORPORA and may_be_matrix(value):
            return to_matrix(value, file, False).to_pandas()
    raise LsaError(f"The {file} in {str(source)!r} is not that of R's lsa package. {_WHERE}")


def _make_ship() -> TextMatrix:
    rows = {
        "ship": [1, 0, 1, 0, 0, 0],
        "boat": [0, 1, 0, 0, 0, 0],
        "ocean": [1, 1, 0, 0, 0, 0],
        "wood": [1, 0, 0, 1, 1, 0],
        "tree": [0, 0, 0, 1, 0, 1],
    }
    return TextMatrix(list(rows.values()), terms=rows)


def _make_japan() -> Corpus:
    texts = [
        "Kyoto Osaka Taiwan",
        "Japan Kyoto",
        "Taipei Taiwan",
        "Macao Taiwan Shanghai",
        "London",
    ]
    return Corpus(texts, labels=["Japan"] * 2 + ["other"] * 3)


def _make_china() -> Corpus:
    texts = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    return Corpus(texts, labels=["China"] * 3 + ["other"])


def _make_landauer() -> Corpus:
    index_words = {
        "c1": "human interface computer",
        "c2": "survey user computer system response time",
        "c3": "EPS user interface system",
        "c4": "system human system EPS",
        "c5": "user response time",
        "m1": "trees",
        "m2": "graph trees",
        "m3": "graph minors trees",
        "m4": "graph minors survey",
    }
    return Corpus(index_words, labels=["computers"] * 5 + ["graphs"] * 4)


def _read_reviews() -> Corpus:
    with (files("lsa_port.io") / "example_data" / "reviews.csv").open("rb") as file:
        table = with_columns(pd.read_csv(file), "review", "topic")
    # As lists, these give the corpus no row index, so that results go by the documents' names.
    texts, labels = table["review"].tolist(), table["topic"].tolist()
    return Corpus(texts, default_names("r", len(table)), labels, table=table)


def _read_from_folder(folder: Path, file: str) -> bytes | None:
    places = (folder / below / file for below in ("", "data", "lsa/data"))
    return next((read_bytes(path) for path in places if path.is_file()), None)


def _read_from_archive(path: Path, file: str) -> bytes | None:
    if path.name == file:
        return read_bytes(path)
    try:
        with explain_read_errors(path), tarfile.open(path) as archive:
            for member in archive:
                end = member.offset_data + member.size
                require_unpacked_size(end, MAX_FILE_BYTES, str(path), _WHERE)
                if member.isfile() and PurePosixPath(member.name).name == file:
                    content = archive.extractfile(member)
                    return None if content is None else content.read()
    except tarfile.TarError as error:
        raise LsaError(f"{str(path)!r} is not a whole .tar.gz archive. {_WHERE}") from error
    return None
