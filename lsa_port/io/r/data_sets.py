"""The data sets of R's ``lsa`` package. They are under the GPL, so we read them and ship none."""

import os
import tarfile
from pathlib import Path, PurePosixPath
from typing import Any

from lsa_port.errors import LsaError, TooLargeError, listed
from lsa_port.io.archives import unpacking
from lsa_port.io.r.files import interpreting
from lsa_port.io.r.frames import frame_matrix, may_be_matrix
from lsa_port.io.r.matrices import is_matrix, to_matrix
from lsa_port.io.r.objects import r_objects
from lsa_port.text.files import MAX_FILE_BYTES, PathLike, read_bytes

SOURCE_VARIABLE = "LSA_PORT_R_DATA"

_CORPORA = ("corpus_training", "corpus_essays", "corpus_scores")
_NAMES = (*_CORPORA, *(f"stopwords_{code}" for code in ("ar", "de", "en", "fr", "nl", "pl")))
_WHERE = (
    'In R, download.packages("lsa", ".", type = "source") fetches the source archive, '
    f"lsa_*.tar.gz. Give its path, or that of its data folder, as source= or in {SOURCE_VARIABLE}."
)


def data(name: str, source: PathLike | None = None) -> Any:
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
    if name not in _NAMES:
        raise LsaError(f"R's lsa has no data set {name!r}. Choose from {listed(_NAMES, 9)}.")
    if not (source := source or os.environ.get(SOURCE_VARIABLE)):
        raise LsaError(f"{name} belongs to R's lsa package, and is not included here. {_WHERE}")
    place, file = Path(source).expanduser(), f"{name}.rda"
    content = _from_folder(place, file) if place.is_dir() else _from_archive(place, file)
    if content is None:
        raise LsaError(f"There is no {file} in {str(source)!r}. {_WHERE}")
    with interpreting(file):
        value = r_objects(content, file).get(name)
        if value and name not in _CORPORA and value.kind == "strings":
            return [word for word in value.data if word is not None]
        if value and name in _CORPORA and is_matrix(value):
            return to_matrix(value, file, False)
        if value and name in _CORPORA and may_be_matrix(value):
            return frame_matrix(value, file, False).to_pandas()
    raise LsaError(f"The {file} in {str(source)!r} is not that of R's lsa package. {_WHERE}")


def _from_folder(folder: Path, file: str) -> bytes | None:
    places = (folder / below / file for below in ("", "data", "lsa/data"))
    return next((read_bytes(path) for path in places if path.is_file()), None)


def _from_archive(path: Path, file: str) -> bytes | None:
    if path.name == file:
        return read_bytes(path)
    try:
        with unpacking(path), tarfile.open(path) as archive:
            for member in archive:
                if member.offset_data + member.size > MAX_FILE_BYTES:
                    raise TooLargeError(
                        f"{str(path)!r} unpacks to more than the limit of "
                        f"{MAX_FILE_BYTES >> 30} GB. {_WHERE}"
                    )
                is_wanted = member.isfile() and PurePosixPath(member.name).name == file
                if is_wanted and (content := archive.extractfile(member)):
                    return content.read()
    except tarfile.TarError as error:
        raise LsaError(f"{str(path)!r} is not a whole .tar.gz archive. {_WHERE}") from error
    return None
