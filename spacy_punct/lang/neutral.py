"""The rules that hold in any language, to which a language's module adds its lists of words."""

import random
import re
from typing import Any

from ..text.marks import space_dashes
from .language import Disfluencies, Language, Phrases
from .sentences import SentenceRules

_ASIDE = re.compile(r" [(\[][^()\[\]]*[)\]](?=[\s.,;:?!—]|$)")
_JOINED_ELLIPSIS = re.compile(r"(\.\.\.|…)(?=[^\W\d_])")
_NAME_PARTICLES = frozenset("de del da di van von &".split())
# Code pages.
WESTERN = ("cp1252", "mac-roman")
CENTRAL_EUROPEAN = ("cp1250", "iso8859-2")
CYRILLIC = ("cp1251", "koi8-r", "koi8-u", "cp866", "iso8859-5", "mac-cyrillic")


def make_language(
    code: str,
    name: str,
    *,
    prefixes: str = "",
    suffixes: str = "",
    plain_words: str = "",
    function_words: str = "",
    dotted_ordinals: bool = False,
    capital_nouns: bool = False,
    articles: str = "",
    fillers: str = "",
    **spelling: Any,
) -> Language:
    """Each list is words with white space between them. `SentenceRules` says what most of them
    mean, and `spelling` is further fields of `Language`."""
    hesitations = frozenset(fillers.split())
    # A doubled word is often grammar, as in "nous nous" and "die die", so none is dropped.
    disfluencies = Disfluencies(
        is_filler=lambda before, word, after: word in hesitations,
        find_repeats=lambda words: (),
        takes_comma=lambda before, after: False,
    )
    rules = SentenceRules(
        code,
        prefixes=frozenset(prefixes.split()),
        suffixes=frozenset(suffixes.split()),
        plain_words=frozenset(plain_words.split()),
        function_words=frozenset(function_words.split()),
        dotted_ordinals=dotted_ordinals,
        capital_nouns=capital_nouns,
    )
    return Language(
        code=code,
        name=name,
        split_sentences=rules.split,
        apply_style=space_marks,
        normalize=drop_asides,
        split_run_ons=_keep_run_ons,
        add_asr_noise=_add_no_noise,
        abbreviations=rules.prefixes | rules.suffixes,
        function_words=rules.function_words,
        dotted_ordinals=dotted_ordinals,
        phrases=Phrases(
            articles=frozenset(articles.split()),
            others=rules.function_words,
            titles=rules.prefixes,
            name_particles=_NAME_PARTICLES,
        ),
        disfluencies=disfluencies if fillers else None,
        **spelling,
    )


def space_marks(paragraph: str) -> str:
    """Write dashes and ellipses as marks on the word before them."""
    text = space_dashes(paragraph.replace(". . .", "..."))
    return " ".join(_JOINED_ELLIPSIS.sub(r"\1 ", text).split())


def drop_asides(sentence: str) -> str:
    return _ASIDE.sub("", sentence)


def _keep_run_ons(sentence: str, chance: float, rng: random.Random) -> list[str]:
    return [sentence]


def _add_no_noise(sentences: list[str], rng: random.Random) -> list[str]:
    return sentences
