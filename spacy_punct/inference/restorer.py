"""`Restorer`: restoring without a spaCy pipeline."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..model.folder import sha256
from ..model.store import StoredModel, open_model
from ..text.result import Result
from ..util.devices import check_device
from .defaults import AUTO, choose_model
from .engine import Engine
from .loading import load_predictor
from .options import PARTS, Options
from .stream import DEFAULT_LOOKAHEAD, Stream


class Restorer:
    """Adds marks, case and sentence boundaries to text, and changes nothing else unless asked.

    model: a shipped model ("fast", "balanced", "accurate" or "multilingual"), a punctuators model,
        or the path of a model or a saved pipeline. "auto" is the default model of the language.
    lang: the text's language, such as "de". Without it, English or the named model's own.
    device: "auto", "cpu", "cuda" or "mps".
    glossary: names and terms, written as they should appear.
    restore: which of "marks", "case" and "boundaries" to apply.
    marks: the marks that may be added. A suppressed "?" becomes ".".
    bias: above 0 for more marks, below for fewer. 1 is a clear change.
    max_sentence_chars: cut longer sentences at their likeliest places.
    overwrite: discard the input's own marks and capitals.
    repair: weigh the input's own periods, commas and capitals, and overrule the wrong ones.
    paragraphs: put a blank line at shifts of topic and long pauses.
    numbers: write numbers, times, money and spelled letters as an editor would.
    clean: drop fillers, stutters and "<unk>".
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = AUTO,
        *,
        lang: str | None = None,
        device: str = "auto",
        glossary: Sequence[str] = (),
        restore: Sequence[str] = PARTS,
        marks: Sequence[str] | None = None,
        bias: float = 0.0,
        max_sentence_chars: int | None = None,
        overwrite: bool = False,
        repair: bool = False,
        paragraphs: bool = False,
        numbers: bool = False,
        clean: bool = False,
    ) -> None:
        options = Options(
            glossary,
            restore,
            marks,
            bias,
            max_sentence_chars,
            overwrite,
            repair=repair,
            paragraphs=paragraphs,
            numbers=numbers,
            clean=clean,
            lang=lang,
        )
        self._start(check_device(device), options, open_model(choose_model(model, options.lang)))

    def __call__(self, text: str) -> Result:
        """The `Result` for one text."""
        return next(self.engine.restore_texts([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[Result]:
        """A result for each text, in order. Many short texts go much faster this way."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts: call the Restorer itself for one")
        return self.engine.restore_texts(texts)

    def parts(self, chunks: Iterable[str]) -> Iterator[Result]:
        """Restore one text of any length, read in chunks, as consecutive runs of sentences."""
        return self.engine.restore_parts(chunks)

    def stream(self, lookahead: int = DEFAULT_LOOKAHEAD) -> Stream:
        """Restore live speech, committing each word once `lookahead` more have arrived."""
        return Stream(self.engine, lookahead)

    def fingerprint(self) -> str:
        """A string that differs between two restorers whose results could differ."""
        from importlib.metadata import version

        checksums = sorted(map(sha256, self._folder.to_files().values()))
        return sha256(repr((version("spacy-punct"), checksums, self.engine.options)).encode())

    def __getstate__(self) -> tuple[Any, ...]:
        return self._device, self.engine.options, self._folder

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._start(*state)

    def _start(self, device: str, options: Options, folder: StoredModel) -> None:
        self._device, self._folder = device, folder
        self.engine = Engine(load_predictor(folder, device), options)
