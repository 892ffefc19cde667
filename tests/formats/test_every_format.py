"""What holds for every format and dialect."""

import json
import random
import re

import pytest

from spacy_punct import InputError, restore_string
from spacy_punct.formats.detect import detect_format, parse
from spacy_punct.formats.registry import formats

from ..helpers import lookup_restorer
from .samples import DONE, RAW, SAMPLES

RESTORER = lookup_restorer()
each_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def restore(content, **options):
    return restore_string(RESTORER, content, **options)


def sentences(content):
    return json.loads(restore(content, to="json"))["sentences"]


def spoken(content, vocabulary):
    """The restored words, without the sounds that some samples have between them."""
    words = [word for sentence in sentences(content) for word in sentence["words"]]
    return [word for word in words if word["text"].rstrip(".,?").lower() in vocabulary]


def test_every_format_has_a_sample():
    assert {sample.format for sample in SAMPLES.values()} == set(formats())


@each_sample
def test_only_the_words_change(sample):
    raw, done = sample.make(RAW), sample.make(DONE)
    assert restore(raw) == restore(raw, format=sample.format) == done


@each_sample
def test_windows_line_ends_stay(sample):
    raw, done = (re.sub(r"\r?\n", "\r\n", sample.make(words)) for words in (RAW, DONE))
    assert restore(raw) == done


@each_sample
def test_times_and_speakers(sample):
    go, _, to, _ = spoken(sample.make(RAW), RAW)
    assert (go["speaker"], to["speaker"]) == sample.speakers
    assert (go["start_time"], to["start_time"]) == ((1, 3) if sample.is_timed else (None, None))


@each_sample
def test_discarded_marks_leave_every_copy(sample):
    given = sample.make(["Go,", "HOME?", "to.", "paris"])
    assert restore_string(lookup_restorer(overwrite=True), given) == sample.make(DONE)


@each_sample
def test_any_words_change_only_in_marks_and_case_and_a_second_run_keeps_the_structure(sample):
    vocabulary = "we well you home paris nasa i'm follow-up café 1984 mcgregor iphone no".split()
    rng = random.Random(0)
    for _ in range(4):
        given = words = rng.choices(vocabulary, k=4)
        for _ in range(2):
            raw = sample.make(words)
            words = [word["cased"] + word["punct"] for word in spoken(raw, vocabulary)]
            assert [word.rstrip(".,?").lower() for word in words] == given
            assert restore(raw) == sample.make(words)


def damage(text, rng):
    start = rng.randrange(len(text))
    end = start + rng.choice([0, 1, 1, 5, 30])
    if values := list(re.finditer(r'(?<=[:\[,] )(?:"[^"]*"(?!:)|[\d.]+|\[[^\[\]]*\])', text)):
        start, end = rng.choice(values).span() if rng.random() < 0.8 else (start, end)
    junk = ["", "null", "[]", "{}", "[1]", "[{}]", "true", "1e999", "-1", '""', '"x"', '"\\ud800"']
    junk += ["\n", "<", "&", ":", "9" * 30, text[start // 2 : start]]
    return text[:start] if rng.random() < 0.1 else text[:start] + rng.choice(junk) + text[end:]


@each_sample
def test_a_damaged_file_is_read_or_refused_by_line(sample, n_rounds=15):
    rng, raw = random.Random(0), sample.make(RAW)
    for _ in range(n_rounds):
        text = damage(raw, rng)
        try:
            transcript = parse(text, rng.choice([sample.format, detect_format(text)]))
        except InputError as error:
            assert re.match(r"line \d+: |no tier", str(error)), text
            continue
        results = RESTORER.pipe(track.masked_text() for track in transcript.tracks)
        done = transcript.rewrite([t.unmask(next(results)) for t in transcript.tracks])
        if sample.format not in ("aws", "revai", "speechmatics", "deepgram"):
            assert re.sub(r'[.,?"]', "", done).lower() == re.sub(r'[.,?"]', "", text).lower()
