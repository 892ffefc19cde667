"""Tell a text's language, with py3langid.

That takes a second to load. So a text that has enough common English words is English without it,
and a few words in the Latin script are not judged at all.
"""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ..text.chars import UNSPACED_RANGES
from . import CODES, DATA, get_language, language_code

# A long text is judged by three stretches of this length.
_STRETCH_CHARS = 250
_LETTER = rf"[^\W\d_{UNSPACED_RANGES}]"
# Two letters of a script without spaces count as a word.
_WORD = re.compile(
    rf"[{UNSPACED_RANGES}]{{1,2}}|{_LETTER}(?:{_LETTER}|['\u0300-\u036f\u0900-\u0dff])*"
)
# A Greek letter on its own may be a symbol.
_NOT_LATIN = re.compile("[\u0370-\u03ff].|[\u0400-\u1dff\u2e80-\ud7ff]")
# Fewer different words than the first may be a name, and the second are enough to be sure.
_FEW_WORDS, ENOUGH_WORDS = 5, 12
# Half of the words of English are in its list, and of another language seldom a quarter.
_ENGLISH_SHARE, _DOUBTFUL_SHARE = 0.4, 0.25
# A lead is a difference of log-likelihoods over the root of the text's bytes. It takes this much to
# overrule the expected language, more for a few words among others, which are often names, and this
# much for a language that has no rules here to beat the likeliest that has.
_LEAD, _LEAD_AMONG_OTHERS, _LEAD_OF_UNKNOWN = 6.0, 10.0, 3.0


class Guess(NamedTuple):
    code: str
    # Whether the text itself is evidence enough, so that those around it may go by it.
    is_sure: bool


def identify(text: str, expected: Sequence[str], *, is_among_others: bool = False) -> Guess:
    """One of the expected languages, unless the words are plainly in another."""
    words = _find_words(text)
    n_words = len(set(words))
    is_enough = n_words >= ENOUGH_WORDS
    # Speakers of other scripts mix in English words, so only those in their own script are scored.
    others = list(filter(_NOT_LATIN.match, words))
    is_latin = not others or 2 * len(others) < len(words)
    if is_latin and n_words < _FEW_WORDS and (len(expected) == 1 or not words):
        return Guess(expected[0], False)
    share = _english_share(words)
    english = next((tag for tag in expected if language_code(tag) == "en"), None)
    if is_latin and n_words >= _FEW_WORDS and share >= _ENGLISH_SHARE:
        if english or is_enough:
            return Guess(english or "en", is_enough or share >= 2 * _ENGLISH_SHARE)
    elif is_latin and [*expected] == [english] and _passes_for_english(words, share, is_enough):
        return Guess(expected[0], False)
    scores = _score(" ".join(words if is_latin else others))
    if any(language_code(tag) not in scores for tag in expected):
        # The text may be in a language that the identifier does not know.
        return Guess(expected[0], False)
    usual = max(expected, key=lambda tag: scores[language_code(tag)])
    best = max(scores, key=lambda code: scores[code] - _LEAD_OF_UNKNOWN * (code not in CODES))
    lead = scores[best] - scores[language_code(usual)]
    is_short = is_latin and not is_enough
    if lead < (_LEAD_AMONG_OTHERS if is_short and is_among_others else _LEAD):
        return Guess(usual, is_enough and not lead)
    if is_latin and n_words < _FEW_WORDS:
        return Guess(usual, False)
    return Guess(best, is_enough)


def may_be_english(text: str) -> bool:
    return _english_share(_find_words(text)) >= _DOUBTFUL_SHARE


def _english_share(words: Sequence[str]) -> float:
    """Words that English shares with other languages count for neither."""
    own, shared = _english_words()
    telling = [word in own for word in words if word not in shared]
    return sum(telling) / len(telling) if telling else _DOUBTFUL_SHARE


def _passes_for_english(words: Sequence[str], share: float, is_enough: bool) -> bool:
    """With a doubtful share, enough words pass if none has an accent or is another language's."""
    foreign = (not word.isascii() or word in _foreign_words() for word in words)
    return share >= _DOUBTFUL_SHARE and not (is_enough and any(foreign))


@cache
def _foreign_words() -> frozenset[str]:
    """The function words of the other languages, where they are not common in English."""
    lists = (get_language(code).function_words for code in CODES if code != "en")
    return frozenset[str]().union(*lists).difference(*_english_words())


def _find_words(text: str) -> list[str]:
    return _WORD.findall(_sample(text).lower().replace("’", "'"))


def _sample(text: str) -> str:
    if len(text) <= 3 * _STRETCH_CHARS:
        return text
    starts = (0, (len(text) - _STRETCH_CHARS) // 2, len(text) - _STRETCH_CHARS)
    return " ".join(text[start : start + _STRETCH_CHARS] for start in starts)


@cache
def _english_words() -> list[frozenset[str]]:
    """Of the training corpus's 3,000 commonest, those that are commoner there than in any other
    language's, and after a blank line the chief others."""
    text = (DATA / "en-common.txt").read_text(encoding="utf-8")
    return [frozenset(part.split()) for part in text.split("\n\n")]


def _score(text: str) -> dict[str, float]:
    identifier, relatives = _load_identifier()
    size = math.sqrt(len(text.encode(errors="replace")))
    # The likeliest comes last, so a language gets the score of its likeliest variety.
    return {relatives.get(code, code): score / size for code, score in identifier.rank(text)[::-1]}


@cache
def _load_identifier() -> tuple[Any, dict[str, str]]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Its label for what is no language.
    identifier.set_languages([code for code in identifier.labels if code != "zxx"])
    return identifier, {other: code for code in CODES for other in get_language(code).relatives}
