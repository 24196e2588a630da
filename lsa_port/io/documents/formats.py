"""The formats of documents, and of the folders and archives that hold them."""

import pandas as pd

from lsa_port.io.documents import iramuteq, office, references, tagged, transcripts, web_pages
from lsa_port.io.documents.folders import files_in_folder, files_in_zip
from lsa_port.io.file_format import Format
from lsa_port.io.sources import Source
from lsa_port.io.tables.formats import TEXT_GRID_OPTIONS
from lsa_port.io.tables.grid import text_grid

_OF_MEMBERS = ("encoding", "sheet", "header", "separator")
_OF_TEXT = ("encoding",)
_AS_WORD = "Save it as .docx."


def _pdf_text(source: Source) -> str:
    from lsa_port.io.documents.pdf import pdf_text

    return pdf_text(source)


def _read_bibtex(source: Source) -> pd.DataFrame:
    from lsa_port.io.documents.bibtex import read_bibtex

    return read_bibtex(source)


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
    Format(
        "Word document",
        (".docx", ".docm", ".dotx"),
        writes={"report": (".docx",)},
        recognises=office.is_word,
        read_text=office.office_text,
    ),
    Format(
        "OpenDocument text",
        (".odt", ".ott"),
        recognises=office.is_open_document,
        read_text=office.office_text,
    ),
    Format(
        "PDF",
        (".pdf",),
        recognises=lambda source: source.head.lstrip().startswith(b"%PDF-"),
        read_text=_pdf_text,
    ),
    Format(
        "Web page",
        (".html", ".htm", ".xhtml"),
        writes={"report": (".html",)},
        options=_OF_TEXT,
        recognises=web_pages.is_web_page,
        read_text=web_pages.page_text,
    ),
    Format(
        "RIS", (".ris",), options=_OF_TEXT, recognises=tagged.is_ris, read_table=tagged.read_ris
    ),
    Format(
        "BibTeX",
        (".bib", ".bibtex"),
        options=_OF_TEXT,
        recognises=references.is_bibtex,
        read_table=_read_bibtex,
    ),
    Format(
        "PubMed",
        (".nbib",),
        options=_OF_TEXT,
        recognises=tagged.is_pubmed,
        read_table=tagged.read_pubmed,
    ),
    Format(
        "Web of Science",
        (".ciw",),
        options=_OF_TEXT,
        recognises=tagged.is_web_of_science,
        read_table=tagged.read_web_of_science,
    ),
    Format(
        "Transcript",
        (".vtt", ".srt"),
        options=_OF_TEXT,
        recognises=transcripts.is_transcript,
        read_text=transcripts.transcript_text,
        read_turns=transcripts.transcript_turns,
        read_table=transcripts.transcript_table,
        kind_of=transcripts.transcript_kind,
    ),
    Format(
        "IRaMuTeQ corpus",
        options=_OF_TEXT,
        recognises=iramuteq.is_iramuteq,
        read_table=iramuteq.read_iramuteq,
    ),
    Format("Word 97-2003", (".doc", ".dot"), recognises=office.is_old_word, advice=_AS_WORD),
    Format(
        "Rich Text",
        (".rtf",),
        recognises=lambda source: source.head.startswith(b"{\\rtf"),
        advice=_AS_WORD,
    ),
    Format("Pages or WordPerfect document", (".pages", ".wpd"), advice=_AS_WORD),
    Format("Slides", (".pptx", ".ppt", ".odp"), advice="Export them as PDF."),
    Format("E-book", (".epub", ".mobi"), advice="Convert it to .docx or plain text."),
    Format("Web archive", (".mht", ".mhtml", ".webarchive"), advice="Save the page as HTML."),
    Format(
        "Picture",
        (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic"),
        advice="If it shows text, run text recognition (OCR) on it first.",
    ),
    Format(
        "Recording",
        (".mp3", ".m4a", ".wav", ".ogg", ".flac", ".mp4", ".mov"),
        advice="Have it transcribed first, as .vtt, .srt or plain text.",
    ),
    Format(
        "Archive other than zip",
        (".7z", ".rar", ".tar", ".tgz"),
        advice="Unpack it, and open the folder.",
    ),
)
