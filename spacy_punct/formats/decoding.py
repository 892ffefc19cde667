"""A stream of bytes as text, and errors that name a line of it."""

import codecs
import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase

from ..errors import InputError

MAX_WHOLE_BYTES = 200_000_000
FORCE_TEXT = "To punctuate every word of the file regardless, give --from text"
_READ_BYTES, _SAMPLE_BYTES = 1 << 16, 1 << 17
# What transcripts and subtitles are saved in. Each further candidate is one more wrong guess.
_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
# A few accents in English fit many code pages, so below chardet's own threshold we take the first.
_CODE_PAGES = """cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 iso8859-2 iso8859-5
iso8859-7 koi8-r koi8-u cp866 mac-roman mac-cyrillic cp932 euc-jp gb18030 big5 cp949""".split()
# Text that every encoding above but UTF-16 and UTF-32 reads alike.
_PLAIN = re.compile(rb"[\t-\r\x1a\x1b -~]*")
# Python's codecs drop a byte order mark, and a file is to be written back with the one that it had.
_BOMS = {
    "utf-8": {codecs.BOM_UTF8: "utf-8"},
    "utf-16": {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"},
    "utf-32": {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"},
}
_LINE_END = re.compile(r"\r\n?|\n")
# Some programs write CR CR LF.
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")


def line_number(text: str, offset: int) -> int:
    n_feeds, n_returns, n_both = (text.count(end, 0, offset) for end in ("\n", "\r", "\r\n"))
    return n_feeds + n_returns - n_both + 1


def find_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line's offset, and its text without the line break."""
    return ((match.start(), match[1]) for match in _LINE.finditer(text))


def error_at(text: str, offset: int, problem: str) -> InputError:
    return InputError(f"line {line_number(text, offset)}: {problem}")


def moved_down(error: InputError, n_lines: int) -> InputError:
    """The error of an excerpt, with the line number that it has in the whole input."""
    return InputError(re.sub(r"^line (\d+)", lambda m: f"line {int(m[1]) + n_lines}", str(error)))


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding '{encoding}'") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


class TextReader:
    """Yields a stream's text as it arrives. `encoding` and `bom` say how to write it back.

    `code_pages` are those of the text's language, if that is known.
    """

    def __init__(
        self,
        stream: BufferedIOBase,
        encoding: str | None = None,
        errors: str = "strict",
        code_pages: Sequence[str] = (),
    ) -> None:
        self._stream, self._errors = stream, errors
        self._code_pages = code_pages or _CODE_PAGES
        self._ahead: list[str] = []
        self._chunks = self._decode(encoding and codec_name(encoding))
        self._n_bytes = 0
        self.encoding, self.bom = "utf-8", b""
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while self._ahead:
            yield self._ahead.pop(0)
        yield from self._chunks

    def peek(self, n_chars: int = 4096) -> str:
        """At least this much of the start, if there is as much, without consuming it."""
        length = sum(map(len, self._ahead))
        while length < n_chars and (chunk := next(self._chunks, None)):
            self._ahead.append(chunk)
            length += len(chunk)
        return "".join(self._ahead)

    def read(self) -> str:
        chunks = []
        for chunk in self:
            chunks.append(chunk)
            if self._n_bytes > MAX_WHOLE_BYTES:
                raise InputError(
                    f"over {MAX_WHOLE_BYTES // 10**6} MB, the limit for a file that is read whole: "
                    "split it"
                )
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

    def _decode(self, encoding: str | None) -> Iterator[str]:
        decoder, n_lines = None, 0
        while True:
            data = self._stream.read1(_READ_BYTES)
            is_last = not data
            if decoder is None and (encoding or not _PLAIN.fullmatch(data)):
                data = self._complete(data)
                if encoding := encoding or self._detect(data):
                    data = self._begin(encoding, data)
                    decoder = codecs.getincrementaldecoder(self.encoding)(self._errors)
            self._n_bytes += len(data)
            try:
                text = decoder.decode(data, is_last) if decoder else data.decode("ascii")
            except UnicodeError as error:
                line = n_lines + data.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise InputError(
                    f"line {line}: not valid {self.encoding}. "
                    "Save the file as UTF-8, or give --encoding"
                ) from None
            if "\0" in text:
                raise InputError("this is a binary file, not text. If it is text, give --encoding")
            n_lines += text.count("\n")
            if text:
                yield text
            if is_last:
                return

    def _complete(self, data: bytes) -> bytes:
        """Read on to a full sample, or in a live stream to the end of a character."""
        while len(data) <= _SAMPLE_BYTES and (self._stream.seekable() or not data[-1:].isascii()):
            if not (more := self._stream.read1(_READ_BYTES)):
                break
            data += more
        return data

    def _detect(self, data: bytes) -> str | None:
        """The encoding, or None while the text is ASCII."""
        import chardet

        usual, candidates = self._code_pages[0], [*_UNICODE, *self._code_pages]
        found = chardet.detect(data, max_bytes=_SAMPLE_BYTES, include_encodings=candidates)
        if found["encoding"] is None:
            raise InputError("this is a binary file, not text. If it is text, give --encoding")
        encoding = codec_name(found["encoding"])
        if found["confidence"] < chardet.MINIMUM_THRESHOLD and encoding != usual:
            if not data.decode(errors="ignore").isascii():
                # Partly UTF-8: decoding it as such names the line that is not.
                return "utf-8"
            self.warnings.append(f"read as Windows-{usual[2:]}. If that is wrong, give --encoding")
            return usual
        return None if data.isascii() and encoding == "ascii" else encoding

    def _begin(self, encoding: str, data: bytes) -> bytes:
        """Note the encoding, and take its byte order mark off the data."""
        self.encoding = "utf-8" if encoding == "ascii" else encoding
        for bom, exact in _BOMS.get(encoding[:6], {}).items():
            if data.startswith(bom) and not self._n_bytes:
                self.encoding, self.bom = exact, bom
        return data[len(self.bom) :]
