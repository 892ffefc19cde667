"""Write a file or a folder so that a reader sees all of it or none of it."""

import os
import re
import shutil
import signal
import socket
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

# A draft's name says which machine and process it belongs to.
_DRAFT_NAME = re.compile(r"\.punct-([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{32}\.part")
# Where we cannot ask whether its process is alive, a draft is stale after this many seconds.
_STALE_SECONDS = 24 * 3600
_drafts: set[Path] = set()


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a free path beside `path`. What is written there replaces `path` on success."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_stale_drafts(path.parent)
    draft = path.with_name(f".punct-{_machine()}-{os.getpid()}-{uuid.uuid4().hex}.part")
    _drafts.add(draft)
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
        _remove(draft)
        _drafts.discard(draft)


def write_bytes(path: Path, data: bytes) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(data)


def discard_drafts() -> None:
    """Remove this process's unfinished drafts, as it is about to end without unwinding."""
    for draft in list(_drafts):
        if f"-{os.getpid()}-" in draft.name:
            _remove(draft)


@contextmanager
def no_drafts_after_termination() -> Iterator[None]:
    """Inside it, SIGTERM and SIGHUP still end the process at once, but leave no draft behind."""

    def terminate(number: int, frame: object) -> None:
        discard_drafts()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, terminate)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


@cache
def _remove_stale_drafts(folder: Path) -> None:
    """Remove what a killed process left here. Once for each folder is enough."""
    for draft in folder.glob(".punct-*.part"):
        with suppress(OSError):
            if (owner := _DRAFT_NAME.fullmatch(draft.name)) and _is_stale(draft, *owner.groups()):
                _remove(draft)


def _is_stale(draft: Path, machine: str, process: str) -> bool:
    if machine != _machine() or os.name != "posix":
        return time.time() - draft.stat().st_mtime > _STALE_SECONDS
    try:
        os.kill(int(process), 0)
    except ProcessLookupError:
        return True
    return False


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(socket.gethostname())):08x}"


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    draft.unlink(missing_ok=True)
