"""What is particular to one recogniser's layout."""

import json

import pytest

from spacy_punct import InputError, restore_string

from ..helpers import lookup_restorer
from . import layouts
from .samples import DONE, RAW


def restore(data, **options):
    return restore_string(lookup_restorer(), json.dumps(data), **options)


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"separators": (",", ":")}])
def test_deepgram_gets_the_punctuated_words_that_it_lacks(layout):
    raw = json.dumps(layouts.deepgram(RAW, is_punctuated=False), **layout)
    assert restore_string(lookup_restorer(), raw) == json.dumps(layouts.deepgram(DONE), **layout)


def test_a_title_is_no_end_of_sentence_for_speechmatics():
    results = json.loads(restore(layouts.speechmatics(["mr", "x", "in", "us"])))["results"]
    found = [(r["alternatives"][0]["content"], r.get("is_eos")) for r in results]
    assert found == [
        ("Mr", None),
        (".", False),
        ("x", None),
        (".", True),
        ("In", None),
        ("U.S.", None),
    ]


def test_an_entitys_forms_follow_it():
    def make(words):
        data = layouts.speechmatics(words)
        first = data["results"][0]
        data["results"][0] = first | {"type": "entity", "written_form": [first]}
        return data

    assert json.loads(restore(make(["well", *RAW[1:]]))) == make(["Well,", *DONE[1:]])


def test_verbose_json_keeps_its_own_marks_and_its_words_times():
    data = {
        "text": "Go home! A follow-up?",
        "segments": [{"start": 0, "end": 9, "text": " Go home! A follow-up?"}],
        "words": [
            {"word": word, "start": n, "end": n + 1}
            for n, word in enumerate(["Go", "home", "A", "follow", "up"])
        ],
    }
    found = json.loads(restore(data, to="json"))["sentences"]
    assert [(s["text"], s["start_time"], s["end_time"]) for s in found] == [
        ("Go home!", 0, 2),
        ("A follow-up?", 2, 5),
    ]
    words = [word["word"] for word in json.loads(restore(data))["words"]]
    assert words == ["Go", "home!", "A", "follow", "up?"]


def test_a_number_takes_the_time_of_the_words_that_spell_it():
    lexical = [
        {"Word": word, "Offset": n * 10**7, "Duration": 10**7}
        for n, word in enumerate("we need twenty five of them".split())
    ]
    data = {"Offset": 0, "NBest": [{"Display": "we need 25 of them", "Words": lexical}]}
    words = json.loads(restore(data, to="json"))["sentences"][0]["words"]
    assert [(w["start_time"], w["end_time"]) for w in words[1:4]] == [(1, 2), (2, 4), (4, 5)]


def test_speech_that_overlaps_on_two_channels_stays_whole():
    spoken = [("we", 1), ("so", 2), ("go", 1), ("no", 2)]
    words = [
        {"text": word, "start": 200 * n, "end": 200 * n + 390, "channel": channel}
        for n, (word, channel) in enumerate(spoken)
    ]
    data = {"audio_duration": 1, "text": "we so go no", "words": words}
    assert json.loads(restore(data))["text"] == "We So go. no."


def test_fragments_are_one_text(restorer):
    fragments = [
        {"text": "so the first thing that we", "start": 0.0, "duration": 2.0},
        {"text": "need to do is open the file", "start": 2.0, "duration": 2.0},
    ]
    first, second = json.loads(restore_string(restorer, json.dumps(fragments)))
    assert first["text"].endswith(" we") and second["text"].startswith("need")


def test_chunks_and_text_agree_and_give_cues():
    texts = [" we bake at home", " how are you"]
    chunks = [{"timestamp": [2.0 * n, 2.0 * n + 2], "text": text} for n, text in enumerate(texts)]
    data = {"text": "".join(texts), "chunks": chunks}
    done = json.loads(restore(data))
    assert (
        done["text"]
        == "".join(c["text"] for c in done["chunks"])
        == " We bake at home. How are you?"
    )
    assert restore(data, to="srt").count("-->") == 2


def test_a_string_keeps_its_escapes():
    raw = '{"text": "\\u00e9t\\u00E8 \\u003e a\\/b \\ud83d\\ude42 \\ud800 home"}'
    assert restore_string(lookup_restorer(), raw) == raw.replace("e9", "c9").replace(
        "home", "home."
    )


@pytest.mark.parametrize(
    "extra",
    [
        {"result": "pass"},
        {"result": {"wer": 0.1}},
        {"result": []},
        {"words": 2},
        {"words": ["we", "go"]},
        {"partial": "no"},
        {"alternatives": ["no"]},
        {"segments": [[0, 1]]},
    ],
)
@pytest.mark.parametrize("n_records", [1, 2])
def test_a_record_may_have_any_other_key(extra, n_records):
    raw, done = (
        f"{json.dumps({'text': text} | extra)}\n" * n_records for text in ("we go", "We go.")
    )
    assert restore_string(lookup_restorer(), raw) == done


@pytest.mark.parametrize(
    ("content", "unit", "end"),
    [
        ('[{"start": 0, "end": 2000, "text": "go home"}]', "ms", 2),
        ('[{"offset": 0, "duration": 2000, "text": "go home"}]', "ms", 2),
        ("start\tend\ttext\n0\t2\tgo home\n", "s", 2),
    ],
)
def test_a_doubtful_unit_of_time_is_not_guessed(content, unit, end):
    with pytest.warns(UserWarning, match="unit of time is in doubt"):
        assert restore_string(lookup_restorer(), content) == content.replace("go home", "Go home.")
    with pytest.raises(InputError, match="--time-unit"):
        restore_string(lookup_restorer(), content, to="srt")
    done = restore_string(lookup_restorer(), content, to="json", time_unit=unit)
    assert json.loads(done)["sentences"][0]["end_time"] == end


@pytest.mark.parametrize("time", [1e308, float("inf"), -1e308])
@pytest.mark.parametrize("target", ["srt", "json", "html"])
def test_an_absurd_time_is_refused(time, target):
    with pytest.raises(InputError, match="no time in a recording"):
        restore({"segments": [{"start": time, "end": 1e308, "text": "go home"}]}, to=target)
