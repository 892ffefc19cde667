"""Put the text, its words' data, the script and the style into one file."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import chain
from pathlib import PurePath
from typing import Any

from ....lang import ANY
from ....text.marks import NEAREST, is_stop
from ....text.word import Word
from ..document import Document
from ..timeline import Paragraph, make_paragraphs
from .corrections import Corrections, is_correctable, offered_marks, spell
from .template import Template, learn_template

# The page of a longer file saves only text, as learning a file's template takes time and memory.
MAX_TEMPLATE_WORDS = 200_000
MAX_TEMPLATE_CHARS = 20_000_000
# What review.js needs to know of a word beside its spelling.
_IS_SPACED, _IS_SPEECH, _IS_CORRECTABLE, _ENDS_SENTENCE, _CASE_IN_DOUBT = 1, 2, 4, 8, 16


def confidence(word: Word) -> float:
    """The chance that both a word's mark and its case are right."""
    both = word.score * word.case_score
    return both if 0 <= both <= 1 else 0.0


def write_page(document: Document) -> Iterator[str]:
    script, style, body = map(_asset, ("review.js", "review.css", "review.html"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'"
    above, below = body.split("<!-- paragraphs -->\n")
    title = escape(document.title)
    yield (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; media-src blob:">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{style}</style></head>\n<body>\n"
        + above.replace("<!-- title -->", title)
    )
    # The browser keeps corrections under this name, so that they never meet another text.
    identity = hashlib.sha256(document.name.encode(errors="replace"))
    for piece in _sections(document):
        identity.update(piece.encode(errors="replace"))
        yield piece
    name = PurePath(document.name if PurePath(document.name).suffix else "transcript.txt")
    settings = {
        "id": identity.hexdigest()[:32],
        "stem": name.stem,
        "suffix": name.suffix,
        "marks": offered_marks(document.results, document.language.typography),
        "stops": "".join(filter(is_stop, NEAREST)),
        "file": _pack_file(document),
    }
    yield f'{below}<script type="application/json" id="settings">{_json(settings)}</script>\n'
    yield f'<script type="module">{script}</script>\n</body></html>\n'


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _sections(document: Document) -> Iterator[str]:
    """Each paragraph can be read as it is, and carries the data that makes it correctable."""
    tracks = document.tracks
    has_names = any(track.name != tracks[0].name for track in tracks)
    code, last = document.language.code, None
    # The page's own words are English, and an empty value says that a language is not known.
    lang = {"en": "", ANY: ' lang=""'}.get(code, f' lang="{code}"')
    for paragraph in make_paragraphs(tracks, document.results, document.has_paragraphs):
        track, start = tracks[paragraph.track], paragraph.sentences[0].start
        is_new_text = last is None or last.name != track.name
        parts = [
            ("span", track.name if has_names and is_new_text else None),
            ("b", paragraph.label),
            ("time", None if start is None else _clock(start)),
        ]
        heading = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in parts if text)
        data = {
            "track": paragraph.track,
            "opensText": is_new_text,
            "opensTurn": paragraph.opens_turn,
            "label": paragraph.label,
            "words": _words(paragraph, document),
        }
        text = escape(" ".join(sentence.text for sentence in paragraph.sentences), quote=False)
        yield (
            f'<section><h2>{heading}</h2><p dir="auto"{lang}>{text}</p>\n'
            f'<script type="application/json">{_json(data)}</script></section>\n'
        )
        last = track


def _words(paragraph: Paragraph, document: Document) -> list[list[Any]]:
    rows, result = [], document.results[paragraph.track]
    typography = document.language.typography
    for sentence in paragraph.sentences:
        for timed, spaced in zip(sentence.words, sentence.spaced_words, strict=True):
            word, is_open = timed.word, is_correctable(timed, result)
            flags = (
                _IS_SPACED * spaced.startswith(" ")
                + _IS_SPEECH * timed.is_speech
                + _IS_CORRECTABLE * is_open
                + _ENDS_SENTENCE * word.ends_sentence
                + _CASE_IN_DOUBT * (word.case_score < word.score)
            )
            forms, mark, closer = (
                spell(word.text, timed.text, typography) if is_open else ([timed.text], "", "")
            )
            rows.append([flags, round(100 * confidence(word)), timed.start, mark, closer, *forms])
    return rows


def _pack_file(document: Document) -> str | None:
    """All that the page needs to write the original file, compressed."""
    transcript, tracks = document.transcript, document.tracks
    if (
        transcript is None
        or list(transcript.tracks) != list(tracks)
        or not 0 < sum(len(result.rows) for result in document.results) <= MAX_TEMPLATE_WORDS
        or len(transcript.raw) > MAX_TEMPLATE_CHARS
    ):
        return None
    corrections = Corrections(tracks, document.results, document.language.typography)
    template = (
        learn_template(transcript.unnumbered or transcript, corrections)
        if len(corrections)
        else None
    )
    if template is None:
        return None
    data = template._asdict() | _encoder(template, transcript.raw, document)
    data["renumbers"] = transcript.unnumbered is not None
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    return base64.b64encode(packed).decode()


def _encoder(template: Template, raw: str, document: Document) -> dict[str, Any]:
    """A browser writes only UTF-8, so it is told the bytes of each character that can occur."""
    texts = chain(*template.tables, *(field.exceptions.values() for field in template.fields))
    used = {*'"0123456789, ', *raw, *chain.from_iterable(texts)}
    # Such a codec as "utf-16" starts whatever it encodes with a byte order mark.
    start = "".encode(document.encoding)
    encoded = {
        char: list(char.encode(document.encoding, "backslashreplace")[len(start) :])
        for char in sorted(used)
    }
    return {"bom": list(document.bom or start), "bytes": encoded}


def _json(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


def _clock(time: float) -> str:
    minutes, seconds = divmod(max(int(time), 0), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removeprefix("0:")
