"""The sentences are model-written."""

import gzip
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import lsa_port as lp
from lsa_port.text.language_detection import stop_list_language

KNOWN = {
    "arabic": "كانت الغرفة نظيفة ولكن لم يكن هناك ماء في الحمام عندما وصلنا إلى الفندق",
    "basque": "Gela garbia zen, baina ez zegoen urik eta ezin izan genuen dutxa bat hartu",
    "catalan": "L'habitació era neta, però no hi havia aigua quan vam arribar amb els nens",
    "chinese": "房间很干净，但是我们到的时候没有热水。",
    "danish": "Værelset var meget rent, men der var ikke noget vand, efter vi blev vist op af ham",
    "dutch": "De kamer was schoon, maar er was geen water toen wij bij het hotel aankwamen",
    "english": "The room was clean, but there was no water when we arrived at the hotel",
    "finnish": "Huone oli siisti, mutta siellä ei ollut vettä, kun me tulimme hotelliin",
    "french": "La chambre était propre, mais il n'y avait pas d'eau quand nous sommes arrivés",
    "german": "Das Zimmer war sauber, aber es gab kein Wasser, als wir im Hotel ankamen",
    "greek": "Το δωμάτιο ήταν καθαρό, αλλά δεν είχε νερό όταν φτάσαμε",
    "hindi": "कमरा साफ़ था लेकिन जब हम होटल में पहुँचे तो पानी नहीं था",
    "hungarian": "A szoba tiszta volt, de nem volt víz, amikor megérkeztünk, és ez nagyon zavart",
    "indonesian": "Kamarnya bersih, tetapi kami tidak bisa mandi karena air mati saat kami tiba",
    "irish": "Bhí an seomra glan, ach ní raibh aon uisce ann nuair a tháinig muid",
    "italian": "La camera era pulita, ma non c'era acqua quando siamo arrivati nella struttura",
    "japanese": "部屋はきれいでしたが、着いたときにお湯が出ませんでした。",
    "lithuanian": "Kambarys buvo švarus, tačiau kai mes atvykome, jame nebuvo vandens ir šviesos",
    "nepali": "कोठा सफा थियो तर हामी आउँदा त्यहाँ पानी पनि आएको छैन",
    "norwegian": "Rommet var rent, men det var ikke noe vann etter at vi ble vist opp av ham",
    "portuguese": "O quarto estava limpo, mas não havia água quando nós chegamos com uma criança",
    "romanian": "Camera a fost curată, dar nu era apă când am ajuns și noi la hotel",
    "russian": "Номер был чистый, но когда мы приехали, в нём не было воды",
    "spanish": "La habitación estaba muy limpia, pero no había agua cuando llegamos y eso es malo",
    "swedish": "Rummet var rent, men det fanns inte något vatten när vi kom till hotellet",
    "tamil": "அறை சுத்தமாக இருந்தது ஆனால் தண்ணீர் இல்லை",
    "thai": "ห้องสะอาดแต่ไม่มีน้ำตอนที่เรามาถึง",
    "turkish": "Oda çok temizdi ama biz geldiğimizde su yoktu ve bu hiç iyi değil",
}
OTHERS = {
    "afrikaans": "Die kamer was skoon, maar daar was nie water toe ons by die hotel kom nie",
    "bulgarian": "Стаята беше чиста, но когато пристигнахме, в нея нямаше вода и това не е добре",
    "czech": "Pokoj byl čistý, ale když jsme přijeli, tak v něm nebyla voda a to je špatně",
    "galician": "O cuarto estaba moi limpo, pero non había auga cando chegamos cunha nena e o can",
    "hebrew": "החדר היה נקי אבל לא היו מים כשהגענו",
    "korean": "방은 깨끗했지만 도착했을 때 물이 나오지 않았습니다",
    "malay": "Bilik itu bersih, tetapi kami tidak boleh mandi kerana tiada air semasa kami tiba",
    "marathi": "खोली स्वच्छ होती पण आम्ही आलो तेव्हा पाणी नव्हते आणि हे चांगले नाही",
    "persian": "اتاق تمیز بود اما وقتی ما به هتل رسیدیم در آن آب نبود و این بد است",
    "polish": "Pokój był czysty, ale nie było w nim wody i to jest dla nas problem",
    "ukrainian": "Номер був чистий, але коли ми приїхали, у ньому не було води і це погано",
    "vietnamese": "Phòng sạch sẽ nhưng không có nước khi chúng tôi đến và tôi đã đi",
}


@pytest.mark.parametrize("language", [*lp.languages()["stopwords"], "thai"])
def test_a_language_is_found(language):
    assert lp.detect_language([KNOWN[language]]) == language


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("copies", [1, 500])
def test_a_language_without_a_list_is_not_taken_for_a_neighbour(language, copies):
    assert lp.detect_language([OTHERS[language]] * copies) is None


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["Great service", "Too expensive", "Slow delivery", "Not clean"], "english"),
        (["Sehr gut", "Zu teuer", "Personal freundlich", "Zimmer war laut"], "german"),
        (["Işık yetersiz", "SICAK çorba", "Ankara'nın bir semti", "kapı açık"], "turkish"),
        (["我们喜欢这家店。", "价格太高了。", "服务很好。", "店は駅の前です。"], "chinese"),
        ([f'<td class="de la"><a href="http://a.de/la/en">{KNOWN["dutch"]}</a></td>'], "dutch"),
    ],
)
def test_short_and_untidy_texts(texts, language):
    assert lp.detect_language(texts) == language


@pytest.mark.parametrize(
    "texts",
    [[], [""], [None, float("nan")], ["12 34", "?!"], ["car, engine", "wheel, brake"] * 50],
)
def test_texts_without_sentences_have_no_language(texts):
    assert lp.detect_language(texts) is None


@pytest.mark.parametrize("other", [KNOWN["german"], KNOWN["russian"], OTHERS["polish"]])
@pytest.mark.parametrize("copies", [1, 300, 3000])
def test_an_even_mixture_has_no_language_however_it_is_ordered(other, copies):
    alternating = [KNOWN["english"], other] * copies
    assert lp.detect_language(alternating) is None
    assert lp.detect_language(sorted(alternating)) is None


def test_the_sample_is_spread_over_the_texts_and_over_one_long_text():
    texts = [KNOWN["english"]] * 400 + [KNOWN["french"]] * 4000
    assert lp.detect_language(texts) == lp.detect_language(" ".join(texts)) == "french"


def test_a_few_answers_among_many_blanks_are_found():
    assert lp.detect_language([""] * 5000 + [KNOWN["italian"]] + [None] * 5000) == "italian"


@pytest.mark.parametrize("form", [lp.Corpus, pd.Series, iter, lambda texts: {"a": texts[0]}])
def test_texts_come_in_any_of_the_usual_forms(form):
    assert lp.detect_language(form([KNOWN["swedish"]])) == "swedish"


@pytest.mark.parametrize("wrong", [None, 3])
def test_what_is_no_list_of_texts_is_refused(wrong):
    with pytest.raises(lp.LsaError, match="list of texts"):
        lp.detect_language(wrong)


@given(st.lists(st.text() | st.sampled_from(list(KNOWN.values()))))
def test_the_answer_is_a_known_language_or_none_in_either_order(texts):
    assert lp.detect_language(texts) in {*KNOWN, None}
    assert lp.detect_language(texts) == lp.detect_language(texts[::-1])


@pytest.mark.parametrize(
    ("name", "language"), [("norec", "norwegian"), ("banking77", "english"), ("med", "english")]
)
def test_public_corpora(corpora, name, language):
    with gzip.open(corpora / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        assert lp.detect_language(json.loads(line)["text"] for line in lines) == language


@pytest.mark.parametrize("language", lp.languages()["stopwords"])
def test_our_stop_lists_are_known_with_a_users_additions(language):
    assert stop_list_language([*lp.stopwords(language), "hotel", "the"]) == language


@pytest.mark.parametrize(
    ("words", "language"),
    [
        (ENGLISH_STOP_WORDS, "english"),
        (["Der", "die ", "das", "und"], "german"),
        (["się", "że", "jest", "oraz", "nie", "który"], "polish"),
        (["hotel", "room", "car", "son"], None),
        ([], None),
    ],
)
def test_a_users_stop_list(words, language):
    assert stop_list_language(words) == language
