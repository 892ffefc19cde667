"""From a logit a character to capitals: no garbled word, and one form for a name."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..editing.usage import USAGE
from ..lang.language import WrittenForms
from ..text.words import Words
from ..util.arrays import ranges, shift

# Mixed case that the corpus does not know must beat every plain form by this much in log-odds.
_PRICE_OF_MIXED_CASE = 2.0
# What follows a prefix is part of a name if it has this many letters: not so in "D'you" or "O's".
_MIN_STEM_LETTERS = 4


def choose_capitals(words: Words, logits: NDArray, usual: NDArray | None) -> NDArray:
    """`usual` has the capitals of each word's most frequent capitalised form in the corpus.

    Characters are scored one by one, so doubt between "Seal" and "SEAL" can give a blend of them.
    Without `usual` the blend stays, as it does in the `punctuators` package.
    """
    letter = words.key_letter
    upper: NDArray = (logits > 0) & letter
    if usual is None:
        return upper
    goes_on = letter & shift(letter, 1) & (words.key_place > 0)
    # In lower case, title case and capitals, the only change is down, at the second letter.
    changes = np.flatnonzero(goes_on & (upper != shift(upper, 1)))
    mixed = changes[upper[changes] | goes_on[changes - 1]]
    if not len(mixed):
        return upper
    edges = np.append(np.flatnonzero(~goes_on), len(upper))
    for number in np.unique(edges.searchsorted(mixed)).tolist():
        run = slice(edges[number - 1], edges[number])
        places = np.arange(run.stop - run.start)
        forms = [places < 0, places == 0, places >= 0, usual[run]]
        best = max(forms, key=logits[run].dot)
        if logits[run].dot(best) + _PRICE_OF_MIXED_CASE > logits[run].dot(upper[run]):
            upper[run] = best
    return upper


def starts_small(words: Words, usual: NDArray, logits: NDArray) -> NDArray:
    """Whether each word is a name like "iPhone", which stays so at a sentence's start, and unlike
    "al-Qaeda". `logits` are those for inside a sentence."""
    is_early = words.key_place < words.n_initial_letters[words.key_word]
    return ~usual[words.key_bounds[:-1]] & (words.count(usual & is_early & (logits > 0)) > 0)


def raise_after_prefixes(
    words: Words, upper: NDArray, is_name: NDArray, usual: NDArray, prefixes: Iterable[str]
) -> None:
    """Give a name such as "O'Steen" its second capital, unless the corpus has it without."""
    first = words.key_bounds[:-1]
    for prefix in prefixes:
        found = first[is_name & (words.key_lengths >= len(prefix) + _MIN_STEM_LETTERS)]
        for place, char in enumerate(prefix):
            found = found[words.key_codes[found + place] == ord(char)]
        stems = found + len(prefix)
        upper[stems[words.key_letter[stems] & (usual[stems] | ~usual[found])]] = True


# An occurrence keeps a form of its own if the model prefers that by these log-odds.
_FIRM = 3.0


def unify_names(
    words: Words,
    upper: NDArray,
    logits: NDArray,
    usual: NDArray,
    starts: NDArray,
    text_numbers: NDArray,
) -> None:
    """Give each name the form that its occurrences in a text together make likeliest.

    `upper` is changed. Like `logits` and `usual`, it has a row a key character.
    """
    first = words.key_bounds[:-1]
    # The capital that starts a sentence says nothing about its word.
    is_name = words.count(upper) > (starts & upper[first])
    stems = [key.removesuffix("'s") for key in words.keys()]  # noqa: SIM118
    names = {stems[word] for word in np.flatnonzero(is_name).tolist()}
    groups = defaultdict(list)
    for word, stem in enumerate(stems):
        if stem in names and len(stem) > 1:
            groups[text_numbers[word], stem].append(word)
    for (_, stem), members in groups.items():
        if len(members) == 1 or not is_name[members].any():
            continue
        rows = first[members][:, None] + np.arange(len(stem))
        if (upper[rows] != upper[rows[0]]).any():
            evidence = logits[rows]
            evidence[starts[members], 0] = 0
            upper[rows] = _unify(upper[rows], evidence, is_name[members], usual[rows].any())


def _unify(forms: NDArray, logits: NDArray, is_name: NDArray, is_known: bool) -> NDArray:
    """The arrays have a row for each occurrence of a word, which the corpus may know as a name."""
    candidates = forms[is_name]
    best = candidates[(candidates @ logits[is_name].sum(axis=0)).argmax()]
    gain = logits @ best - (logits * forms).sum(axis=1)
    if is_known:
        # "Will" and "will" are two words, and so may be "LA" and "La".
        follows = forms.any(axis=1) & (gain > -_FIRM * (1 + is_name))
    else:
        follows = is_name | ((gain > -_FIRM) & ((logits @ best).sum() > 0))
    return np.where(follows[:, None], best, forms)


# The words on each side that show whether "a" and "i" are letters or words.
_CONTEXT_WORDS = 3


def find_spelled(words: Words, find_initialisms: WrittenForms | None) -> list[range]:
    """The runs of words that are each one letter of an initialism."""
    first = words.key_bounds[:-1]
    goes_on = ~words.closes & (words.mark == 0)
    is_letter = words.key_letter[first] & (words.key_lengths == 1)
    is_pair = is_letter & goes_on & shift(is_letter, -1)
    if find_initialisms is None or not is_pair.any():
        return []
    keys, runs = words.keys(), []
    edges = np.append(0, np.flatnonzero(~goes_on) + 1)
    starts, stops = (np.flatnonzero(is_pair & ~shift(is_pair, by)) for by in (1, -1))
    for start, stop in zip(starts.tolist(), (stops + 2).tolist(), strict=True):
        phrase = edges.searchsorted(start, side="right")
        left = max(start - _CONTEXT_WORDS, int(edges[phrase - 1]))
        for form in find_initialisms(keys[left : min(stop + _CONTEXT_WORDS, edges[phrase])], USAGE):
            runs.append(range(max(left + form.first, start), min(left + form.stop, stop)))
    return [run for run in runs if len(run) > 1]


def inner_letters(runs: list[range], n_words: int) -> NDArray:
    """Whether each word is a spelled letter that another follows."""
    starts, lengths = np.array([(run.start, len(run) - 1) for run in runs], int).reshape(-1, 2).T
    return np.isin(np.arange(n_words), ranges(starts, lengths))


def case_spelled(
    words: Words, runs: list[range], upper: NDArray, logits: NDArray, starts: NDArray
) -> None:
    """Give each run the case that its letters together make likelier, or the one that it has."""
    for run in runs:
        rows = words.key_bounds[run]
        upper[rows] = logits[rows].sum() > 0 or starts[run.start] or words.key_upper[rows].any()
