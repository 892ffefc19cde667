"""Names and terms whose case is fixed, and which no mark may split."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import ConfigError
from .words import Words


class _Term(NamedTuple):
    keys: list[str]
    upper: NDArray
    dotted: NDArray


class Matches(NamedTuple):
    # For each word: whether it is in a term, before that term's last word, or dotted there.
    matched: NDArray
    inner: NDArray
    dotted: NDArray
    # For each key character of a matched word, whether it is a capital.
    upper: NDArray


class Glossary:
    def __init__(self, terms: Iterable[str]) -> None:
        self._by_first_key: dict[str, list[_Term]] = {}
        for text in terms:
            if not isinstance(text, str) or not len(words := Words(text)):
                raise ConfigError(f"the glossary entry {text!r} holds no word")
            keys = words.keys()
            for last in (keys[-1], keys[-1] + "'s"):
                term = _Term([*keys[:-1], last], words.key_upper, words.dotted)
                self._by_first_key.setdefault(term.keys[0], []).append(term)
        for candidates in self._by_first_key.values():
            candidates.sort(key=lambda term: -len(term.keys))

    def __bool__(self) -> bool:
        return bool(self._by_first_key)

    def match(self, words: Words, *, elides: bool = False) -> Matches:
        """Find the terms, on whole words, leftmost and longest first.

        With `elides`, a term may also follow an apostrophe, as in "l'Europe".
        """
        matched, inner, dotted = np.zeros((3, len(words)), dtype=bool)
        upper = np.zeros(len(words.key_codes), dtype=bool)
        keys = words.keys()
        for start, key in enumerate(keys):
            lead = key.find("'") + 1 if elides and key not in self._by_first_key else 0
            for term in self._by_first_key.get(key[lead:], ()):
                end = start + len(term.keys)
                if matched[start] or keys[start + 1 : end] != term.keys[1:]:
                    continue
                if words.opens[start + 1 : end].any():
                    continue
                matched[start:end], inner[start : end - 1] = True, True
                dotted[start:end] = term.dotted
                dotted[start] &= not lead
                first = words.key_bounds[start] + lead
                upper[first : first + len(term.upper)] = term.upper
        return Matches(matched & ~words.is_address, inner, dotted, upper)
