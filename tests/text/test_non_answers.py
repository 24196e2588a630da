"""Texts that decline to answer, and answers that look like them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_port.text.non_answers import are_non_answers, denials

NON_ANSWERS = {
    "english": "None|Nothing|N/A|n.a.|N / A|#N/A|don't know|I don’t know.|NOT SURE|no comment|"
    "Don't know/No answer|none at this time|Nothing comes to mind|Does not apply|Skipped",
    "german": "Nichts|k. A.|WEISS NICHT|Keine Ahnung|fällt mir nichts ein",
    "french": "R.A.S.|Je ne sais pas|s/o|neant|Rien à signaler|je n'en sais rien",
    "italian": "Niente|non lo so|Nulla da segnalare",
    "spanish": "NS/NC|No sé|ningun comentario",
    "dutch": "n.v.t.|Weet ik niet",
    "turkish": "HAYIR|BİLMİYORUM|hicbiri",
    "greek": "ΤΙΠΟΤΑ|ΔΞ/ΔΑ|δεν ξέρω",
    "russian": "Не знаю|Затрудняюсь ответить",
    "arabic": "لا أعرف",
    "hindi": "पता नहीं",
    "chinese": "无。|没有意见|不知道",
    "japanese": "特になし|わかりません",
    "korean": "없음|잘 모르겠어요",
}
ANSWERS = {
    "english": "No time|I don't have time|It is not right|not far|I don't mind|no wifi|0|👍|"
    "Nothing works|Nothing is available|It is not there|didn't come|blank screen|I know",
    "german": "keine Zeit|Nichts funktioniert",
    "french": "pas cher|rien ne marche",
    "italian": "non pulito",
    "spanish": "no funciona",
    "russian": "нет воды",
    "chinese": "没有时间|不好",
    "japanese": "時間がない",
}


def flagged(texts, language):
    return [
        text for text, flag in zip(texts, are_non_answers(texts, language), strict=True) if flag
    ]


@pytest.mark.parametrize("language", NON_ANSWERS)
def test_non_answers_are_known_in_their_language_and_without_one(language):
    texts = [*NON_ANSWERS[language].split("|"), "N/A", "", " \n" * 100, "-", "???"]
    assert flagged(texts, language) == flagged(texts, None) == texts


@pytest.mark.parametrize("language", ANSWERS)
def test_an_answer_with_a_denial_is_an_answer(language):
    texts = ANSWERS[language].split("|")
    assert flagged(texts, language) == flagged(texts, None) == []


def test_another_languages_non_answer_may_be_a_word_of_this_one():
    assert flagged(["sin", "cap"], "english") == []
    assert flagged(["sin", "cap"], "catalan") == ["cap"]


def test_a_code_for_no_answer_may_be_a_subject():
    assert {"no", "nothing"} <= denials("english")
    assert denials("english").isdisjoint(["blank", "null", "refused"])


@given(
    st.sampled_from("|".join(NON_ANSWERS.values()).split("|")),
    st.sampled_from(["", "?", "none", "N/A"]),
)
def test_a_word_with_a_subject_makes_an_answer(text, anything):
    assert flagged([f"{text} breakfast {anything}"], None) == []
