"""Write new cues as SRT or WebVTT."""

import html
import re
from collections.abc import Iterator
from functools import partial

from ...errors import InputError
from .cue_layout import Cue, CueLimits, make_cues
from .document import Document
from .timeline import make_sentences

__all__ = ["CueLimits", "write_srt", "write_vtt"]


def write_srt(document: Document) -> Iterator[str]:
    for number, cue in enumerate(_cues(document, labels=True), 1):
        timing = f"{_clock(cue.start, ',')} --> {_clock(cue.end, ',')}"
        yield "\n" * (number > 1) + f"{number}\n{timing}\n{_escape(cue.text, is_vtt=False)}\n"


def write_vtt(document: Document) -> Iterator[str]:
    cues = _cues(document, labels=False)
    yield "WEBVTT\n"
    for cue in cues:
        timing = f"{_clock(cue.start, '.')} --> {_clock(cue.end, '.')}"
        name = html.escape(" ".join((cue.speaker or "").split()), quote=False)
        voice = f"<v {name}>" if name else ""
        yield f"\n{timing}\n{voice}{_escape(cue.text, is_vtt=True)}\n"


def _cues(document: Document, *, labels: bool) -> list[Cue]:
    if len({track.name for track in document.tracks if track.timings}) > 1:
        raise InputError("this file holds several recordings, and subtitles can follow only one")
    sentences = partial(make_sentences, document.tracks, document.results)
    if next(sentences(), None) is None:
        return []
    first_time = next((s.start for s in sentences() if s.start is not None), None)
    if first_time is None:
        raise InputError("subtitles need times, and this input has none")
    return make_cues(sentences(), first_time, document.limits, document.language, labels=labels)


def _escape(text: str, *, is_vtt: bool) -> str:
    if is_vtt:
        text = html.escape(text, quote=False)
    else:
        # SRT has no escapes of its own, so use them only where a player would see markup.
        text = re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("-->", "--&gt;")
        text = re.sub(r"<(?=[A-Za-z/!\d])", "&lt;", text)
    return re.sub(r"\{(?=\\|\w:)|\\(?=[Nnh])", lambda match: f"&#{ord(match[0])};", text)


def _clock(time: float, separator: str) -> str:
    seconds, millis = divmod(max(round(time * 1000), 0), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{millis:03}"
