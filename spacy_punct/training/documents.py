"""Folders of punctuated text: a paragraph a line, a blank line between documents."""

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.decoding import TextReader
from ..lang import TWO_LETTER_CODES, get_language
from ..lang.language import Language
from ..text.marks import space_dashes

SUFFIXES = (".txt", ".gz", ".xz")
# A file without blank lines is cut into documents of about this size.
MAX_DOCUMENT_CHARS = 60_000
# Documents fall into this many folds, so that none is trained on counts that include it.
N_FOLDS = 8

Document = list[str]


class Corpus(NamedTuple):
    """A folder or a file of text, with how to read it."""

    root: Path
    files: list[Path]
    read: Callable[[Path], Iterator[Document]]
    # The language of the files that are not in a subfolder named for one.
    language: Language

    @classmethod
    def open(cls, path: Path, language: str = "en") -> "Corpus":
        return cls(path, find_files(path), read_documents, get_language(language))

    def name(self, file: Path) -> str:
        """The name that weights refer to: the path below the corpus folder, without suffixes."""
        name = Path(file.name) if file == self.root else file.relative_to(self.root)
        while name.suffix.lower() in SUFFIXES:
            name = name.with_suffix("")
        return "-".join(name.parts)

    def language_folder(self, file: Path) -> str | None:
        """The subfolder that a file is in, if its name is a language's code."""
        folders = file.relative_to(self.root).parts[:-1]
        return folders[0] if folders and folders[0] in TWO_LETTER_CODES else None

    def language_of(self, file: Path) -> Language:
        code = self.language_folder(file)
        return get_language(code) if code else self.language


def sentences_of(document: Document, language: Language) -> list[str]:
    return [s for paragraph in document for s in language.split_sentences(space_dashes(paragraph))]


def group_sentences(sentences: list[str], n_words: int) -> Iterator[list[str]]:
    """Runs of sentences that have just that many words or more, and last the rest."""
    group, size = [], 0
    for sentence in sentences:
        group.append(sentence)
        size += sentence.count(" ") + 1
        if size >= n_words:
            yield group
            group, size = [], 0
    if group:
        yield group


def find_files(path: Path) -> list[Path]:
    """The corpus files in and below a folder, or the one file that `path` names."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such corpus file or folder")
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and file.suffix.lower() in SUFFIXES and not file.name.startswith(".")
    )
    if not files:
        raise InputError(f"{path}: no corpus files ({', '.join(SUFFIXES)}) in this folder")
    return files


def read_documents(file: Path) -> Iterator[Document]:
    document: Document = []
    size = 0
    for line in read_lines(file):
        if paragraph := " ".join(line.split()):
            document.append(paragraph)
            size += len(paragraph)
        if document and (not paragraph or size > MAX_DOCUMENT_CHARS):
            yield document
            document, size = [], 0
    if document:
        yield document


def read_lines(file: Path) -> Iterator[str]:
    """The lines of a text file, which may be compressed."""
    try:
        with _open(file) as stream:
            for line in TextReader(stream).lines(MAX_DOCUMENT_CHARS):
                yield line if isinstance(line, str) else "".join(line)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{file}: cannot be read ({error})") from error


def fold_of(document: Document) -> int:
    return zlib.crc32(document[0].encode()) % N_FOLDS


def _open(file: Path) -> BufferedIOBase:
    if file.suffix.lower() == ".gz":
        return gzip.open(file)
    return lzma.open(file) if file.suffix.lower() == ".xz" else file.open("rb")
