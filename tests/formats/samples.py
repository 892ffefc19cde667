"""A small file of each format and dialect, made from four words.

The words start at 1, 2, 3 and 4 seconds and last a second. The first two are one cue, segment or
speaker's, and the last two another's.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

from . import layouts

RAW, DONE = ["go", "home", "to", "paris"], ["Go", "home.", "To", "Paris."]


class Sample(NamedTuple):
    format: str
    make: Callable[[list[str]], str]
    speakers: tuple[str | None, str | None] = (None, None)
    is_timed: bool = True


def template(text):
    """`@a` and `@b` stand for the two halves, and `@0` to `@3` for the words."""

    def make(words):
        filled = text.replace("@a", "@0 @1").replace("@b", "@2 @3")
        for number, word in enumerate(words):
            filled = filled.replace(f"@{number}", word)
        return filled

    return make


def as_json(make, **layout):
    return lambda words: json.dumps(make(words), **layout)


def textgrid(tiers, is_long):
    def line(key, value):
        return f"    {key} = {value} \n" if is_long else f"{value}\n"

    text = (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
        + line("xmin", 0)
        + line("xmax", 5)
    )
    text += "tiers? " * is_long + "<exists>\n" + line("size", len(tiers)) + "item []:\n" * is_long
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        text += f"item [{number}]:\n" * is_long + line("class", '"IntervalTier"')
        text += line("name", f'"{name}"') + line("xmin", 0) + line("xmax", 5)
        text += line("intervals: size", len(intervals))
        for n, (start, end, value) in enumerate(intervals, 1):
            text += f"intervals [{n}]:\n" * is_long + line("xmin", start) + line("xmax", end)
            text += line("text", f'"{value}"')
    return template(text)


def ttml(body, attributes="", head=""):
    return template(
        '<?xml version="1.0"?>\r\n<!-- é 🙂 -->\r\n'
        f'<tt xmlns="http://www.w3.org/ns/ttml"{attributes}>'
        f"<head><metadata><ttm:title>go home</ttm:title>{head}</metadata></head>"
        f"<body>{body}</body></tt>"
    )


def dialogue(text, speakers=(None, None), is_timed=True):
    return Sample("dialogue", template(text), speakers, is_timed)


ANN_BO = ("Ann Lee", "Bo")
_WORDS = [(0, 1, ""), *((n + 1, n + 2, f"@{n}") for n in range(4))]
_AGENT = '<ttm:agent xml:id="a"><ttm:name>Ann Lee</ttm:name></ttm:agent>'

SAMPLES = {
    "text": Sample("text", template("[music] @a\n@b [door slams]\n"), is_timed=False),
    "srt": Sample(
        "srt",
        template(
            "1\n00:00:01,000 --> 00:00:03,000\n<i>@a</i>\n\n2\n00:00:03,000 --> 00:00:05,000\n@b\n"
        ),
    ),
    "vtt": Sample(
        "vtt",
        template(
            "WEBVTT\n\nid\n00:01.000 --> 00:03.000\n<v Ann Lee>@a\n\n00:03.000 -->"
            " 00:05.000\n<v Bo>@b\n"
        ),
        ANN_BO,
    ),
    "sbv": Sample(
        "sbv", template("0:00:01.000,0:00:04.000\n@0\n@1\n\n0:00:03.000,0:00:05.000\n@b\n")
    ),
    "ass": Sample(
        "ass",
        template(
            "[Script Info]\nTitle: go home\n\n[Events]\n"
            "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
            "Dialogue: 0,0:00:03.00,0:00:05.00,Default,Bo,0,0,0,,{a note}@2\\h@3\n"
            "Comment: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,go home\n"
            "Dialogue: 0,0:00:00.00,0:00:01.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}\n"
            "Dialogue: 0,0:00:01.00,0:00:03.00,Default,Ann Lee,0,0,0,,{\\i1}@0\\N@1{\\i0}\n"
        ),
        ANN_BO,
    ),
    "ssa": Sample(
        "ass",
        template(
            "[Script Info]\n[Events]\nFormat: Marked, Start, End, Style, Text\n"
            "Dialogue: Marked=0,0:00:01.00,0:00:03.00,*Default,@a\n"
            "Dialogue: Marked=0,0:00:03.00,0:00:05.00,*Default,@b\n"
        ),
    ),
    "lrc": Sample(
        "lrc",
        template(
            "[ti:go home]\n[offset:+500]\n[00:01.50]@0 <00:02.50>@1\n[00:03.500] @b\n[00:05.50]\n"
        ),
    ),
    "ttml": Sample(
        "ttml",
        ttml(
            '<div><p begin="00:00:01.000" dur="2s" ttm:agent="a">\r\n @0<br/>'
            "<span>@1</span>\r\n</p>"
            '<p begin="3000ms" end="5s" ttm:agent="Bo">@2&nbsp;<![CDATA[@3]]></p></div>',
            head=_AGENT,
        ),
        ANN_BO,
    ),
    "ttml-ticks": Sample(
        "ttml",
        ttml(
            '<div begin="100t"><tt:p begin="0t" end="200t">@a</tt:p>'
            '<p begin="00:00:02:00" end="100f"><span begin="0s">@2 </span>'
            '<span begin="1s">@3</span></p></div>',
            ' ttp:tickRate="100" ttp:frameRate="25"',
        ),
    ),
    "srv1": Sample(
        "srv",
        template(
            '<?xml version="1.0" encoding="utf-8" ?><transcript><text start="1" dur="2">'
            "&lt;font color=&quot;#fff&quot;&gt;@a&lt;/font&gt;</text>"
            '<text start="3" dur="2">@2&amp;#160;@3</text></transcript>'
        ),
    ),
    "srv2": Sample(
        "srv",
        template(
            '<timedtext><text t="1000" d="2000">@a</text><text t="3000" d="2000">'
            "@b</text></timedtext>"
        ),
    ),
    "srv3": Sample(
        "srv",
        template(
            '<timedtext format="3"><body><p t="1000" d="4000"><s>@0</s><s t="1000"> @1</s></p>'
            '<p t="2900" a="1">\n</p><p t="3000" d="2000">@2\n@3</p></body></timedtext>'
        ),
    ),
    "json3": Sample(
        "json3",
        template(
            '{"events": [{"tStartMs": 0, "id": 1}, {"tStartMs": 1000, "dDurationMs": 4000, "segs": '
            '[{"utf8": "@0"}, {"utf8": " @1", "tOffsetMs": 1000}]}, {"tStartMs": 2900, "segs": '
            '[{"utf8": "\\n"}]}, '
            '{"tStartMs": 3000, "dDurationMs": 2000, "segs": [{"utf8": "@2\\u000a@3"}]}]}'
        ),
    ),
    "youtube-transcript": Sample(
        "youtube-transcript",
        as_json(
            lambda words: [
                {"text": x, "start": t, "duration": 2.0} for _, x, t, _ in layouts.halves(words)
            ]
        ),
    ),
    "deepgram": Sample("deepgram", as_json(layouts.deepgram, indent=1), ("0", "1")),
    "deepgram-channels": Sample("deepgram", as_json(layouts.deepgram_channels), ("0", "1")),
    "deepgram-live": Sample("deepgram", layouts.deepgram_live),
    "assemblyai": Sample("assemblyai", as_json(layouts.assemblyai), ("A", "B")),
    "assemblyai-channels": Sample(
        "assemblyai", as_json(lambda words: layouts.assemblyai(words, "channel")), ("A", "B")
    ),
    "google": Sample("google", as_json(layouts.google)),
    "google-speakers": Sample(
        "google",
        as_json(lambda words: {"response": layouts.google(words, has_speakers=True)}),
        ("1", "2"),
    ),
    "google-v2": Sample(
        "google",
        as_json(
            lambda words: {
                "results": {
                    "gs://a": {"transcript": layouts.google(words, ("start_offset", "end_offset"))}
                }
            }
        ),
    ),
    "google-node": Sample(
        "google",
        as_json(lambda words: [layouts.google(words, time=lambda t: {"seconds": str(t)}), None]),
    ),
    "azure": Sample("azure", as_json(layouts.azure_batch), ("1", "2")),
    "azure-lexical-words": Sample(
        "azure", as_json(lambda words: layouts.azure_batch(words, "words")), ("1", "2")
    ),
    "azure-fast": Sample("azure", as_json(layouts.azure_fast), ("0", "1")),
    "azure-sdk": Sample("azure", as_json(layouts.azure_sdk)),
    "azure-v2": Sample(
        "azure",
        as_json(lambda words: {"AudioFileResults": [{"SegmentResults": layouts.azure_sdk(words)}]}),
    ),
    "revai": Sample("revai", as_json(layouts.revai, indent=2), ("0", "1")),
    "speechmatics": Sample(
        "speechmatics", as_json(layouts.speechmatics, indent="\t"), ("S1", "S2")
    ),
    "speechmatics-1": Sample("speechmatics", as_json(layouts.speechmatics_1), ("F1", "M1")),
    "aws": Sample("aws", as_json(layouts.aws, separators=(",", ":")), ("sp_0", "sp_1")),
    "aws-channels": Sample(
        "aws",
        as_json(lambda words: layouts.aws(words, "channel_label"), indent=2),
        ("ch_0", "ch_1"),
    ),
    "aws-old": Sample(
        "aws", as_json(lambda words: layouts.aws(words, has_ids=False)), ("sp_0", "sp_1")
    ),
    "whisper": Sample("whisper", as_json(layouts.whisper), ("SPEAKER_00", "SPEAKER_01")),
    "verbose-json": Sample("whisper", as_json(layouts.verbose_json)),
    "whisper-cpp": Sample("whisper-cpp", as_json(layouts.whisper_cpp)),
    "whisper-cpp-full": Sample(
        "whisper-cpp", as_json(lambda words: layouts.whisper_cpp(words, True))
    ),
    "huggingface": Sample("huggingface", as_json(layouts.huggingface)),
    "huggingface-speakers": Sample(
        "huggingface", as_json(lambda words: layouts.huggingface(words, True)), ("A", "B")
    ),
    "vosk": Sample(
        "vosk",
        as_json(
            lambda words: {"text": " ".join(words), "result": layouts.verbose_json(words)["words"]}
        ),
    ),
    "jsonl": Sample(
        "jsonl", template('{"id": 1, "text": "@a"}\n{"text": "@b", "words": 2}\n'), is_timed=False
    ),
    "csv": Sample("csv", template('id,text\n1,"@a"\n2,"@b"\n'), is_timed=False),
    "whisper-tsv": Sample("tsv", template("start\tend\ttext\n1000\t3000\t@a\n3000\t5000\t@b\n")),
    "whisper-csv": Sample(
        "csv",
        template('start,end,speaker,text\n1000,3000,0," @a"\n3000,5000,1," @b"\n'),
        ("0", "1"),
    ),
    "whisper-csv-old": Sample("csv", template('1000, 3000, " @a"\n3000, 5000, " @b"\n')),
    "timed-csv": Sample("csv", template("Start time;End time;Text\n1,0;3,0;@a\n00:03;00:05;@b\n")),
    "ctm": Sample(
        "ctm", template(";; go\n" + "".join(f"r A {n + 1}.0 1.0 @{n} 0.9\n" for n in range(4)))
    ),
    "stm": Sample(
        "stm",
        template(
            ';; LABEL "O"\nr 1 ann 1.0 3.0 <o,f0,female> @0 { um / uh } @1\nr 1 ann 3.0 3.0\n'
            "r 1 inter_segment_gap 3.0 3.0 <o> ignore_time_segment_in_scoring\nr 1 bo 3.0 5.0 @b\n"
        ),
        ("ann", "bo"),
    ),
    "kaldi": Sample(
        "kaldi",
        template("sw02001-a_000098 @a <unk>\nsw02001-a_001156\t@b\nsw02001-b_000001\n"),
        is_timed=False,
    ),
    "textgrid": Sample(
        "textgrid", textgrid({"words": _WORDS, "phones": [(1, 2, "g"), (2, 3, "ow")]}, False)
    ),
    "textgrid-long": Sample(
        "textgrid",
        textgrid(
            {
                "Ann Lee": [(1, 3, "@a")],
                "Ann Lee - words": _WORDS[:3],
                "Bo": [(3, 5, "@b")],
                "notes": [(1, 2, "go home")],
            },
            True,
        ),
        ANN_BO,
    ),
    "labels": dialogue("ann: @0\n@1\nbo: @b\n", ("ann", "bo"), False),
    "long-labels": dialogue(
        "Lee, Ann: @a\n\nBob Ray (he/him):\n@b\n", ("Lee, Ann", "Bob Ray (he/him)"), False
    ),
    "stamps": dialogue("[00:00:01] @a\n[00:00:03] @b\n"),
    "stamps-and-labels": dialogue("00:00:01 Ann Lee: @a\n00:00:03 Bo: @b\n", ANN_BO),
    "labels-and-stamps": dialogue("Ann Lee (00:01):\n@a\n\nBo [00:03]: @b\n", ANN_BO),
    "zoom": dialogue("[Ann Lee] 00:00:01\n@a\n\n[Bo] 00:00:03\n@b\n", ANN_BO),
    "otter": dialogue(
        "Weekly call\nMon, 1/8 10:00AM • 0:05\nSUMMARY KEYWORDS\nhome, paris\n"
        "\nSpeaker 1  0:01  \n@a\n\n"
        "Speaker 2  0:03\n@b\n\nTranscribed by https://otter.ai\n",
        ("Speaker 1", "Speaker 2"),
    ),
    "teams": dialogue(
        "Weekly call\nJanuary 8, 2024, 3:00PM\n5s\n"
        "Ann Lee started transcription\n\nAnn Lee   0:01\n@a\n\n"
        "Bo   0:03\n@b\nAnn Lee stopped transcription\n",
        ANN_BO,
    ),
    "teams-old": Sample(
        "srt", template("0:0:1.0 --> 0:0:3.0\nAnn Lee\n@a\n0:0:3.0 --> 0:0:5.0\nBo\n@b\n"), ANN_BO
    ),
    "name-above": dialogue("Ann Lee\n0:01\n@a\nBo\n0:03\n@b\n", ANN_BO),
    "word": dialogue(
        "Audio file\na.mp3\nTranscript\n00:00:01 Speaker 1\n@a\n00:00:03 Speaker 2\n@b\n",
        ("Speaker 1", "Speaker 2"),
    ),
    "youtube-panel": dialogue("0:01\n1 second\n@a\n0:03\n3 seconds\n@b\n"),
    "whisper-console": dialogue(
        "whisper_init: loading model\n\n[00:01.000 --> 00:03.000]  @a\n"
        "[00:03.000 --> 00:05.000]  @b\n"
        "whisper_print_timings: load time = 9 ms\n"
    ),
    "youtube-panel-joined": dialogue("0:011 second@a\n0:033 seconds@b\n"),
    "teams-copied": dialogue(
        "Ann Lee\n0 minutes 1 second0:01\nAnn Lee 0 minutes 1 second\n@a\n"
        "Bo\n0 minutes 3 seconds0:03\n@b\n",
        ANN_BO,
    ),
    "rev-text": dialogue("Ann Lee    00:00:01    @a\nBo    00:00:03    @b\n", ANN_BO),
    "zoom-chat": dialogue("00:00:01\tAnn Lee:\t@a\n00:00:03\t Bo : @b\n", ANN_BO),
    "faster-whisper": dialogue("[1.00s -> 3.00s]  @a\n[3.00s -> 5.00s]  @b\n"),
}
