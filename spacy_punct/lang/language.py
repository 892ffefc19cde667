"""What the rest of the package asks of a language."""

import random
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """A language's rules. All but `name_prefixes` serve to read a corpus or a reference."""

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
