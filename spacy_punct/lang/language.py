"""What the rest of the package asks of a language."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class WrittenForm(NamedTuple):
    """How the words `first:stop` of a phrase are written."""

    first: int
    stop: int
    text: str


# From a phrase, which is words in lower case with no mark between them, to its forms in order.
WrittenForms = Callable[[Sequence[str]], Iterable[WrittenForm]]


class Disfluencies(NamedTuple):
    """Words are in lower case, and a neighbour is "" where there is none."""

    # From a word and its two neighbours. A word that was broken off ends in "-".
    is_filler: Callable[[str, str, str], bool]
    # For each stutter in a phrase, the last word to keep and the last word to drop.
    find_repeats: Callable[[Sequence[str]], Iterable[tuple[int, int]]]
    # Whether two words want a comma between them, once the filler that had one is gone.
    takes_comma: Callable[[str, str], bool]


@dataclass(frozen=True)
class Language:
    """A language's rules. Those down to `titles` serve to read a corpus or a reference."""

    code: str
    # From a paragraph to its sentences.
    split_sentences: Callable[[str], list[str]]
    # A paragraph in the one style of abbreviations that a model is to learn.
    apply_style: Callable[[str], str]
    # A sentence without asides, and with commas in one style.
    normalize: Callable[[str], str]
    # A sentence's clauses, each made a sentence with the given chance if it could stand alone.
    split_run_ons: Callable[[str, float, random.Random], list[str]]
    # Sentences as a recogniser might give them.
    add_asr_noise: Callable[[list[str], random.Random], list[str]]
    # Words whose period is not scored within a sentence, as house styles differ on it.
    titles: frozenset[str] = frozenset()
    # In a name that starts with one of these, the next letter is a capital too.
    name_prefixes: tuple[str, ...] = ()
    # Words whose period is their own, so that `repair` leaves it.
    abbreviations: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    # What the options `numbers`, `clean` and `paragraphs` need. Without it, each is refused.
    written_forms: WrittenForms | None = None
    disfluencies: Disfluencies | None = None
    paragraph_weights: Path | None = None
