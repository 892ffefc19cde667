"""The options that the component, `Restorer` and the command line share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import ConfigError
from ..lang import language_code
from ..text.glossary import Glossary
from ..text.marks import NEAREST

PARTS = ("marks", "case", "boundaries")


@dataclass(frozen=True)
class Options:
    # Names and terms, written as they should appear.
    glossary: Sequence[str] = ()
    # Which of `PARTS` to apply.
    restore: Sequence[str] = PARTS
    # The marks that may be added. None allows all that the model has.
    marks: Sequence[str] | None = None
    # Added to the log-odds of every mark: above 0 gives more marks.
    bias: float = 0.0
    max_sentence_chars: int | None = None
    # Whether to discard the input's own marks and capitals.
    overwrite: bool = False
    # Whether the input's own marks and capitals may be overruled.
    repair: bool = False
    paragraphs: bool = False
    # These two change words: into digits and initialisms, and by dropping fillers and stutters.
    numbers: bool = False
    clean: bool = False
    # The code of the text's language. None takes the model's, if it has only one.
    lang: str | None = None

    def __post_init__(self) -> None:
        if self.lang is not None:
            object.__setattr__(self, "lang", language_code(self.lang))
        if isinstance(self.glossary, str):
            raise ConfigError("glossary must be a list of terms, not one string")
        parts = [self.restore] if isinstance(self.restore, str) else list(self.restore)
        if not parts or set(parts) - set(PARTS):
            raise ConfigError(f"restore must list some of {', '.join(PARTS)}; got {parts}")
        object.__setattr__(self, "restore", tuple(parts))
        object.__setattr__(self, "glossary", tuple(self.glossary))
        if self.marks is not None:
            object.__setattr__(self, "marks", tuple(self.marks))
            if unknown := [mark for mark in self.marks if mark not in NEAREST]:
                raise ConfigError(f"marks holds {unknown[0]!r}, which is not a punctuation mark")
        if not math.isfinite(self.bias):
            raise ConfigError("bias must be a finite number, such as 1 or -0.5")
        if self.max_sentence_chars is not None and self.max_sentence_chars < 1:
            raise ConfigError("max_sentence_chars must be at least 1")
        if self.repair and self.overwrite:
            raise ConfigError("repair weighs the marks that overwrite discards: give one of them")
        if self.repair and not {"marks", "case"} & set(parts):
            raise ConfigError("repair changes marks and case, so restore must list one of them")
        if self.paragraphs and "boundaries" not in parts:
            raise ConfigError("paragraphs end where sentences do, so restore must list boundaries")
        _ = self.terms  # Raises now for a bad entry.

    @cached_property
    def terms(self) -> Glossary:
        return Glossary(self.glossary)

    @property
    def changes_words(self) -> bool:
        return self.numbers or self.clean

    def allows(self, mark: str) -> bool:
        return "marks" in self.restore and (self.marks is None or mark in self.marks)
