"""Recognise structure that no format reads, so that it is not punctuated or passed over."""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..text.chars import UNSPACED_RANGES
from .base import Format, first_lines
from .captions.xml_source import root_name
from .decoding import FORCE_TEXT, line_number
from .documents.dialogue import REMARK
from .registry import ANY_JSON

_EXPORT = "Export it as SRT, WebVTT or plain text"
_COLUMNS = "a header row, and name its column of words with `field`"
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
    (
        r"(?:@\w.*\n)*@(?:UTF8|Begin|Languages:|Participants:)|\*[A-Z\d]{1,7}:\t",
        "a CHAT transcript",
        _EXPORT,
    ),
    (
        r"(?://.*\s+)*(?:\$\w+\s*=|\d\d(?::\d\d){3} *, *\d\d(?::\d\d){3} *,)",
        "Spruce STL subtitles",
        _EXPORT,
    ),
    (r"(?:\[[\w .-]+\]\s+)?(?:[A-Za-z_][\w.-]* ?= ?\S.*\s+){2}", "a list of settings", _EXPORT),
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
# An editor's JSON, whose text is markup.
_HTML_IN_JSON = re.compile(
    r'\s*\{(?:\s*"[\w-]+"\s*:\s*(?:"[^"]*"|[\w.]+)\s*,)*\s*"text"\s*:\s*"<(?:p|div|span)\b'
)
# Where JSON, XML and other files would have their words.
_JSON_WORDS = re.compile(
    r'(?i)"(?:\w*(?:text|transcript)|word|content|utf8|display|lexical|partial)"\s*:\s*" ?[^\W\d_]'
)
_XML_WORDS = re.compile(r">\s*+[^\W\d_]")
_WORDS = re.compile(rf"(?<![^\W\d_])(?:[^\W\d_]++ ){{2}}[^\W\d_]|[{UNSPACED_RANGES}]{{6}}")
# Comments, headings, a table's header, and what subtitles say of themselves.
_ASIDE = re.compile(
    r"^(?:WEBVTT|NOTE|STYLE|REGION)\b(?:.*\S.*\n?)*|^(?:[#;]|\[\w+:|(?:Title|Comment|Style):).*"
    r"|\A.*\w[,;\t][\w\"].*",
    re.MULTILINE,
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


def refuse_structure(start: str, format: str, field: str | None) -> None:
    """Text, with labels or without, is a claim that needs evidence: raise if a file that starts so
    was taken for such only because no other format fits."""
    found = _find_signature(start.lstrip()) if format in ("text", "dialogue") else None
    if format == ANY_JSON and not field and _HTML_IN_JSON.match(start):
        found = "oTranscribe's file, or other HTML in JSON", "Export it as plain text or Markdown"
    if found := found or (_find_columns(start) if format == "text" else None):
        raise InputError(
            f"this seems to be {found[0]}, which is not read. {found[1]}. {FORCE_TEXT}",
            line=1,
            option="format",
        )


def find_unread_words(raw: str, format: Format | None) -> InputError | None:
    """The error for a file in which no speech was found, unless it is a transcript of silence."""
    if re.match(r'\s*+(?:\[\s*+)?\{\s*+"', raw):
        found = _JSON_WORDS.search(raw)
    elif root_name(raw):
        found = _XML_WORDS.search(raw, max(raw.rfind("</head>"), 0))
    elif REMARK.search(raw[-1000:]):
        found = None
    else:
        found = _WORDS.search(_ASIDE.sub(lambda aside: " " * len(aside[0]), raw))
    if not found:
        return None
    problem = "the file holds words, but none where its format has speech"
    if format and format.is_binary:
        return InputError(f"{problem}: give them the style of normal text")
    return InputError(
        f"{problem}. {FORCE_TEXT}", line=line_number(raw, found.start()), option="format"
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
    if any(_has_columns(lines, delimiter) for delimiter in "\t,;|"):
        return "columns of ids or times", f"Give it {_COLUMNS}"
    if _most(lines, [_starts_with_data(line.split(), len(lines)) for line in lines]):
        return "columns of ids or times", f"Save it as CSV with {_COLUMNS}"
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
    columns = [
        [row[column] for row in rows if len(row) > max(column, 1)]
        for column in (0, 1, 2, -1)
        if _most(lines, [len(row) > max(column, 1) and _is_datum(row[column]) for row in rows])
    ]
    if delimiter in ",;" and not re.search(rf"{edge}\S", "\n".join(lines)):
        # Years and amounts stand beside commas in prose too, but do not count the lines.
        numbers = [cells for cells in columns if all(cell.isdecimal() for cell in cells)]
        if len(set(map(tuple, numbers))) == 1:
            return len(columns) > len(numbers) or numbers[0][:2] in (["0", "1"], ["1", "2"])
    return bool(columns)


def _is_datum(cell: str) -> bool:
    is_file = re.fullmatch(
        r"\S+\.(?:wav|mp3|flac|ogg|opus|m4a|sph)|[A-Za-z]+[-_]?\d+(?:-\d+)*", cell
    )
    return bool(is_file or _NUMBER.fullmatch(cell) or _DATA_FIELD.fullmatch(cell))
