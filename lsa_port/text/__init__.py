"""Texts and words. Knows no matrices."""

from lsa_port.text.corpus import Corpus
from lsa_port.text.language_detection import detect_language
from lsa_port.text.languages import languages, stopwords
from lsa_port.text.passages import Snippet, marked_words, one_line, snippet
from lsa_port.text.study_tokenizer import StudyTokenizer
from lsa_port.text.tokenizer import Tokenizer

__all__ = [
    "Corpus",
    "Snippet",
    "StudyTokenizer",
    "Tokenizer",
    "detect_language",
    "languages",
    "marked_words",
    "one_line",
    "snippet",
    "stopwords",
]
