"""Find the sentence ends in punctuated text, from a language's lists of words."""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

# What may close a sentence after its mark. French sets a closing guillemet off with a space.
_CLOSERS = r"""(?:["”“’‘')\]»«›‹]|\s[»›](?=\s|$))*+—?"""
_OPENERS = r"""(?:["“„”‘‚'(\[«»‹›¿¡$£€…]|[«‹—–-]\s)*"""
_GAP = re.compile(
    rf"((?<![.?!…])[.?!…।۔؟።]++){_CLOSERS}(\s+)(?={_OPENERS}(\w+)(\.?))|[。？！]+[」』”）]*\s*"
)
_LAST_WORD = re.compile(r"(?:\w[\w.-]*)?$")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]{1,2}")
_ORDINAL = re.compile(r"(?:\d{1,2}\.)?\d{1,3}|[IVX]+")
# The capital of a Dutch sentence such as "'s Avonds ..." is on its second word.
_ELIDED = re.compile(r"['’‘][a-z][ -](\w)")
_LONGEST_ABBREVIATION = 16


@dataclass(frozen=True)
class SentenceRules:
    """Words are in lower case and without their last period."""

    code: str
    # These stand before a name or a number, so their period does not end a sentence.
    prefixes: frozenset[str] = frozenset()
    # These, like spaCy's abbreviations, end a sentence only before a function word.
    suffixes: frozenset[str] = frozenset()
    # spaCy lists these as abbreviations, but more often they are words that end a sentence.
    plain_words: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    # Whether a period makes a number an ordinal, as in "3. Oktober".
    dotted_ordinals: bool = False
    # Whether every noun has a capital, so that one after an ordinal starts no sentence.
    capital_nouns: bool = False

    def split(self, paragraph: str) -> list[str]:
        """Cut a paragraph into its sentences."""
        sentences, start = [], 0
        for gap in _GAP.finditer(paragraph):
            if not gap[1] or self._ends_sentence(gap, start):
                sentences.append(paragraph[start : gap.end()].strip())
                start = gap.end()
        sentences.append(paragraph[start:].strip())
        return [sentence for sentence in sentences if sentence]

    def _ends_sentence(self, gap: re.Match[str], start: int) -> bool:
        mark, following = gap[1], gap[3]
        if elided := _ELIDED.match(gap.string, gap.end()):
            following = elided[1]
        if following.islower() and not following[0].isdigit():
            return False
        if mark != ".":
            return True
        before = gap.string[max(gap.start() - _LONGEST_ABBREVIATION, start) : gap.start()]
        word = _LAST_WORD.search(before)[0]  # type: ignore[index]
        is_initial = len(following) == 1 and bool(gap[4])
        opens = following.istitle() and following.lower() in self.function_words and not is_initial
        if _ORDINAL.fullmatch(word):
            if word == before:
                # The number of an item in a list.
                return False
            if self.dotted_ordinals and (self.capital_nouns or following[0].isdigit()):
                return opens
        if len(word) == 1 and word.isupper():
            return opens and word.lower() not in self.prefixes
        # In capitals it is an acronym, unless it is a doubled letter for a plural, as in "MM."
        if word.lower() in self.prefixes and (not word.isupper() or word == word[0] * 2):
            return False
        if word.lower() in self.suffixes or _INITIALS.fullmatch(word):
            return opens
        return opens or word.isupper() or word.lower() not in self._spacy_abbreviations

    @cached_property
    def _spacy_abbreviations(self) -> frozenset[str]:
        """None where spaCy lacks the language, or on a machine that trains without spaCy."""
        try:
            package = import_module(f"spacy.lang.{self.code}")
        except ImportError:
            return frozenset()
        defaults = getattr(package, package.__all__[0]).Defaults
        words = {text[:-1].lower() for text in defaults.tokenizer_exceptions if text[-1] == "."}
        ordinary = self.plain_words | self.function_words
        return frozenset(word for word in words - ordinary if len(word) > 1)
