"""Turn raw text into training and dev sets: one style, no duplicates, split by document."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..lang.en.style import apply_style
from ..util.atomic import atomic_path
from .documents import Document, find_files, read_documents, source_name

# Shorter paragraphs, such as "Yes.", recur in real speech and are not duplicates.
MIN_DUPLICATE_WORDS = 5


@dataclass
class Tally:
    train_words: int = 0
    dev_words: int = 0
    duplicates: int = 0


def prepare_corpus(source: Path, output: Path, *, dev_every: int = 200) -> dict[str, Tally]:
    """Write `output/train` and `output/dev`, with a text file for each source file.

    The second document of each file and every `dev_every`-th after it go to dev.
    """
    files = find_files(source)
    for split in ("train", "dev"):
        if any(file.resolve().is_relative_to((output / split).resolve()) for file in files):
            raise InputError(f"{output / split} holds source text: choose another output folder")
    tallies: dict[str, Tally] = {}
    seen: set[bytes] = set()
    with atomic_path(output / "train") as train, atomic_path(output / "dev") as dev:
        train.mkdir()
        dev.mkdir()
        for file in files:
            name = source_name(file, source)
            tally = tallies.setdefault(name, Tally())
            for number, document in enumerate(read_documents(file)):
                kept = _clean(document, seen)
                tally.duplicates += len(document) - len(kept)
                n_words = sum(paragraph.count(" ") + 1 for paragraph in kept)
                is_dev = number % dev_every == 1
                tally.dev_words += n_words * is_dev
                tally.train_words += n_words * (not is_dev)
                if kept:
                    target = (dev if is_dev else train) / f"{name}.txt"
                    with target.open("a", encoding="utf-8") as out:
                        out.write("\n".join(kept) + "\n\n")
        if not any(tally.dev_words for tally in tallies.values()):
            raise InputError(
                f"{source}: no document is left for dev. Put a blank line between documents, "
                "with at least two different ones in a file"
            )
    return tallies


def _clean(document: Document, seen: set[bytes]) -> Document:
    kept = []
    for paragraph in filter(None, map(apply_style, document)):
        if paragraph.count(" ") + 1 >= MIN_DUPLICATE_WORDS:
            digest = hashlib.blake2b(paragraph.lower().encode(), digest_size=8).digest()
            if digest in seen:
                continue
            seen.add(digest)
        kept.append(paragraph)
    return kept
