"""Each language's marks and capitals, with a stand-in for the model."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_punct import ConfigError, restore_string
from spacy_punct.formats.writers.cue_breaks import NEVER, break_costs
from spacy_punct.lang import CODES, get_language

from ..formats.samples import SAMPLES
from ..helpers import TEXTS, lookup_restorer

pytestmark = pytest.mark.filterwarnings("ignore::spacy_punct.LanguageWarning")


def restored(lang, forms, text, **options):
    return lookup_restorer(forms, lang=lang, **options)(text).text


@pytest.mark.parametrize(
    "question",
    [
        "¿Vienes mañana?",
        "María, ¿vienes mañana?",
        "Hola, María, ¿vienes mañana?",
        "Buenos días, señora, ¿viene mañana?",
        "Oye, Juan, ¿vienes mañana?",
        "Si llueve esta tarde, ¿vienes mañana?",
        "Hace frío en esta casa, ¿verdad?",
        "¿Vienes mañana, María?",
        "¿Cree usted, señora, que basta?",
        "Con todo lo que ha pasado, ¿por qué vienes?",
    ],
)
def test_a_spanish_question_opens_at_its_own_clause(question):
    forms = question.replace("¿", "")
    forms = forms if forms.startswith("María") else forms[0].lower() + forms[1:]
    assert restored("es", forms, forms.lower().replace(",", "").replace("?", "")) == question


def test_an_opening_mark_is_not_doubled_and_follows_the_options():
    assert restored("es", "vas?", "¿dónde vas sí") == "¿Dónde vas? Sí."
    assert restored("es", "vas?", "dónde vas? sí") == "¿Dónde vas? Sí."
    assert restored("es", "vas?", "dónde vas sí", marks=".,") == "Dónde vas. Sí."
    assert restored("es", "vas.", "¿Dónde vas? Sí.", overwrite=True) == "Dónde vas. Sí."
    assert restored("pt", "vais?", "onde vais") == "Onde vais?"


def test_french_has_a_space_before_a_question_mark():
    assert restored("fr", "viens? oui,", "tu viens oui merci") == "Tu viens\xa0? Oui, merci."
    for space in " \xa0\u202f":
        assert restored("fr", "viens?", f"tu viens{space}? oui") == f"Tu viens{space}? Oui."
        assert restored("fr", "viens,", f"Viens{space}! Oui.", overwrite=True) == "Viens, oui."


@pytest.mark.parametrize(
    ("lang", "forms", "text", "expected"),
    [
        ("fr", "l'Europe", "l'europe aime l'europe", "L'Europe aime l'Europe."),
        ("it", "", "dell'Italia si parla", "Dell'Italia si parla."),
        ("nl", "Ijssel", "ijs op de ijssel", "IJs op de IJssel."),
        ("nl", "", "'s avonds komt hij", "'s Avonds komt hij."),
        ("en", "", "ijs is dutch", "Ijs is dutch."),
        ("de", "STRAßE", "die straße", "Die STRAßE."),
        ("de", "", "ß ist ein buchstabe", "ß ist ein buchstabe."),
        ("de", "", "er sagte „ja“", "Er sagte „ja“."),
        ("tr", "geldi.", "ilk geldi ılık", "İlk geldi. Ilık."),
        ("tr", "", "İYİ BİR IŞIK", "İyi bir ışık."),
        ("ru", "Москве", "мы в москве", "Мы в Москве."),
        ("he", "שלום,", "שלום מה נשמע", "שלום, מה נשמע."),
        ("ka", "", "გამარჯობა მეგობარო", "გამარჯობა მეგობარო."),
    ],
)
def test_capitals(lang, forms, text, expected):
    assert restored(lang, forms, text) == expected


@given(TEXTS, st.sampled_from([*CODES, "tr", "xx"]), st.booleans())
def test_case_never_changes_a_length(text, lang, overwrite):
    restorer = lookup_restorer("ÜNÏ CAFÉ", lang=lang, restore=["case"], overwrite=overwrite)
    assert len(restorer(text).text) == len(text)


def test_a_word_without_case_is_sure_of_it():
    assert lookup_restorer(lang="he")("שלום").words[0].case_score == 1


def test_a_glossary_term_is_found_after_an_elided_article():
    assert restored("fr", "", "vers l'onu", glossary=["ONU"]) == "Vers l'ONU."


def test_options_take_effect_or_are_refused():
    assert restored("de", "", "um äh acht die die", clean=True) == "Um acht die die."
    with pytest.raises(ConfigError, match="numbers has no rules for Polish"):
        lookup_restorer(lang="pl", numbers=True)
    with pytest.raises(ConfigError, match="clean has no rules for 'sw'"):
        lookup_restorer(lang="sw", clean=True)
    text = "wir gehen heute alle zusammen nach hause " * 200
    assert len(lookup_restorer("hause.", lang="de", paragraphs=True)(text).paragraphs) > 1


def test_repair_leaves_the_period_of_an_ordinal():
    text = "Am 3. Oktober kommt er. nach Hause."
    assert restored("de", "Oktober", text, repair=True).startswith("Am 3. Oktober")


@pytest.mark.parametrize("lang", ["es", "fr"])
def test_added_signs_count_toward_a_sentences_length(lang):
    restorer = lookup_restorer("dd?", lang=lang, max_sentence_chars=12)
    assert max(map(len, restorer("aa bb cc dd").sentences)) <= 12


@pytest.mark.parametrize("lang", ["es", "fr"])
@pytest.mark.parametrize("lookahead", [0, 3, 8])
def test_a_stream_writes_what_the_whole_text_gets(lang, lookahead):
    restorer = lookup_restorer("casa. hoy?", lang=lang)
    text = "estoy en casa vienes con tus dos hermanos y con tus tres primos a verme hoy sí"
    stream = restorer.stream(lookahead)
    shown = "".join([*map(stream.feed, text.split()[:-1]), stream.feed("sí casa"), stream.flush()])
    assert shown == restorer(text + " casa").text


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
@pytest.mark.parametrize(("lang", "question"), [("es", "¿Tu viens?"), ("fr", "Tu viens\xa0?")])
def test_every_format_takes_the_marks_and_keeps_its_words(sample, lang, question):
    def sentences(restorer, content):
        found = json.loads(restore_string(restorer, content, to="json"))["sentences"]
        words = (word["cased"] + word["punct"] for sentence in found for word in sentence["words"])
        return " ".join(word for word in words if word not in "{ um / uh }".split())

    restorer, raw = lookup_restorer("viens?", lang=lang), sample.make("tu viens a paris".split())
    assert question in sentences(restorer, raw)
    done = restore_string(restorer, raw)
    assert restore_string(restorer, done) == done
    assert restore_string(lookup_restorer("viens?", lang=lang, overwrite=True), done) == done
    # Where a word or a mark is a field of its own, no space is written.
    reread = sentences(lookup_restorer("", lang=lang, restore=["boundaries"]), done)
    assert "".join(question.split()) in "".join(reread.split())


@pytest.mark.parametrize("to", ["text", "md", "srt", "vtt", "html"])
def test_conversions_keep_the_french_space(to):
    raw = SAMPLES["srt"].make("tu viens a paris".split())
    assert "viens\xa0?" in restore_string(lookup_restorer("viens?", lang="fr"), raw, to=to)


def test_overwriting_a_french_mark_that_is_a_word_of_whisper():
    words = [{"word": w, "start": n, "end": n + 1} for n, w in enumerate([" Viens", " ?", " Oui."])]
    raw = json.dumps({"segments": [{"text": " Viens ? Oui.", "words": words}]})
    done = restore_string(lookup_restorer("viens.", lang="fr", overwrite=True), raw)
    (segment,) = json.loads(done)["segments"]
    assert segment["text"] == "".join(word["word"] for word in segment["words"]) == " Viens. Oui."


def test_cues_break_by_the_languages_own_words():
    german, french = (get_language(code).phrases for code in ("de", "fr"))
    assert break_costs("sie sieht die sonne".split(), german)[2] == NEVER
    assert break_costs("il a vu".split(), french)[1] < NEVER
    assert break_costs("tu viens ? oui".split(), french)[1:3] == [NEVER, 0]
