import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_punct import ConfigError

from ..helpers import TEXTS, assert_only_marks_and_case, lookup_restorer

WORDS = st.sampled_from("well mr mcgregor went home did you us to depot 🙂 it".split())


def run(stream, chunks):
    return "".join([*map(stream.feed, chunks), stream.flush()])


def test_a_chunks_end_forces_no_stop(restorer):
    text = run(restorer.stream(), ["can you hear", "me now i moved", "closer to the router"])
    assert text.startswith("Can you hear me now? I moved closer to the router")


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=9).map(" ".join), max_size=20), st.integers(1, 8)
)
def test_equals_the_whole_text_when_context_does_not_matter(chunks, lookahead):
    restorer = lookup_restorer(glossary=["Home Depot"])
    assert run(restorer.stream(lookahead), chunks) == restorer(" ".join(chunks)).text


@given(st.lists(TEXTS, max_size=4))
def test_nothing_is_lost(restorer, chunks):
    chunks = [chunk + " " for chunk in chunks]
    assert_only_marks_and_case("".join(chunks), run(restorer.stream(2), chunks))


def test_lookahead_and_provisional_tail():
    stream = lookup_restorer().stream(2)
    assert stream.feed("well i") == ""
    assert stream.provisional == "Well, I"
    assert stream.feed("went to paris") == "Well, I went"
    assert stream.provisional == " to Paris"
    assert stream.flush() == " to Paris."
    assert stream.provisional == stream.flush() == ""
    assert stream.feed("then\n\n") + stream.flush() == " Then.\n\n"


def test_sentence_limit():
    text = run(lookup_restorer(max_sentence_chars=30).stream(), ["la di da"] * 40)
    assert max(len(sentence.strip()) for sentence in text.split(".")) < 30


@pytest.mark.parametrize("chunk", ["la di da", "🙂" * 50])
def test_memory_stays_flat(chunk):
    stream = lookup_restorer().stream()
    for _ in range(300):
        stream.feed(chunk)
    assert len(stream._text) < 500


def test_bad_lookahead(restorer):
    with pytest.raises(ConfigError, match="lookahead"):
        restorer.stream(-1)
