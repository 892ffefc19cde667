import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_punct import ConfigError, InputError, Sentence
from spacy_punct.inference.engine import BLOCK_CHARS, Engine

from ..helpers import TEXTS, assert_only_marks_and_case, lookup_restorer

WORDS = st.sampled_from("well mr mcgregor went home did you us to depot 🙂 it".split())
EDITED = [
    "at four oh five p m",
    "two to three point five million dollars",
    "half a million dollars",
    "um uh we we we went home",
    "we went to the we went to the f b i",
]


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


def test_a_huge_chunk_without_white_space_is_read_in_slices(monkeypatch):
    restorer, sizes = lookup_restorer(), []
    draft = Engine.draft
    monkeypatch.setattr(Engine, "draft", lambda *args: sizes.append(len(args[1])) or draft(*args))
    word = "x" * (4 * BLOCK_CHARS + 9)
    assert run(restorer.stream(), ["go " + word + " home"]) == f"Go {word} home."
    assert max(sizes) <= 2 * BLOCK_CHARS


def test_a_partial_result_is_shown_and_not_committed():
    stream = lookup_restorer().stream(1)
    shown = stream.feed("well i")
    assert shown + stream.preview("want home did") == "Well, I want home. Did"
    assert shown + stream.preview("went", speaker="B") == "Well, I.\n\nWent"
    assert (stream.provisional, stream.sentences) == (" I", [])
    assert shown + run(stream, ["went home"]) == "Well, I went home."


def test_sentences_come_with_times_and_speakers():
    stream = lookup_restorer(clean=True, numbers=True).stream()
    words = "um go home it was twenty four".split()
    text = stream.feed(" ".join(words), times=[(n, n + 0.9) for n in range(7)], speaker="A")
    assert stream.sentences == []
    text += stream.feed(" go home we left", times=[(10, 25)], speaker="B")
    assert stream.sentences == [("Go home.", 1, 2.9, "A"), ("It was 24.", 3, 6.9, "A")]
    assert text + stream.flush() == "Go home. It was 24.\n\nGo home. We left."
    assert stream.sentences == [("Go home.", 10, 18, "B"), ("We left.", 18, 25, "B")]


@settings(max_examples=20)
@given(st.lists(WORDS, max_size=80), st.integers(0, 8))
def test_sentences_hold_all_the_text(words, lookahead):
    stream, text, sentences = lookup_restorer().stream(lookahead), "", []
    for n, word in enumerate(words):
        text += stream.feed(word, times=[(n, n + 1)])
        sentences += stream.sentences
    text += stream.flush()
    sentences += stream.sentences
    assert " ".join(sentence.text for sentence in sentences) == text
    assert all(s.end - s.start == len(s.text.split()) for s in sentences)


def test_a_long_silence_ends_a_sentence():
    stream = lookup_restorer().stream()
    stream.feed("we moved", times=[(0, 1), (1, 2)])
    stream.feed("to be honest", times=[(60, 62)])
    assert stream.flush() == "We moved. To be honest."


@settings(max_examples=10)
@given(st.lists(st.sampled_from(EDITED), min_size=8, max_size=10), st.integers(0, 8))
@pytest.mark.slow
def test_numbers_and_stutters_span_chunks(phrases, lookahead):
    restorer, text = lookup_restorer(numbers=True, clean=True), " and so ".join(phrases)
    assert run(restorer.stream(lookahead), text.split()) == restorer(text).text


def test_reset():
    stream = lookup_restorer().stream()
    stream.feed("SO THAT WAS IT", times=[(0, 1)], speaker="A")
    stream.reset()
    assert stream.provisional == ""
    assert stream.feed("go home", speaker="B") + stream.flush() == "Go home."
    assert stream.sentences == [Sentence("Go home.", speaker="B")]


@pytest.mark.parametrize("times", [[], [(0, 1), (1, 2)], (0, 1), [(2, 1)], [(0, None)], [1, 2, 3]])
def test_bad_times_lose_nothing(times):
    stream = lookup_restorer().stream()
    stream.feed("go")
    with pytest.raises(InputError, match="times"):
        stream.feed("to the shop", times=times)
    assert stream.flush() == "Go."


def test_paragraphs_are_refused():
    with pytest.raises(ConfigError, match="a stream makes none"):
        lookup_restorer(paragraphs=True).stream()
