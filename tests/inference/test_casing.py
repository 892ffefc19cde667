import numpy as np
import pytest

from spacy_punct.inference.casing import choose_capitals, starts_small
from spacy_punct.text.words import Words

from ..helpers import lookup_restorer


@pytest.mark.parametrize(
    ("logits", "usual", "expected"),
    [
        ([5, -0.2, 0.6, -0.1], None, "SEAL"),
        ([5, -0.9, 0.2, -0.8], None, "Seal"),
        ([-3, -3, 0.3, -3], None, "seal"),
        ([5, 5, 5, -0.1], None, "SEAL"),
        ([5, -5, 5, -5, -5, -5], None, "McCain"),
        ([-0.5, 5, 5], None, "IOS"),
        ([-0.5, 5, 5], "iOS", "iOS"),
        ([0.1, 5, -5, -5], "eBay", "eBay"),
        ([5, -0.1, -0.1, 0, 0.1, -5, -5], None, "Sea-Air"),
        ([5, 0.5, 0.5, -0.1, 0, -5], None, "NATO's"),
        ([5, -5, 0.1, 0, 5, -0.1, 5], None, "An X-RAY"),
    ],
)
def test_mixed_case_needs_the_corpus_or_a_sure_model(logits, usual, expected):
    words = Words(expected.lower())
    upper = choose_capitals(words, np.array(logits), Words(usual or expected.lower()).key_upper)
    assert " ".join(words.keys(upper)) == expected


def test_only_an_early_inner_capital_spares_a_sentences_first_letter():
    words = Words("iPhone al-Qaeda McCain the l'Europe eBay")
    usual = words.key_upper
    # The model does not take the last word for the name.
    logits = np.where(usual & (words.key_word < 5), 5, -5)
    assert starts_small(words, usual, logits).tolist() == [True, *[False] * 5]


@pytest.mark.parametrize(
    "expected", ["'S a good plan.", "Tell 'em now.", "'S I think so.", "They call it 'NASA' here."]
)
def test_a_clipped_word_is_no_acronym(expected):
    assert lookup_restorer("S A EM I NASA")(expected.lower()).text == expected
