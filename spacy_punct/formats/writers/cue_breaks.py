"""How badly a cue or a line would break after each word."""

from collections.abc import Sequence

from ...lang.en import phrases
from ...text.marks import NEAREST

# So high that any break which keeps to the limits is better.
NEVER = 40.0

_CLOSERS = "\"'”’»)]"
_EDGES = "\"'“‘«([ " + _CLOSERS + "".join(NEAREST)
_LEANS_FORWARD = (
    phrases.CONJUNCTIONS
    | phrases.PREPOSITIONS
    | phrases.AUXILIARIES
    | phrases.SUBJECTS
    | phrases.MODIFIERS
)
_BEFORE_NOUN = phrases.ARTICLES | phrases.DETERMINERS
_FUNCTION_WORDS = _LEANS_FORWARD | _BEFORE_NOUN


def break_costs(sentence: Sequence[str]) -> list[float]:
    """A cost for each word of a sentence: 0 after a mark, and up to `NEVER` within a phrase."""
    words = [text.strip() for text in sentence]
    keys = [word.strip(_EDGES).lower().replace("’", "'") for word in words]
    is_marked = [word.rstrip(_CLOSERS)[-1:] in NEAREST for word in words]
    is_name = [
        word.lstrip(_EDGES)[:1].isupper()
        and key not in (phrases.CAPITALISED if place else _FUNCTION_WORDS)
        for place, (word, key) in enumerate(zip(words, keys, strict=True))
    ]
    costs = []
    # How many words have passed since an article whose noun may be yet to come.
    since_article = None
    for place, (key, following) in enumerate(zip(keys, keys[1:], strict=False)):
        if key in _BEFORE_NOUN:
            since_article = 0
        elif since_article is not None:
            since_article = (
                None if key in _FUNCTION_WORDS - phrases.MODIFIERS else since_article + 1
            )
        if _is_abbreviation(words[place], key) and is_name[place + 1]:
            cost = NEVER
        elif is_marked[place]:
            cost, since_article = 0, None
        elif since_article == 0 or _is_inside_name(place, keys, is_name, is_marked):
            cost = NEVER
        elif _is_number(key) and (_is_number(following) or following in phrases.UNITS):
            cost = 5
        elif since_article in (1, 2) and following not in _FUNCTION_WORDS:
            # With no tagger, "the third | quarter" cannot be told from "the company | grew".
            cost = 6 / since_article
        else:
            cost = _phrase_cost(key, following)
        costs.append(cost)
    return [*costs, 0]


def _phrase_cost(key: str, following: str) -> float:
    if key in _LEANS_FORWARD:
        return 1.6 if following in phrases.CONJUNCTIONS else 2.2
    if following in phrases.CONJUNCTIONS:
        return 0.3
    if following in phrases.PREPOSITIONS:
        return 0.7 if following == "of" else 0.4
    return 0.9 if following in _FUNCTION_WORDS else 1.4


def _is_abbreviation(word: str, key: str) -> bool:
    """Whether a word is a title or an initial, such as Mr., J. or U.S."""
    is_initials = word.isupper() and all(len(part) == 1 for part in key.split("."))
    return word.endswith(".") and (key in phrases.TITLES or is_initials)


def _is_inside_name(
    place: int, keys: list[str], is_name: list[bool], is_marked: list[bool]
) -> bool:
    def is_particle(at: int) -> bool:
        if not 0 < at < len(keys) - 1 or keys[at] not in phrases.NAME_PARTICLES:
            return False
        return is_name[at - 1] and is_name[at + 1] and not is_marked[at - 1]

    return (is_name[place] and is_name[place + 1]) or is_particle(place) or is_particle(place + 1)


def _is_number(key: str) -> bool:
    return key in phrases.NUMBERS or key.lstrip("$£€")[:1].isdigit()
