"""Folders of punctuated text: a paragraph a line, a blank line between documents."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from ..errors import InputError

SUFFIXES = (".txt", ".gz", ".xz")
# A file without blank lines is cut into documents of about this size.
MAX_DOCUMENT_CHARS = 60_000
# Documents fall into this many folds, so that none is trained on counts that include it.
N_FOLDS = 8

Document = list[str]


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


def source_name(file: Path, root: Path) -> str:
    """The name that weights refer to: the path below the corpus folder, without suffixes."""
    name = Path(file.name) if file == root else file.relative_to(root)
    while name.suffix.lower() in SUFFIXES:
        name = name.with_suffix("")
    return "-".join(name.parts)


def read_documents(file: Path) -> Iterator[Document]:
    document: Document = []
    size = 0
    try:
        with _open(file) as lines:
            for line in lines:
                if "\0" in line:
                    raise InputError(f"{file}: not UTF-8 text (it holds NUL bytes)")
                if paragraph := " ".join(line.split()):
                    document.append(paragraph)
                    size += len(paragraph)
                if document and (not paragraph or size > MAX_DOCUMENT_CHARS):
                    yield document
                    document, size = [], 0
    except UnicodeError as error:
        raise InputError(f"{file}: not UTF-8 text; save it as UTF-8") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{file}: cannot be read ({error})") from error
    if document:
        yield document


def fold_of(document: Document) -> int:
    return zlib.crc32(document[0].encode()) % N_FOLDS


def _open(file: Path) -> TextIO:
    if file.suffix.lower() == ".gz":
        return gzip.open(file, "rt", encoding="utf-8-sig")
    if file.suffix.lower() == ".xz":
        return lzma.open(file, "rt", encoding="utf-8-sig")
    with file.open("rb") as start:
        is_utf16 = start.read(2) in (b"\xff\xfe", b"\xfe\xff")
    return file.open(encoding="utf-16" if is_utf16 else "utf-8-sig")
