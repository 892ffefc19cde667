"""Decoding and the control options, with a stand-in model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_punct import ConfigError, Restorer

from ..helpers import TEXTS, assert_only_marks_and_case, lookup_restorer

TEXT = "well mr mcgregor went home did you"


@pytest.mark.parametrize(
    ("text", "options", "sentences"),
    [
        (TEXT, {}, ["Well, Mr. McGregor went home.", "Did you?"]),
        ("iphone and nasa in the us", {}, ["iPhone and NASA in the U.S."]),
        ("the us-led u.s. US army", {"glossary": ["U.S.-led"]}, ["The U.S.-led U.S. US army."]),
        ('he said "go home" 🙂 then', {}, ['He said "go home". 🙂', "Then."]),
        ("https://a.org/paris x", {}, ["https://a.org/paris x."]),
        ("<unk> &nbsp;paris x", {}, ["<unk> &nbsp;paris x."]),
        ("A b c. d e", {"bias": 4}, ["A b c.", "D.", "E."]),
        ("go home, well; pre- you!", {}, ["Go home, well; pre- you!"]),
        (TEXT, {"marks": [".", ","]}, ["Well, Mr. McGregor went home.", "Did you."]),
        (TEXT + " us", {"marks": ","}, ["Well, Mr McGregor went home", "Did you", "US"]),
        (TEXT, {"restore": ["case"]}, ["Well Mr McGregor went home Did you"]),
        (TEXT, {"restore": ["marks", "boundaries"]}, ["well, mr. mcgregor went home.", "did you?"]),
        ("GO HOME NOW", {"restore": ["marks"]}, ["GO HOME. NOW."]),
        ("a b", {"bias": 4}, ["A.", "B."]),
        (TEXT, {"bias": -6}, ["Well Mr McGregor went home did you?"]),
        (
            "Go. Home, TO 2.75 U.S.A. :) Now!",
            {"overwrite": True},
            ["Go home.", "To 2.75 usa :) now."],
        ),
        ("Go. Home, Now", {"overwrite": True, "restore": ["marks"]}, ["Go Home. Now."]),
        (
            "ask al to also load al's quorvex db",
            {"glossary": ["Al", "QuorVex DB"]},
            ["Ask Al to also load Al's QuorVex DB."],
        ),
        (
            "npm at home depot in dc",
            {"glossary": ["npm", "Home Depot", "D.C."]},
            ["npm at Home Depot in D.C."],
        ),
        ("home\n\ndepot now", {"glossary": ["home DEPOT"]}, ["Home.", "Depot now."]),
        ("we ran well we sat", {"max_sentence_chars": 15}, ["We ran well.", "We sat."]),
    ],
)
def test_decisions(text, options, sentences):
    assert lookup_restorer(**options)(text).sentences == sentences


@given(TEXTS, st.integers(5, 60))
def test_no_sentence_of_several_words_passes_the_limit(text, limit):
    result = lookup_restorer(max_sentence_chars=limit)(text)
    assert_only_marks_and_case(text, result.text)
    for sentence in result.sentences:
        spoken = [chunk for chunk in sentence.split() if any(map(str.isalnum, chunk))]
        assert len(sentence) <= limit or len(spoken) <= 1


@given(TEXTS)
def test_overwrite_changes_only_marks_and_case(text):
    def plain(string):
        return "".join(char for char in string.casefold() if char not in ".,?!;:…")

    assert plain(lookup_restorer(overwrite=True)(text).text) == plain(text)


def test_sentence_cap_with_the_shipped_model():
    text = "so we kept walking and talking and looking for the hut "
    text += "and it got darker and colder and nobody had a map"
    result = Restorer("fast", max_sentence_chars=42)(text)
    assert max(map(len, result.sentences)) <= 42
    assert_only_marks_and_case(text, " ".join(result.sentences))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"glossary": "Al"}, "list of terms"),
        ({"glossary": ["!"]}, "no word"),
        ({"restore": ["commas"]}, "restore must"),
        ({"marks": ["x"]}, "'x'"),
        ({"bias": float("nan")}, "finite"),
        ({"max_sentence_chars": 0}, "at least 1"),
        ({"device": "tpu"}, "unknown device"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ConfigError, match=message):
        Restorer(**options)
