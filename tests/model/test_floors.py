"""No shipped model falls below a floor on text that was written for these tests."""

import os

import pytest

from spacy_punct import Restorer
from spacy_punct.text.labels import bare_words
from spacy_punct.training.evaluation import evaluate
from spacy_punct.training.references import read_references

from ..helpers import ROOT

NEEDS_HUB = pytest.mark.skipif(not os.environ.get("SPACY_PUNCT_TEST_HUB"), reason="downloads")


@pytest.mark.parametrize(
    ("model", "int8", "floors"),
    [
        ("fast", False, (0.79, 0.88, 0.9)),
        ("fast", True, (0.79, 0.88, 0.9)),
        ("balanced", False, (0.83, 0.92, 0.93)),
        ("balanced", True, (0.83, 0.92, 0.93)),
        pytest.param("accurate", True, (0.82, 0.92, 0.93), marks=[pytest.mark.slow, NEEDS_HUB]),
        pytest.param("multilingual", True, (0.81, 0.9, 0.91), marks=[pytest.mark.slow, NEEDS_HUB]),
    ],
)
def test_f1(monkeypatch, model, int8, floors):
    monkeypatch.setenv("SPACY_PUNCT_INT8", str(int(int8)))
    engine = Restorer(model, device="cpu").engine
    figures = evaluate(engine, read_references(ROOT / "samples/corpus")).predicted
    found = [figures[name].f for name in ("marks", "boundary", "upper")]
    assert all(map(float.__ge__, found, floors)), found


@pytest.mark.slow
@NEEDS_HUB
@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "Ich weiß nicht, ob er morgen nach Berlin kommt. Wann hast du ihn gefragt?"),
        ("zh", "我不知道他明天来不来北京，你问过他了吗？"),
        ("zh", "iPhone很好用。"),
        ("ja", "昨日iPhoneでYouTubeとNHKのニュースを見ました。"),
        ("ja", "明日は東京で会議があります。私も参加する予定です。"),
        ("hi", "मेरी बहन दिल्ली में रहती है। क्या तुम कल आओगे?"),
        ("el", "Η αδελφή μου μένει στην Αθήνα. Πού μένεις εσύ;"),
        ("es", "Mi hermana vive en Madrid. ¿Cómo estás? ¿Quieres venir a Sevilla?"),
        ("fr", "Nous parlons de l'Europe. Est-ce que tu viens demain\u00a0?"),
        ("nl", "Ik woon aan de IJssel. Kom je morgen naar Amsterdam?"),
        ("ru", "Я не знаю, приедет ли он завтра в Москву. Ты его спрашивал?"),
    ],
)
def test_a_language_gets_a_model_that_knows_it(lang, text):
    result = Restorer()((" " if " " in text else "").join(bare_words(text)))
    assert (result.language, result.text) == (lang, text)
