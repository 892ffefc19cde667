"""Remember which files of a folder are finished, so that a rerun skips them."""

import hashlib
from pathlib import Path

from .plan import Task

JOURNAL_NAME = ".spacy-punct-done"
_VERSION = 1


class Journal:
    """A line for each finished file: a hash of the settings and of both files' size and time.

    So a file is done again if it, its output, the model or an option has changed.
    """

    def __init__(self, folder: Path, settings: str) -> None:
        self._path, self._settings = folder / JOURNAL_NAME, settings
        self._done = set(self._path.read_bytes().split()) if self._path.is_file() else set()

    def has(self, task: Task) -> bool:
        try:
            return self._entry(task) in self._done
        except OSError:
            return False

    def add(self, task: Task) -> None:
        with self._path.open("ab") as file:
            # The line break comes first, so that a line cut short by a crash spoils no other.
            file.write(b"\n" + self._entry(task))

    def _entry(self, task: Task) -> bytes:
        files = [(p.resolve(), p.stat().st_size, p.stat().st_mtime_ns) for p in task if p]
        return hashlib.sha256(repr((_VERSION, self._settings, files)).encode()).hexdigest().encode()
