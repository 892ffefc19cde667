"""AEDA on a file of texts, which keeps the file's labels and structure."""

import random
from collections.abc import Iterator

from ..errors import InputError
from ..formats.detect import detect_format
from ..text.aeda import Aeda, insert_marks
from .records import Records, read_records


def augment_file(
    raw: str, name: str, columns: list[str] | None, settings: Aeda, seed: int
) -> tuple[Iterator[str], bool]:
    """The new file in pieces, and whether it is a table. Without `columns`, they are found."""
    rng, format = random.Random(seed), detect_format(raw, name)
    if not raw.strip():
        return iter(()), False
    if format not in ("text", "csv", "tsv", "json") and not columns:
        raise InputError(
            f"this is {format}, whose structure inserted marks would break: give a CSV, TSV or "
            "JSON Lines file, or a text a line"
        )
    lines = [line.rpartition("\t") for line in raw.splitlines() if line.strip()]
    has_labels = any(label.strip() for label, _, _ in lines)
    if columns or format != "text" or has_labels:
        try:
            records = read_records(raw, name, columns or ["text"])
            return _augment_records(records, settings, rng), True
        except InputError:
            if columns or format not in ("text", "tsv") or not _ends_in_text(lines):
                raise
    versions = ((head + tab, settings.variants(text, rng)) for head, tab, text in lines)
    return (f"{label}{text}\n" for label, texts in versions for text in texts), False


def _ends_in_text(lines: list[tuple[str, str, str]]) -> bool:
    """Whether these are lines of labels, a tab and a text, with no header above them."""
    n_before, n_after = (sum(len(line[part].split()) for line in lines) for part in (0, 2))
    may_be_header = len(lines) > 1 and len(lines[0][2].split()) == 1
    has_names = "text" in "".join(lines[0]).lower().split("\t")
    return n_after >= n_before and not may_be_header and not has_names


def _augment_records(records: Records, settings: Aeda, rng: random.Random) -> Iterator[str]:
    def versions(texts: list[str]) -> list[list[str]]:
        if not any(map(str.strip, texts)):
            return [texts]
        return [
            [insert_marks(text, settings.draw(text, rng)) if is_new else text for text in texts]
            for is_new in settings.plan(rng)
        ]

    return records.repeated(versions(row.texts) for row in records.rows)
