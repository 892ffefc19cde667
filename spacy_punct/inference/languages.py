"""Whose rules a text gets, and the warning when a model does not know its language."""

import warnings
from collections.abc import Sequence

from ..errors import LanguageWarning
from ..lang import ANY, CODES, detect, get_language
from ..lang.language import Language
from .defaults import MULTILINGUAL_MODEL, default_model

# No more of a text is read than this, which is about 200 words.
_SAMPLE_CHARS = 1200


def choose_language(lang: str | None, trained: Sequence[str]) -> Language:
    """The one that is asked for, or else the model's if it has only one."""
    if lang is None or lang == ANY:
        lang = trained[0] if len(trained) == 1 else ANY
    return get_language(lang)


class LanguageCheck:
    """Warns once if a model is given a language that it was not trained on."""

    def __init__(self) -> None:
        self._has_warned = False
        # The words of short texts, until there are enough to judge.
        self._words: list[str] = []

    def read(self, text: str, lang: str | None, trained: Sequence[str]) -> None:
        if self._has_warned:
            return
        if lang is not None and lang not in (ANY, *trained):
            self._warn(f"this model was not trained on {get_language(lang).name}", lang, trained)
        elif set(trained) <= set(CODES) and (found := self._find_foreign(text, trained)):
            looks = "is in another language" if found == ANY else f"is {get_language(found).name}"
            self._warn(f"the text {looks}, which this model was not trained on", found, trained)

    def _find_foreign(self, text: str, trained: Sequence[str]) -> str | None:
        own = detect.find_words(text[:_SAMPLE_CHARS])
        words = self._words = own if len(own) >= detect.AMPLE_WORDS else self._words + own
        if len(words) < detect.MIN_WORDS:
            return None
        is_usual = detect.is_usual(words, trained)
        if is_usual or len(words) >= 2 * detect.AMPLE_WORDS:
            self._words = []
        return None if is_usual else detect.find_foreign(words, trained)

    def _warn(self, problem: str, code: str, trained: Sequence[str]) -> None:
        self._has_warned = True
        if code in CODES:
            advice = (
                f"Give --lang {code} (in Python, lang='{code}' or spacy.blank('{code}')) and name "
                f"no model, to use '{default_model(code)}'"
            )
        else:
            advice = (
                "Give its --lang, and a --model that was trained on it (in Python, lang, model)"
            )
            if len(trained) == 1:
                advice += f", or try '{MULTILINGUAL_MODEL}'"
        message = f"{problem} (it knows {', '.join(trained)}). {advice}"
        warnings.warn(message, LanguageWarning, stacklevel=2)
