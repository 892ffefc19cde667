"""Recognise structure that no format reads, so that it is refused and not punctuated."""

import re
from collections.abc import Sequence

from ..errors import InputError
from .base import first_lines
from .captions.xml_source import root_name
from .decoding import FORCE_TEXT

_EXPORT = "Export it as SRT, WebVTT or plain text"
_COLUMNS = "Give it a header row and name its column of words with --field"
# What a file may start with, what it then seems to be, and what to do about it.
_SIGNATURES = (
    (
        r"(?:SPEAKER|SPKR-INFO|LEXEME) +\S+ +\S+ +\S+ +\S+ .*<NA>",
        "RTTM",
        "Give the recording's CTM or STM, which has its words",
    ),
    (r"\{\\rtf", "a Rich Text document", _EXPORT),
    (r"\{\d+\}\{\d*\}|\[\d+\]\[\d*\]", "MicroDVD or MPL2 subtitles", _EXPORT),
    (r"Scenarist_SCC|File Format=MacCaption", "broadcast captions", _EXPORT),
    (r"@(?:UTF8|Begin)\b", "a CHAT transcript", _EXPORT),
    (r"```", "a block of code", "Remove the lines of backticks"),
    (r"#!MLF!#", "an HTK label file", _EXPORT),
    (r'File type = "oo', "a Praat file that is no TextGrid", _EXPORT),
    (r"# (?:sent_id|newdoc|global\.columns)\b", "CoNLL-U", _EXPORT),
    (
        r"""[\[(]*\s*\{\s*'[^'\n]*'\s*:|\[\s*[\[(]*\s*'.*',|\[?\w+\(\w+=""",
        "a printed Python value",
        "Save it as JSON",
    ),
    (
        r'\[\s*(?:\[|"[^"\n]*"\s*[,\]]|-?[\d.]+\s*,)',
        "a JSON list that holds no records",
        "Save it as JSON Lines",
    ),
    (r"\w+ \{\s*\n\s+\w+(?::| \{)", "a printed protocol buffer", "Save it as JSON"),
    (
        r"(?:---\s*\n)?(?:- )?\w+:\s*\n(?: +|- )[- ]*\w+: |- \w+: .*\n +\w+: ",
        "YAML",
        "Save it as JSON",
    ),
)
# A time, a number with decimals, or an id.
_DATA_FIELD = re.compile(
    r"[\[(<]?(?:\d+[.:]\d[\d.:;,]*s?|\S*(?:\d_|_\d|(?<![\d.,])0\d\d)\S*)[\])>,]?"
)
_SETTING = re.compile(r"(?:- )?\w+ ?[:=] ?-?\d+\.\d+")
# Plain text may start with one of these.
_INLINE_TAGS = ("s", "unk", "b", "i", "u", "em", "font")
_NUMBER = re.compile(r'"?-?\d[\d.,:]*"?')
_TRAILING_ID = re.compile(r"\([\w.-]*\d[\w.-]*[-_][\w.-]+\)$|\([\w.]*[-_][\w.-]*\d[\w.-]*\)$")


def refuse_structure(start: str, format: str) -> None:
    """Text, with labels or without, is a claim that needs evidence: raise if a file that starts so
    was taken for such only because no other format fits."""
    found = _find_signature(start.lstrip()) if format in ("text", "dialogue") else None
    if found := found or (_find_columns(start) if format == "text" else None):
        raise InputError(
            f"line 1: this seems to be {found[0]}, which is not read. {found[1]}. {FORCE_TEXT}"
        )


def _find_signature(start: str) -> tuple[str, str] | None:
    for pattern, what, advice in _SIGNATURES:
        if re.match(pattern, start[:1000]):
            return what, advice
    root = root_name(start)
    is_closed = root not in (None, *_INLINE_TAGS) and re.search(r'</\w|/>|\w="', start)
    if is_closed or start.startswith(("<?xml", "<!DOCTYPE", "<!doctype")):
        return f"XML or HTML ({root or 'no root'})", _EXPORT
    lines = first_lines(start, 50)
    if 4 * sum(bool(_SETTING.fullmatch(line)) for line in lines) >= max(len(lines), 8):
        return "YAML or a list of settings", "Save it as JSON"
    return None


def _find_columns(start: str) -> tuple[str, str] | None:
    lines = [line for line in first_lines(start, 50) if not line.startswith(("#", ";;"))]
    if _most(lines, [bool(_TRAILING_ID.search(line)) for line in lines]):
        return "sclite's trn", "Move each id to the front of its line, as in Kaldi's text"
    if _most(lines, [_starts_with_data(line.split(), len(lines)) for line in lines]) or any(
        _has_columns(lines, delimiter) for delimiter in "\t,;|"
    ):
        return "columns of ids or times", _COLUMNS
    return None


def _most(lines: Sequence[str], flags: Sequence[bool]) -> bool:
    """The first line may be a header."""
    return any(flags) and sum(flags) >= min(0.8 * len(lines), max(len(lines) - 1, 2))


def _starts_with_data(fields: list[str], n_lines: int) -> bool:
    n_data = sum(bool(_DATA_FIELD.fullmatch(field)) for field in fields[:5])
    if n_lines == 1:
        return n_data > 1 and all(map(_DATA_FIELD.fullmatch, fields[:2]))
    n_numbers = sum(bool(_NUMBER.fullmatch(field)) for field in fields[:2])
    is_table = n_data > 1 and len(fields) < 8
    return is_table or n_numbers == 2 or bool(_DATA_FIELD.fullmatch(fields[0]))


def _has_columns(lines: Sequence[str], delimiter: str) -> bool:
    """Whether one column has a number, an id or a file's name in nearly every line."""
    # In prose, a space follows a comma, unless it stands inside a number.
    edge = "\t" if delimiter == "\t" else rf"{re.escape(delimiter)}(?!(?<=\d,)\d{{3}}[ .])"
    rows = [[cell.strip() for cell in re.split(edge, line)] for line in lines]
    if len(rows) < 2:
        return False
    return any(
        _most(lines, [len(row) > max(column, 1) and _is_datum(row[column]) for row in rows])
        for column in (0, 1, 2, -1)
    )


def _is_datum(cell: str) -> bool:
    is_file = re.fullmatch(
        r"\S+\.(?:wav|mp3|flac|ogg|opus|m4a|sph)|[A-Za-z]+[-_]?\d+(?:-\d+)*", cell
    )
    return bool(is_file or _NUMBER.fullmatch(cell) or _DATA_FIELD.fullmatch(cell))
