"""Bytes as text, in the encodings that editors and Windows save."""

import codecs
import re
from collections.abc import Iterator
from io import BufferedIOBase

from ..errors import InputError

# Files other than plain text are read whole, up to this size.
MAX_WHOLE_BYTES = 200_000_000
_READ_BYTES = 1 << 16
_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_LINE_END = re.compile(r"\r\n?|\n")


def line_number(text: str, offset: int) -> int:
    return len(_LINE_END.findall(text, 0, offset)) + 1


def error_at(text: str, offset: int, problem: str) -> InputError:
    return InputError(f"line {line_number(text, offset)}: {problem}")


def moved_down(error: InputError, n_lines: int) -> InputError:
    """The error of an excerpt, with the line number that it has in the whole input."""
    return InputError(re.sub(r"^line (\d+)", lambda m: f"line {int(m[1]) + n_lines}", str(error)))


class TextReader:
    """Yields a stream's text as it arrives. `encoding` and `bom` say how to write it back."""

    def __init__(self, stream: BufferedIOBase, encoding: str | None = None) -> None:
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise InputError(f"unknown encoding '{encoding}'") from None
        self._stream = stream
        self._ahead: list[str] = []
        self._chunks = self._decode()
        self._n_bytes = self._n_lines = 0
        self._is_guess = encoding is None
        self.encoding, self.bom = encoding or "utf-8", b""

    def __iter__(self) -> Iterator[str]:
        while self._ahead:
            yield self._ahead.pop(0)
        yield from self._chunks

    def peek(self, n_chars: int = 4096) -> str:
        """At least this much of the start, if there is as much, without consuming it."""
        while sum(map(len, self._ahead)) < n_chars and (chunk := next(self._chunks, None)):
            self._ahead.append(chunk)
        return "".join(self._ahead)

    def read(self) -> str:
        chunks = []
        is_file = self._stream.seekable()
        if is_file:
            place = self._stream.tell()
            self._check_size(self._stream.seek(0, 2))
            self._stream.seek(place)
        for chunk in self:
            chunks.append(chunk)
            self._check_size(self._n_bytes)
        return "".join(chunks)

    def lines(self, max_chars: int) -> Iterator[str | Iterator[str]]:
        """The lines with their breaks. A longer one comes in pieces, to be read at once."""
        pieces = self._line_pieces()

        def rest_of_line(start: str) -> Iterator[str]:
            yield start
            for piece, is_last in pieces:
                yield piece
                if is_last:
                    return

        line = ""
        for piece, is_last in pieces:
            line += piece
            if is_last or len(line) > max_chars:
                yield line if is_last else rest_of_line(line)
                line = ""
        if line:
            yield line

    def _line_pieces(self) -> Iterator[tuple[str, bool]]:
        held = ""
        for chunk in self:
            # A final CR may be half of a CRLF.
            text, held = (held + chunk).removesuffix("\r"), "\r" * chunk.endswith("\r")
            start = 0
            for end in _LINE_END.finditer(text):
                yield text[start : end.end()], True
                start = end.end()
            yield text[start:], False
        yield held, False

    @staticmethod
    def _check_size(n_bytes: int) -> None:
        if n_bytes > MAX_WHOLE_BYTES:
            raise InputError(
                f"over {MAX_WHOLE_BYTES // 10**6} MB, the limit for a file that is read whole: "
                "split it"
            )

    def _decode(self) -> Iterator[str]:
        data = self._stream.read1(_READ_BYTES)
        if data and data[0] in (0, 0xEF, 0xFE, 0xFF) and len(data) < 4:
            data += self._stream.read(4 - len(data))
        self._sniff(data)
        data = data[len(self.bom) :] or self._stream.read1(_READ_BYTES)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        while True:
            self._n_bytes += len(data)
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                data = decoder.getstate()[0] + data
                text = self._fall_back(data, getattr(error, "start", 0))
                decoder = codecs.getincrementaldecoder(self.encoding)()
            _refuse_binary(text)
            self._is_guess = self._is_guess and text.isascii()
            self._n_lines += text.count("\n")
            if text:
                yield text
            if not data:
                return
            data = self._stream.read1(_READ_BYTES)

    def _sniff(self, data: bytes) -> None:
        if not self._is_guess:
            if codecs.lookup(self.encoding).name not in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
                return
            self.encoding = self.encoding.lower().removesuffix("-sig").removesuffix("_sig")
        for bom, encoding in _BOMS:
            if data.startswith(bom):
                self.encoding, self.bom, self._is_guess = encoding, bom, False
                return
        # Latin text in UTF-16 has a zero in every other byte.
        even, odd = data[::2].count(0), data[1::2].count(0)
        if max(even, odd) > len(data) / 3 and min(even, odd) <= len(data) / 50:
            self.encoding, self._is_guess = "utf-16-be" if even > odd else "utf-16-le", False

    def _fall_back(self, data: bytes, place: int) -> str:
        """Text that is not UTF-8, and has shown no sign of being so, is Windows-1252."""
        if not self.encoding.startswith(("utf-16", "utf-32")):
            _refuse_binary(data.decode("latin-1"))
        if self._is_guess and not _UTF8_SEQUENCE.search(data):
            try:
                text = data.decode("cp1252")
            except UnicodeError:
                pass
            else:
                self.encoding = "cp1252"
                return text
        line = self._n_lines + data.count(b"\n", 0, place) + 1
        raise InputError(
            f"line {line}: not valid {self.encoding}. Save the file as UTF-8, or give --encoding"
        )


def _refuse_binary(text: str) -> None:
    if "\0" in text or len(_CONTROLS.findall(text)) > 2 + len(text) / 100:
        raise InputError("this is a binary file, not text")
