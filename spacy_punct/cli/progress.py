"""A progress bar on standard error, which appears only once the work has proved long."""

import sys
import time
from typing import Any

_DELAY_SECONDS = 2.0
# In a log, each update is one more line.
_LOG_SECONDS = 10.0


class ProgressBar:
    """Counts files if there are several, and words otherwise."""

    def __init__(self, *, n_files: int = 1, hidden: bool = False) -> None:
        self._total = n_files if n_files > 1 else None
        self._hidden = hidden
        self._started = time.monotonic()
        self._n_files = self._n_words = 0
        self._bar: Any = None

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def add_words(self, n_words: int) -> None:
        self._n_words += n_words
        self._show()

    def add_file(self) -> None:
        self._n_files += 1
        self._show()

    def report(self, message: str) -> None:
        (print if self._bar is None else self._bar.write)(
            f"spacy-punct: {message}", file=sys.stderr
        )

    def _show(self) -> None:
        delay = _DELAY_SECONDS if sys.stderr.isatty() else _LOG_SECONDS
        if self._hidden or time.monotonic() - self._started < delay:
            return
        done = self._n_files if self._total else self._n_words
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                total=self._total,
                initial=done,
                unit=" files" if self._total else " words",
                unit_scale=not self._total,
                mininterval=0.2 if sys.stderr.isatty() else _LOG_SECONDS,
                miniters=0,
            )
        if self._total:
            self._bar.set_postfix_str(f"{self._n_words:,} words", refresh=False)
        self._bar.update(done - self._bar.n)
