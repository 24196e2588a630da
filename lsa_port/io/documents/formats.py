"""The formats of documents, and of the folders and archives that hold them."""

from lsa_port.io.documents.folders import files_in_folder, files_in_zip
from lsa_port.io.file_format import Format
from lsa_port.io.tables.formats import TEXT_GRID_OPTIONS
from lsa_port.io.tables.grid import text_grid

_OF_MEMBERS = ("encoding", "sheet", "header", "separator")

FOLDER = Format("Folder", options=_OF_MEMBERS, read_files=files_in_folder)
PLAIN_TEXT = Format(
    "Plain text",
    (".txt",),
    options=TEXT_GRID_OPTIONS,
    is_generic=True,
    read_text=lambda source: source.text,
    read_grid=text_grid,
)
FORMATS = (
    PLAIN_TEXT,
    FOLDER,
    Format("Zip archive", (".zip",), options=_OF_MEMBERS, read_files=files_in_zip),
)
