"""AEDA (Karimi, Rossi and Prati 2021): insert random punctuation into a text."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import ConfigError

AEDA_MARKS = (".", ",", "!", "?", ";", ":")
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Aeda:
    ratio: float = 0.3
    marks: Sequence[str] = AEDA_MARKS
    # The share of texts that are augmented. The others pass through once, as they are.
    level: float = 1.0
    copies: int = 1
    keep_original: bool = True

    def __post_init__(self) -> None:
        if not (0 <= self.ratio <= 1 and 0 <= self.level <= 1) or self.copies < 1:
            raise ConfigError("ratio and level must be from 0 to 1, and copies at least 1")
        if not self.marks or any(mark.split() != [mark] for mark in self.marks):
            raise ConfigError("marks must list at least one mark, and hold no white space")

    def draw(self, text: str, rng: random.Random, free: set[int] | None = None) -> dict[int, str]:
        """The marks to insert, by the offset of the word that each goes before.

        For n words, their number is uniform from 1 to int(ratio * n + 1). If `free` is given, they
        go only at its offsets.
        """
        starts = [word.start() for word in _WORD.finditer(text)]
        n_marks = rng.randint(1, int(self.ratio * len(starts) + 1))
        places = starts if free is None else [start for start in starts if start in free]
        chosen = sorted(rng.sample(places, min(n_marks, len(places))))
        return {start: rng.choice(self.marks) for start in chosen}

    def plan(self, rng: random.Random) -> list[bool]:
        """For each version of a text to put out, whether it is augmented."""
        if rng.random() >= self.level:
            return [False]
        return [False] * self.keep_original + [True] * self.copies

    def variants(self, text: str, rng: random.Random) -> Iterator[str]:
        for is_augmented in self.plan(rng):
            yield insert_marks(text, self.draw(text, rng)) if is_augmented else text


def insert_marks(text: str, marks: dict[int, str]) -> str:
    return _WORD.sub(lambda w: f"{marks[w.start()]} {w[0]}" if w.start() in marks else w[0], text)


def aeda(
    text: str,
    *,
    ratio: float = 0.3,
    marks: Sequence[str] = AEDA_MARKS,
    seed: int | random.Random | None = None,
) -> str:
    """One augmented copy. Pass a `random.Random` to draw several from one seed."""
    rng = seed if isinstance(seed, random.Random) else random.Random(seed)
    return insert_marks(text, Aeda(ratio, marks).draw(text, rng))
