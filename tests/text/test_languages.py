import sys
import unicodedata
from types import SimpleNamespace

import pytest
import snowballstemmer
from icu4py.breakers import WordBreaker

import lsa_port as lp
from lsa_port.text.languages import stemmer

# For each language: function words | negations | content words that resemble a function word.
WORDS = {
    "arabic": "في من هذا | لا لم لن ليس ما غير بدون | أم",
    "basque": "eta da hau | ez ezin gabe | behar",
    "catalan": "el amb aquest | no ni mai sense cap res tampoc | estat",
    "chinese": "的 我们 這個 | 不 没 没有 沒有 不是 无 别 未 不能 | 人",
    "danish": "og af hvad | ikke ingen intet aldrig uden hverken | vej",
    "dutch": "het een zijn | niet geen niets nooit zonder noch | weer",
    "english": "the ll ve | not no never nor neither without cannot none nothing didn don t | won",
    "finnish": "ja on että | ei en et emme eivät eikä ilman älä | aika",
    "french": "cette être où elles qu | ne n pas non ni sans jamais rien aucun plus | été avions",
    "german": "und dass wurde | nicht kein keine nichts nie ohne weder | weg",
    "greek": "και της είναι | δεν δε μην μη όχι χωρίς ούτε ποτέ | μέσα",
    "hindi": "का है और | नहीं न मत बिना | नाम",
    "hungarian": "az és hogy | nem ne sem se nincs nélkül soha | ég",
    "indonesian": "yang dan itu | tidak tak bukan belum tanpa jangan | orang",
    "irish": "agus an tá | ní níl ná nach níor gan | cuid",
    "italian": "della che sono | non no né mai senza niente nessuno | stato",
    "japanese": "の は ます | ない なく なか せん ず ぬ | 人",
    "lithuanian": "ir kad yra | ne nei nėra be niekada | metu",
    "nepali": "र छ पनि | छैन होइन न बिना | मान",
    "norwegian": "og jeg ble | ikke ikkje ingen aldri uten verken | vei",
    "portuguese": "que uma são | não nem sem nunca nada nenhum | estado",
    "romanian": "și şi este | nu nici fără niciodată n | mare",
    "russian": "это её ее | не нет ни без никогда нельзя | мир",
    "spanish": "sido los está | no ni sin nunca nada tampoco ningún | sentido estado",
    "swedish": "och att är | inte ej icke ingen aldrig utan | väg",
    "tamil": "ஒரு மற்றும் இது | இல்லை அல்ல முடியாது வேண்டாம் | பெயர்",
    "turkish": "ve bir nın | değil yok hiç asla | yüz",
}


def test_every_language_with_a_stemmer_has_a_list_and_so_have_chinese_and_japanese():
    known = lp.languages()
    assert set(known["stopwords"]) == {*known["stemming"], "chinese", "japanese"} == set(WORDS)


@pytest.mark.parametrize("language", WORDS)
def test_a_list_has_function_words_and_neither_negations_nor_content_words(language):
    function_words, negations, content = (set(part.split()) for part in WORDS[language].split("|"))
    listed = set(lp.stopwords(language))
    assert function_words - listed == set()
    assert (negations | content) & listed == set()


@pytest.mark.parametrize("language", WORDS)
def test_each_entry_is_one_word_in_lower_case_and_is_there_once(language):
    listed = lp.stopwords(language)
    assert len(set(listed)) == len(listed)
    for word in listed:
        assert word == unicodedata.normalize("NFC", word.lower())
        assert {unicodedata.category(letter)[0] for letter in word} <= {"L", "M"}


@pytest.mark.parametrize(
    ("language", "text", "left"),
    [
        ("zh", "我们的咖啡也都在这里", "咖啡"),
        ("ja", "私は本を買いました", "本 買い"),
        ("ja", "私は本を買いません", "本 買い せん"),
    ],
)
def test_the_lists_for_unspaced_scripts_hold_what_icu_gives(language, text, left):
    words = WordBreaker(text, language)
    assert [word for word in words if word not in lp.stopwords(language)] == left.split()


def test_the_fragments_of_contractions_go_and_a_negation_stays():
    tokenizer = lp.Tokenizer(stopwords=lp.stopwords("english"))
    assert tokenizer("We've paid, but they'll say we didn't") == ["paid", "say", "didn"]


def test_changing_the_list_that_one_was_given_changes_no_other():
    lp.stopwords("english").clear()
    assert "the" in lp.stopwords("english")


def test_a_language_without_a_list_is_the_setting_at_fault():
    with pytest.raises(lp.LsaError, match="polish") as caught:
        lp.stopwords("polish")
    assert caught.value.setting == "language"


# From R's SnowballC::wordStem. Snowball 3 gives "lichamelijk", "ophef" and "lehr".
STEMS_IN_R = [
    ("dutch", "lichamelijke", "licham"),
    ("dutch", "opheffen", "opheff"),
    ("german", "lehrerinnen", "lehrerinn"),
]


@pytest.fixture
def pystemmer_3(monkeypatch):
    later = SimpleNamespace(
        algorithms=lambda: ["dutch", "dutch_porter", "german"],
        Stemmer=lambda _: pytest.fail("Snowball 3 was used"),
    )
    monkeypatch.setitem(sys.modules, "Stemmer", later)
    monkeypatch.setattr(snowballstemmer, "Stemmer", later, raising=False)
    monkeypatch.setattr(snowballstemmer, "cext_available", True)


@pytest.mark.parametrize(("language", "word", "stem"), STEMS_IN_R)
def test_the_installed_stemmer_gives_the_stems_of_r(language, word, stem):
    assert stemmer(language)([word]) == [stem]


@pytest.mark.parametrize(("language", "word", "stem"), STEMS_IN_R)
def test_pystemmer_3_is_passed_over(pystemmer_3, language, word, stem):
    assert stemmer(language)([word]) == [stem]


def test_snowball_3_alone_is_refused(pystemmer_3, monkeypatch, tmp_path):
    (tmp_path / "dutch_porter_stemmer.py").touch()
    monkeypatch.setattr(snowballstemmer, "__path__", [str(tmp_path)])
    with pytest.raises(lp.LsaError, match='pip install "snowballstemmer<3"'):
        stemmer("dutch")


@pytest.mark.parametrize("language", lp.languages()["stemming"])
def test_the_stems_are_the_same_without_pystemmer(language, monkeypatch):
    words = lp.stopwords(language)
    as_installed = stemmer(language)(words)
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    assert stemmer(language)(words) == as_installed
