import pytest

from spacy_punct import InputError, restore_string

from ..helpers import lookup_restorer
from .samples import RAW, SAMPLES, textgrid


def restore(content, **options):
    return restore_string(lookup_restorer(), content, **options)


@pytest.mark.parametrize(
    "raw",
    [
        "utt-0001 {}\nutt-0002 {}\n",
        "utt1 {}\nutt2 {}\n",
        "A01 {}\nB02 {}\n",
        "ann_a {}\nbo_b {}\n",
        "1 {}\n2 {}\n3\n",
        "84-121123-0000 {}\n84-121123-0001 {}",
    ],
)
def test_ids_stay_and_each_line_is_a_text(raw):
    assert restore(raw.format("we go", "on")) == raw.format("We go.", "On.")


def test_librispeech_is_recased():
    assert restore("84-121123-0000 GO TO PARIS\n") == "84-121123-0000 Go to Paris.\n"


def test_a_ctm_keeps_one_word_a_line_when_words_change():
    words = "um it cost three million dollars at four oh five p m".split()
    raw = "".join(f"r A {n}.0 1.0 {word} 0.9\n" for n, word in enumerate(words))
    restorer = lookup_restorer(clean=True, numbers=True)
    rows = [line.split() for line in restore_string(restorer, raw).splitlines()]
    assert [row[4] for row in rows] == "It cost $3 million at 4:05 p.m.".split()
    assert {(len(row), row[5]) for row in rows} == {(6, "0.9")}


def test_a_tier_can_be_named():
    make = textgrid({"notes": [(0, 1, 'say ""@0""')], "words": [(0, 1, "go")]}, True)
    assert restore(make(["x"]), field="notes") == make(["x"]).replace('say ""x""', 'Say ""x"".')
    with pytest.raises(InputError, match="name one of notes, words"):
        restore(make(["x"]), field="said")


def test_a_textgrid_that_breaks_off_is_refused():
    raw = SAMPLES["textgrid"].make(RAW)
    with pytest.raises(InputError, match="line 18: the TextGrid ends too early"):
        restore(raw[: raw.index('"go"') + 4])
