"""Tell from its commonest words and its script that a text is in none of some languages.

Names, terms and numbers are no evidence for any language, so few of them decide nothing.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from . import ANY, CODES, get_language

# Fewer words decide nothing.
MIN_WORDS = 12
# It takes this many different words to show that a text is in a language without a module.
AMPLE_WORDS = 60
# Running text has at least the first share of its language's function words. Text in another
# language seldom has the second, by chance.
_USUAL_SHARE, _CHANCE_SHARE = 0.2, 0.07
# Another language must have this many function words of its own, and this many times the hits.
_MIN_KINDS, _LEAD = 4, 3
_FOREIGN_SCRIPT_SHARE = 0.8
# Two letters of a script without spaces count as a word.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\W\d_](?:[^\W\d_]|['\u0300-\u036f\u0900-\u0dff])*"
)


def find_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower().replace("’", "'"))


def is_usual(words: Sequence[str], codes: Sequence[str]) -> bool:
    """Whether the words read like running text in one of these languages."""
    return any(len(_hits(words, code)) >= _USUAL_SHARE * len(words) for code in codes)


def find_foreign(words: Sequence[str], codes: Sequence[str]) -> str | None:
    """The language that the words are plainly in, if it is none of these, or else None.

    It is `ANY` for one that has no module. All of `codes` must have one.
    """
    n_own = max(len(_hits(words, code)) for code in codes)
    others = {code: _hits(words, code) for code in CODES if code not in codes}
    likeliest = max(others, key=lambda code: len(others[code]), default=ANY)
    hits = others.get(likeliest, [])
    is_ahead = len(hits) >= max(_USUAL_SHARE * len(words), _LEAD * n_own)
    if is_ahead and len(set(hits)) >= _MIN_KINDS:
        return likeliest
    scripts = frozenset().union(*map(_scripts, codes))
    if sum(_script(word) not in scripts for word in words) > _FOREIGN_SCRIPT_SHARE * len(words):
        return ANY
    is_unlike = len(set(words)) >= AMPLE_WORDS and n_own < _CHANCE_SHARE * len(words)
    return ANY if is_unlike else None


def _hits(words: Sequence[str], code: str) -> list[str]:
    return list(filter(get_language(code).function_words.__contains__, words))


@cache
def _scripts(code: str) -> frozenset[str]:
    return frozenset(map(_script, get_language(code).function_words))


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]
