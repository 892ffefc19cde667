"""Write restored tracks in another format than their file's."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ...errors import ConfigError, InputError
from ...text.result import Result
from ...text.view import Section, render_page
from ..track import Track, Transcript
from .subtitles import CueLimits, write_cues
from .timeline import Sentence, make_sentences

TARGETS = {"text": ".txt", "srt": ".srt", "vtt": ".vtt", "json": ".json", "html": ".html"}
JSON_VERSION = 1
# A paragraph ends after a pause once it has the first length, and at any rate after the second.
_PARAGRAPH_CHARS = (250, 800)
_PARAGRAPH_PAUSE = 0.8


def convert(tracks: Sequence[Track], results: Sequence[Result], target: str, **options: Any) -> str:
    """The output of `convert_pieces` as one string."""
    return "".join(convert_pieces(tracks, results, target, **options))


def convert_pieces(
    tracks: Sequence[Track],
    results: Sequence[Result],
    target: str,
    *,
    sentence_lines: bool = False,
    limits: CueLimits | None = None,
    title: str = "Restored text",
    transcript: Transcript | None = None,
    name: str = "",
    encoding: str = "utf-8",
    bom: bytes = b"",
) -> Iterator[str]:
    """The tracks in the format `target`, piece by piece.

    `transcript` is the file that the tracks were read from, and `name`, `encoding` and `bom` are
    that file's. With them, the review page can save the corrected file in its own format.
    """
    yield _convert(tracks, results, target, sentence_lines, limits, title)


def _convert(
    tracks: Sequence[Track],
    results: Sequence[Result],
    target: str,
    sentence_lines: bool,
    limits: CueLimits | None,
    title: str,
) -> str:
    if target not in TARGETS:
        raise ConfigError(f"cannot convert to '{target}': give one of {', '.join(TARGETS)}")
    sentences = make_sentences(tracks, results)
    if target == "json":
        return _to_json(tracks, results, sentences)
    if target == "html":
        return render_page(_sections(tracks, results, sentences), title)
    if target == "text":
        return _to_text(tracks, results, sentences, sentence_lines)
    if len({track.name for track in tracks if track.timings}) > 1:
        raise InputError("this file holds several recordings, and subtitles can follow only one")
    return write_cues(sentences, limits or CueLimits(), is_vtt=target == "vtt")


def _paragraphs(sentences: Sequence[Sentence]) -> Iterator[tuple[str | None, list[Sentence]]]:
    """Runs of one speaker's sentences, with the speaker's name where a turn starts."""
    for _, group in groupby(sentences, lambda sentence: (sentence.track, sentence.turn)):
        turn = iter(list(group))
        paragraph = [next(turn)]
        speaker, length = paragraph[0].speaker, len(paragraph[0].text)
        for sentence in turn:
            pause = (sentence.start or 0) - (paragraph[-1].end or float("inf"))
            if length > _PARAGRAPH_CHARS[pause < _PARAGRAPH_PAUSE]:
                yield speaker, paragraph
                paragraph, speaker, length = [], None, 0
            paragraph.append(sentence)
            length += len(sentence.text)
        yield speaker, paragraph


def _to_text(
    tracks: Sequence[Track],
    results: Sequence[Result],
    sentences: Sequence[Sentence],
    sentence_lines: bool,
) -> str:
    if not sentence_lines and all(track.keeps_layout for track in tracks):
        return "".join(result.text.rstrip("\r\n") + "\n" for result in results)
    within = "\n" if sentence_lines else " "
    texts = []
    for _, group in groupby(sentences, lambda sentence: tracks[sentence.track].name):
        paragraphs = [
            (f"{speaker}: " if speaker else "") + within.join(s.text for s in paragraph)
            for speaker, paragraph in _paragraphs(list(group))
        ]
        texts.append(("\n" if sentence_lines else "\n\n").join(paragraphs) + "\n")
    return "\n".join(texts)


def _sections(
    tracks: Sequence[Track], results: Sequence[Result], sentences: Sequence[Sentence]
) -> Iterator[Section]:
    if all(track.keeps_layout for track in tracks):
        for track, result in zip(tracks, results, strict=True):
            yield track.name if len(tracks) > 1 else None, result.source, result.words
        return
    flowing = [result.source.replace("\n", " ") for result in results]
    for speaker, paragraph in _paragraphs(sentences):
        start = paragraph[0].start
        clock = None if start is None else f"{int(start) // 60}:{int(start) % 60:02}"
        words = [timed.word for sentence in paragraph for timed in sentence.words]
        yield " ".join(filter(None, (clock, speaker))), flowing[paragraph[0].track], words


def _to_json(
    tracks: Sequence[Track], results: Sequence[Result], sentences: Sequence[Sentence]
) -> str:
    document = {
        "version": JSON_VERSION,
        "texts": [
            {"name": track.name, "source": result.source, "text": result.text}
            for track, result in zip(tracks, results, strict=True)
        ],
        "sentences": [_sentence_json(sentence) for sentence in sentences],
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _sentence_json(sentence: Sentence) -> dict[str, Any]:
    words = [
        word._asdict()
        | {"score": round(word.score, 4), "case_score": round(word.case_score, 4)}
        | {"start_time": start, "end_time": end, "speaker": sentence.speaker}
        for word, start, end in sentence.words
    ]
    return {
        "text": sentence.text,
        "text_index": sentence.track,
        "start": words[0]["start"],
        "end": words[-1]["end"],
        "start_time": sentence.start,
        "end_time": sentence.end,
        "speaker": sentence.speaker,
        "words": words,
    }
