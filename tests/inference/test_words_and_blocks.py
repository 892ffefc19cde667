"""Inputs that are unusual in their characters or in their length."""

import unicodedata

import numpy as np
import pytest

from spacy_punct import ConfigError, Restorer
from spacy_punct.inference import engine
from spacy_punct.inference.casing import raise_after_prefixes
from spacy_punct.text.words import Words

from ..helpers import lookup_restorer


def test_decomposed_accents_give_the_result_of_composed_ones(restorer):
    text = "we met rené and zoë at the café in são paulo was it a cliché to eat phở with 한글"
    composed, decomposed = (restorer(unicodedata.normalize(f, text)) for f in ("NFC", "NFD"))
    assert decomposed.text == unicodedata.normalize("NFD", composed.text)
    assert [word.score for word in decomposed.words] == [word.score for word in composed.words]


@pytest.mark.parametrize("name", ["example.org", "bbc.co.uk", "notes.txt", "example.org's"])
def test_a_domain_or_a_file_name_keeps_its_case(name):
    assert lookup_restorer()(f"{name} is node.js").text == f"{name} is node.js."
    assert lookup_restorer()("node.js is").text == "Node.js is."


@pytest.mark.parametrize(
    ("decided", "usual", "expected"),
    [
        ("O'steen", "o'steen", "O'Steen"),
        ("D'amato's", "d'amato's", "D'Amato's"),
        ("O'clock", "O'clock", "O'clock"),
        ("D'you", "d'you", "D'you"),
        ("o'steen", "o'steen", "o'steen"),
    ],
)
def test_a_name_with_a_prefix_has_two_capitals(decided, usual, expected):
    words, upper = Words(decided), Words(decided).key_upper
    raise_after_prefixes(words, upper, upper[:1].copy(), Words(usual).key_upper, ("o'", "d'"))
    assert words.keys(upper) == [expected]


def test_the_score_is_that_of_the_mark_that_is_written():
    well, you = lookup_restorer(marks=["."])("well you").words
    logits = np.array([[4.0, 1, 8, -1], [4, 1, 0, 8]])
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    assert (well.punct, you.punct) == ("", ".")
    assert [well.score, you.score] == pytest.approx([chances[0, 0], chances[1, 1]])


def test_a_mark_that_the_model_lacks_is_refused():
    with pytest.raises(ConfigError, match="'!', but this model adds only"):
        Restorer(marks=["!"])


@pytest.mark.parametrize("filler", ["x", " ", "🙂"])
def test_text_without_words_or_spaces_is_streamed(monkeypatch, filler):
    monkeypatch.setattr(engine, "BLOCK_CHARS", 1000)
    text, n_read = "so " + filler * 10_000 + " home", 0

    def chunks():
        nonlocal n_read
        for n_read in range(0, len(text), 100):
            yield text[n_read : n_read + 100]

    parts = [(part.text, n_read) for part in lookup_restorer().parts(chunks())]
    assert max(np.diff([0, *(n for _, n in parts)])) <= 2100
    assert filler * 10_000 in "".join(part for part, _ in parts)
    assert "".join(part for part, _ in parts) == lookup_restorer()(text).text
