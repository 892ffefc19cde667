"""What the rest of the package asks of a language."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..text.typography import PLAIN, Typography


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


class Phrases(NamedTuple):
    """Words in lower case that show where a subtitle may break."""

    # These stand before a noun, and hardly ever alone.
    articles: frozenset[str] = frozenset()
    # These lean on the word that follows them. Only modifiers go on with an article's phrase.
    conjunctions: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    modifiers: frozenset[str] = frozenset()
    others: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    units: frozenset[str] = frozenset()
    # The period of one of these is followed by a name.
    titles: frozenset[str] = frozenset()
    # These join the parts of a name, as in Bank of America.
    name_particles: frozenset[str] = frozenset()
    # These have a capital without being names.
    capitalised: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Language:
    """A language's rules. Those down to `titles` serve to read a corpus or a reference."""

    code: str
    name: str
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
    # Whether a period makes a number an ordinal, as in "3. Oktober".
    dotted_ordinals: bool = False
    # Whether an article joins the word after it, as in "l'Europe".
    elides: bool = False
    # Pairs of letters that take a capital together, as in "IJssel".
    digraphs: tuple[str, ...] = ()
    # Letters that after an apostrophe leave a sentence's capital to the next word: "'s Avonds".
    clitics: str = ""
    typography: Typography = PLAIN
    # What its files are saved in, beside Unicode, with the commonest first. Empty allows any.
    code_pages: tuple[str, ...] = ()
    # From a question's clauses, each a list of cased words, to the one that "¿" opens.
    find_question: Callable[[Sequence[Sequence[str]]], int] | None = None
    phrases: Phrases = Phrases()
    # What the options `numbers` and `clean` need. Without it, each is refused.
    written_forms: WrittenForms | None = None
    disfluencies: Disfluencies | None = None
    # What `paragraphs` knows of the words that open one.
    paragraph_weights: Path | None = None
