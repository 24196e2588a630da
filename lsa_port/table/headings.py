"""Compares headings, and lists the usual ones in the languages of the stop word lists."""

import re
import unicodedata
from collections.abc import Hashable, Iterable


def _words(words: str) -> frozenset[str]:
    """Each of the words in a text, where "_" stands for a space within one."""
    return frozenset(word.replace("_", " ") for word in words.split())


TEXT = _words("text texts testo testi texte texto tekst teksti текст")
ANSWER = _words(
    "answer answers response responses comment comments review reviews feedback content body "
    "message abstract essay sentence opinion risposta risposte commento commenti recensione "
    "recensioni antwort antworten kommentar kommentare réponse réponses commentaire commentaires "
    "avis respuesta respuestas comentario comentarios resposta respostas comentário antwoord svar "
    "ответ отзыв комментарий"
)
LABEL = _words(
    "label labels class category topic etichetta classe categoria klasse kategorie étiquette "
    "catégorie etiqueta clase categoría categorie kategori метка категория"
)
ROW_NAME = "row name"
ID = _words("id doc_id docid document_id doc document") | _words(
    "responseid response_id respondentid respondent_id record_id"
)
FILE = _words("file filename")
NAME = ID | FILE | _words("name nome nom nombre naam")
SPEAKER = _words("speaker sprecher locuteur hablante parlante falante spreker talare говорящий")
TITLE = _words("title document_title article_title item_title titolo titel titre título")
ABSTRACT = _words("abstract abstract_note")
OF_PAPERS = _words("authors author doi source_title publication_title")
TERM = _words(
    "term terms word words token feature lemma termine termini parola parole wort begriff terme "
    "mot término palabra termo palavra woord ord слово термин"
)
DOCUMENT = _words(
    "doc docs document documents doc_id docid document_id documento documenti dokument документ"
)
COUNT = _words(
    "count counts n freq frequency value weight tf conteggio frequenza anzahl häufigkeit "
    "fréquence frecuencia frequência aantal частота"
)
OF_TEXTS = TEXT | ANSWER
KNOWN = OF_TEXTS | LABEL | NAME | TERM
MISSING = _words("na n/a nan null none - – ? .") | {""}
TOTAL = _words(
    "total totals grand_total sum all totale totale_complessivo somma summe gesamt gesamtergebnis "
    "total_général somme total_general suma total_geral totaal eindtotaal итого"
)


def fold_text(text: object) -> str:
    """A heading or a text without its letter case, its spacing and its Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())


def is_one_of(heading: object, words: frozenset[str]) -> bool:
    """Whether a heading is one of the usual ``words``, with "_" or "." for a space."""
    return re.sub(r"[_.]", " ", fold_text(heading)).strip() in words


def is_question(heading: object) -> bool:
    """Whether this is a question, or a survey's code for one."""
    text = fold_text(heading)
    return len(text) > 1 and bool(text.endswith(("?", "؟")) or re.fullmatch(r"q\d[\w.]*", text))


def free_heading(wanted: str, headings: Iterable[Hashable]) -> str:
    """``wanted``, with a number if one of the ``headings`` is that in any letter case."""
    taken = set(map(fold_text, headings))
    heading, number = wanted, 1
    while fold_text(heading) in taken:
        number += 1
        heading = f"{wanted} ({number})"
    return heading
