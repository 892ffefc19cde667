"""Plain text with speaker labels and time stamps."""

import json

import pytest

from spacy_punct import restore_string

from ..helpers import lookup_restorer


def restore(content, **options):
    return restore_string(lookup_restorer(), content, **options)


def test_turns_get_capitals_and_stops(restorer):
    raw = "john: so what do you think\nmary: i think we should wait\njohn: okay\n"
    john, mary, again = restore_string(restorer, raw).replace(",", "").splitlines()
    assert john == "john: So what do you think?"
    assert (mary, again) == ("mary: I think we should wait.", "john: Okay.")


@pytest.mark.parametrize(
    ("raw", "done"),
    [
        ("john: how are you", "john: How are you?"),
        (
            "[Host] 19:00:25\nwe go\n\n[Host] 19:00:29\nhome\n",
            "[Host] 19:00:25\nWe go\n\n[Host] 19:00:29\nhome.\n",
        ),
        ("Ann: we go\n\non (laughs) foot [music]", "Ann: We go.\n\nOn (laughs) foot. [music]"),
        ("ann lee: go\nbo ray: no", "ann lee: Go.\nbo ray: No."),
        ("[SPEAKER_00]: go\n[SPEAKER_01]: no", "[SPEAKER_00]: Go.\n[SPEAKER_01]: No."),
        ("[Speaker 1] go\n[Speaker 2] no", "[Speaker 1] Go.\n[Speaker 2] No."),
        ("[ann] go\n[bo] no\n[ann] so", "[ann] Go.\n[bo] No.\n[ann] So."),
        ("**Ann:** go\n**Bo:** no", "**Ann:** Go.\n**Bo:** No."),
        (">> go\n>> no", ">> Go.\n>> No."),
        ("10:01:05 From Ann Lee to Everyone: go\n", "10:01:05 From Ann Lee to Everyone: Go.\n"),
        ("Ann 3:05 PM\ngo\nBo 3:06 PM\nno", "Ann 3:05 PM\nGo.\nBo 3:06 PM\nNo."),
        ("0:01\t0:02\twe\n0:02\t0:03\tgo", "0:01\t0:02\tWe\n0:02\t0:03\tgo."),
        ("0:00 we\n0:02 go\n0:04 on", "0:00 We\n0:02 go\n0:04 on."),
        # These have no label or stamp.
        ("10:30 suits you", "10:30 suits you?"),
        ("At 10:30 we go", "At 10:30 we go."),
        ("we meet at 10:30", "We meet at 10:30."),
        ("he said one thing: go", "He said one thing: go."),
    ],
)
def test_labels_and_stamps_stay(raw, done):
    assert restore(raw) == done


def test_stamps_time_the_cues():
    raw = "[00:01:12] welcome home\n[00:01:15] today we talk about rivers\n"
    assert restore(raw) == "[00:01:12] Welcome home.\n[00:01:15] Today we talk about rivers.\n"
    starts = [line[:12] for line in restore(raw, to="srt").splitlines() if "-->" in line]
    assert starts == ["00:01:12,000", "00:01:15,000"]


def test_headings_give_speakers_and_times():
    raw = "Speaker 1  0:03\nso what do you think\n\nSpeaker 2  0:07\ni think we should wait\n"
    found = json.loads(restore(raw, to="json"))["sentences"]
    assert (found[0]["speaker"], found[0]["start_time"]) == ("Speaker 1", 3)
    assert (found[-1]["speaker"], found[-1]["start_time"]) == ("Speaker 2", 7)


def test_lines_makes_each_a_text():
    assert restore("[0:01] we go\n[0:02] on", lines=True) == "[0:01] We go.\n[0:02] On."


@pytest.mark.parametrize("options", [{}, {"lines": True}, {"to": "text"}])
def test_sounds_stay_in_plain_text(options):
    done = restore("[music] go [door slams]\n", **options)
    assert done == "[music] Go. [door slams]\n"


def test_a_sound_may_lie_across_two_reads():
    raw = "go " * 21_843 + "[paris home] on"
    assert restore(raw).endswith(" [paris home] on.")
