import random
from dataclasses import replace

import numpy as np
import pytest

from spacy_punct import InputError
from spacy_punct.model.pauses import measure_pauses
from spacy_punct.text.timing import Span, Timing
from spacy_punct.text.words import Words
from spacy_punct.training.pauses import fit_pause_weights, observe
from spacy_punct.training.timed import read_recordings

from ..helpers import lookup_restorer

HEADER = "recording\tspeaker\tstart\tend\tword\n"


def timed(gaps, is_exact=True):
    """The word "la" before each gap, and its times."""
    starts = np.cumsum([0, *(0.2 + gap for gap in gaps)])
    timings = [Timing(Span(3 * n, 3 * n + 2), t, t + 0.2, is_exact) for n, t in enumerate(starts)]
    return " ".join(["la"] * len(timings)), timings


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    """A model that knows nothing of its words, fitted to speech in which a stop takes a second."""
    rng, now, rows = random.Random(0), 0.0, [HEADER]
    for number in range(6000):
        mark, gap = rng.choices([("", 0), (",", 0.1), (".", 1.0)], [8, 1, 1])[0]
        rows.append(f"r{number // 3000}\ts{number // 500}\t{now}\t{now + 0.2}\tLa{mark}\n")
        now += 0.2 + gap
    file = tmp_path_factory.mktemp("timed") / "words.tsv"
    file.write_text("".join(rows))
    engine = lookup_restorer().engine
    predictor = engine.predictor
    weights = fit_pause_weights([observe(predictor, read_recordings(file))], predictor.marks)
    calibration = replace(predictor.settings.calibration, pause_weights=weights)
    predictor.settings = replace(predictor.settings, calibration=calibration)
    return engine


def restore(engine, *texts):
    return [result.text for result in engine.restore_texts(*zip(*texts, strict=True))]


def test_learned_pauses_give_their_marks(engine):
    gaps = [0, 0, 1.0, 0, 0, 0.1, 0, 0, 0, 0]
    assert restore(engine, timed(gaps)) == ["La la la. La la la, la la la la la."]


def test_times_without_gaps_change_nothing(engine):
    text, timings = timed([0] * 50)
    assert not measure_pauses(timings).features[:, :5].any()
    assert restore(engine, (text, timings)) == restore(engine, (text, None))


def test_a_texts_pauses_do_not_depend_on_its_batch(engine):
    texts = [timed([0, 1.0, 0, 0]), ("la la", None), timed([0.1, 0, 0, 2, 0, 0])]
    assert restore(engine, *texts) == [restore(engine, text)[0] for text in texts]


def test_a_gap_between_cues_counts_if_it_is_long(engine):
    assert restore(engine, timed([0.1, 2.0, 0.1], is_exact=False)) == ["La la. La la."]


def test_a_long_silence_ends_a_sentence_for_any_model():
    engine, (text, timings) = lookup_restorer().engine, timed([0, 120, 0], is_exact=False)
    assert restore(engine, (text, timings)) == ["La la. La la."]
    assert restore(engine, ("La la la la.", timings)) == ["La la la la."]


def test_speakers_and_shares(tmp_path):
    rows = ["a\tx\t0\t1\tHi,", "a\tx\t1\t2\tU.S.", "a\ty\t2\t3\tYes?", "b\tx\t0\t1\tNo."]
    (tmp_path / "a.tsv").write_text(HEADER + "\r\n".join(rows))
    first, second = read_recordings(tmp_path / "a.tsv")
    assert (first.reference, first.bare, second.bare) == ("Hi, U.S.\n\nYes?", "hi us\n\nyes", "no")
    assert [timing.span.end for timing in first.timings] == Words(first.bare).end.tolist()
    assert read_recordings(tmp_path / "a.tsv", 4)[0].bare == "hi us"


@pytest.mark.parametrize(
    ("content", "message"),
    [("a,b\n", "no column"), (HEADER + "a\tx\tsoon\t1\tHi\n", "line 2"), (HEADER, "no words")],
)
def test_a_bad_table_is_named(tmp_path, content, message):
    (tmp_path / "a.tsv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_recordings(tmp_path / "a.tsv")
