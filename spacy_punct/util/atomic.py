"""Write a file or a folder so that a reader sees all of it or none of it."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a free path beside `path`. What is written there replaces `path` on success."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        if draft.is_dir() and path.is_dir():
            old = path.rename(draft.with_suffix(".old"))
            draft.rename(path)
            shutil.rmtree(old)
            return
        if draft.is_file():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if path.is_file():
                shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(data)
