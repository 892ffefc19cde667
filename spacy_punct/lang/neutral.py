"""The rules that hold in any language, to which a language's module adds its lists of words."""

import random
import re

from ..text.marks import space_dashes
from .language import Language
from .sentences import SentenceRules

_ASIDE = re.compile(r" [(\[][^()\[\]]*[)\]](?=[\s.,;:?!—]|$)")
_JOINED_ELLIPSIS = re.compile(r"(\.\.\.|…)(?=[^\W\d_])")


def make_language(
    code: str,
    *,
    prefixes: str = "",
    suffixes: str = "",
    plain_words: str = "",
    function_words: str = "",
    dotted_ordinals: bool = False,
    capital_nouns: bool = False,
) -> Language:
    """Each list is words with white space between them. `SentenceRules` says what they mean."""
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
        split_sentences=rules.split,
        apply_style=space_marks,
        normalize=drop_asides,
        split_run_ons=_keep_run_ons,
        add_asr_noise=_add_no_noise,
        abbreviations=rules.prefixes | rules.suffixes,
        function_words=rules.function_words,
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
