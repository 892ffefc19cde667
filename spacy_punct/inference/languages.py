"""Which model and which rules a language gets, and the warning when a model does not know it."""

import os
import warnings
from collections.abc import Sequence

from ..errors import LanguageWarning
from ..lang import ANY, CODES, detect, get_language
from ..lang.language import Language

# The name that leaves the choice of a model to the language.
AUTO = "auto"
ENGLISH_MODEL = "fast"
MULTILINGUAL_MODEL = "multilingual"
# No more of a text is read than this, which is about 200 words.
_SAMPLE_CHARS = 1200


def choose_model(name: str | os.PathLike[str], lang: str | None) -> str | os.PathLike[str]:
    if name != AUTO:
        return name
    return ENGLISH_MODEL if lang in (None, "en") else MULTILINGUAL_MODEL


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
        if lang not in (None, ANY, *trained):
            assert lang is not None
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
            model = choose_model(AUTO, code)
            advice = (
                f"Give --lang {code} (in Python lang='{code}' or spacy.blank('{code}')) with the "
                f"model '{model}', which is that language's default"
            )
        else:
            advice = "Give --lang (in Python lang) and a --model that was trained on that language"
            if len(trained) == 1:
                advice += f", or try '{MULTILINGUAL_MODEL}'"
        message = f"{problem} (it knows {', '.join(trained)}). {advice}"
        warnings.warn(message, LanguageWarning, stacklevel=2)
