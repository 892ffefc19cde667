"""Which English words are fillers and stutters. Where one may be meant, it stays."""

from collections.abc import Iterator, Sequence

from .function_words import (
    CONJUNCTIONS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBJECTS,
)
from .numerals import is_number_word

_FILLERS = frozenset("uh uhh uhhh um umm ummm uhm er erm ehm hm hmm hmmm mm mmm".split())
# These pairs are answers or exclamations.
_MEANT = frozenset(
    [("uh", "huh"), ("uh", "oh"), ("mm", "hmm"), ("mm", "hm"), ("um", "hum"), ("um", "hmm")]
)
# After one of these a word with a hyphen waits for its other half, as in "pre- and post-war".
_SUSPENDS = frozenset("and or to versus vs but nor through".split())
_MAX_FRAGMENT_LETTERS = 3

# These can be doubled in earnest, as in "had had", "what it is is" and "no no".
_DOUBLED = frozenset("had that is do very no yes now here then her me him them".split())
_OTHER_STUTTERS = frozenset("who may once maybe also actually basically".split())
# These can end one clause and start the next, as in "I like it it is good", unless they follow
# a word that opens a clause.
_OBJECTS = frozenset("it you this these those there".split())
_OPEN_CLAUSES = frozenset("think thought mean guess yeah well oh okay that then now here".split())
# And these after a word that starts with one of their stems, as in "log in in the morning".
_PARTICLES = {
    "in": "log sign check com came fill plug tun join mov put bring turn it them him her",
    "on": "go went log mov carr hold work turn put focus later early so it them",
    "to": "talk listen forward refer speak spoke",
    "with": "deal work agree liv",
    "for": "look wait ask pay paid",
    "at": "look",
    "about": "talk think thought",
}
_MAX_PHRASE_WORDS = 4
_LEAVE_OPEN = frozenset("think mean know want say going gonna sure even".split())
_INTRODUCERS = frozenset(
    """well yes yeah no okay ok oh right now however anyway actually basically obviously
    unfortunately hopefully honestly first second finally sure sorry hi hello hey look""".split()
)
_CLAUSE_OPENERS = SUBJECTS | {"and", "but", "so", "or", "which", "because", "though", "although"}
_TAKE_CLAUSES = frozenset("think thought know knew guess say said hope like".split())


def is_filler(before: str, word: str, after: str) -> bool:
    if word.endswith("-") and (stem := word[:-1]) not in _FILLERS:
        is_short = len(stem) <= _MAX_FRAGMENT_LETTERS and after not in _SUSPENDS
        return stem.isalpha() and bool(after) and (after.startswith(stem) or is_short)
    word = word.rstrip("-")
    if word not in _FILLERS or (word, after) in _MEANT or (before, word) in _MEANT:
        return False
    # Millimetres, and the emergency room.
    is_unit = word == "mm" and (is_number_word(before) or before[-1:].isdigit())
    return not is_unit and (before, word) not in (("the", "er"), ("an", "er"))


def takes_comma(before: str, after: str) -> bool:
    if before in _INTRODUCERS:
        return True
    is_open = before in FUNCTION_WORDS - _OBJECTS - _DOUBLED or before in _TAKE_CLAUSES
    return after in _CLAUSE_OPENERS and not is_open and before not in ("that", "is")


def find_repeats(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(words) - 1:
        for size in range(1, _MAX_PHRASE_WORDS + 1):
            said, stop = words[start : start + size], start + size
            while words[stop : stop + size] == said:
                stop += size
            if stop > start + size:
                is_stutter = _is_stutter(words, start, size, stop)
                if is_stutter:
                    yield start + size - 1, stop - 1
                start = stop - (1 if is_stutter else 2 * size)
                break
        start += 1


def _is_stutter(words: Sequence[str], start: int, size: int, stop: int) -> bool:
    """Whether the `size` words from `start`, which are said again up to `stop`, are a stutter."""
    said, before = words[start : start + size], words[start - 1] if start else ""
    after = words[stop] if stop < len(words) else ""
    if size > 1:
        # "On and on and on" is meant, and so is "I know, I know." at a sentence's end.
        is_chain = said[-1] in (before, "and") and size == 2 or said[0] == after == "and"
        is_spelled = all(len(word) == 1 or is_number_word(word) for word in said)
        is_meant = is_chain or is_spelled or not after or len(set(said)) == 1
        # So is a whole clause, as in "she did it she did it". A stutter breaks off.
        is_open = said[-1] in FUNCTION_WORDS and (size == 2 or said[-1] not in _OBJECTS)
        is_open |= said[-1] in _LEAVE_OPEN and said[0] not in PREPOSITIONS
        is_open |= size == 2 and said[0] in SUBJECTS and "'" not in said[0]
        return said[0] in FUNCTION_WORDS and is_open and not is_meant
    word = said[0]
    if word in _DOUBLED or word not in FUNCTION_WORDS | _OTHER_STUTTERS:
        return False
    if len(word) == 1 and any(len(other) == 1 and other not in "ai" for other in (before, after)):
        return False  # Spelled letters, as in "the f b i i think" and "n a a c p".
    if stop - start > 2:
        return True
    if word in _OBJECTS:
        return not before or before in CONJUNCTIONS or before in _OPEN_CLAUSES
    return not before.startswith(tuple(_PARTICLES.get(word, "").split()))
