"""Spelled letters as an initialism: "f b i" is FBI. "A" and "I" are words too."""

import re
from collections.abc import Sequence

from ..language import WrittenForm
from .function_words import AUXILIARIES, DETERMINERS
from .numerals import MULTIPLIERS

# Those that are not simply the letters in capitals.
_FORMS = {
    "u s": "U.S.",
    "d c": "D.C.",
    "e g": "e.g.",
    "i e": "i.e.",
    "p h d": "PhD",
    "i o s": "iOS",
    "i o t": "IoT",
    "q and a": "Q&A",
    "r and d": "R&D",
    "r and b": "R&B",
    "m and a": "M&A",
    "p and l": "P&L",
    "s and p": "S&P",
    "g and a": "G&A",
    "s g and a": "SG&A",
    "a t and t": "AT&T",
    **{f"q {word}": f"Q{n}" for n, word in enumerate("one two three four".split(), 1)},
    **{f"{word} d": f"{n}D" for n, word in ((2, "two"), (3, "three"))},
    **{f"{word} g": f"{n}G" for n, word in ((4, "four"), (5, "five"))},
    "b two b": "B2B",
    "b two c": "B2C",
    "c o two": "CO2",
    "m p three": "MP3",
    "four oh one k": "401(k)",
    "covid nineteen": "COVID-19",
    "twenty four seven": "24/7",
}
_LETTER = re.compile(r"[a-z](?:'s)?")
_CLOCK = re.compile(r"\d\d?(?::\d\d)?")
_OPENERS = frozenset(spoken.split()[0] for spoken in _FORMS)
_LONGEST_FORM = max(len(spoken.split()) for spoken in _FORMS)
# Common initialisms, which settle whether an "a" or an "i" beside their letters is one of them.
_KNOWN = frozenset(
    """AI API ABC ATM AWS ADHD AMD AOL APR ACL ACLU AARP AC AP AR ASAP ASR AAA AFL ATP AGI AGM AMA
    ARR ASP FBI CIA FDA EPA FAA NSA TSA DEA IRA NBA MBA DNA RNA USA UCLA NCAA NRA ETA FYI GPA CPA
    NDA SLA VA LA QA PA MA BA MRI ROI KPI CPI GUI UI CLI CI URI HDMI CGI DUI PPI DPI BMI PCI EBITDA
    YMCA IBM IT ID IP IQ IPO IRS IMF ICU IDE ISP IOU IV IVF IO WWW PPP CEO CFO CTO HR TV UK EU UN
    BBC""".split()
)
_THIRD_PERSON = frozenset("is are has does isn't hasn't doesn't".split())
# After one of these "I" is taken for the pronoun.
_AFTER_I = frozenset(
    """am don't think thought mean guess know knew believe feel felt want wanted need like love see
    saw say said get got just really hope remember suppose went go""".split()
)
# Before the names of these letters the article is "an".
_TAKE_AN = "aefhilmnorsx"
_MAX_LETTERS = 8


def find_fixed_form(words: Sequence[str], start: int) -> WrittenForm | None:
    """A listed form that starts here, unless more letters go on with it."""
    is_clock = start > 0 and _CLOCK.fullmatch(words[start - 1])
    if is_clock and list(words[start : start + 2]) in (["a", "m"], ["p", "m"]):
        return WrittenForm(start, start + 2, f"{words[start]}.m.")
    if words[start] in _OPENERS:
        for stop in range(min(start + _LONGEST_FORM, len(words)), start + 1, -1):
            text = _FORMS.get(" ".join(words[start:stop]))
            if text and _run_end(words, start) <= stop + _ends_in_word(words, start, stop + 1):
                is_cut = stop < len(words) and words[stop] in MULTIPLIERS
                return None if is_cut else WrittenForm(start, stop, text)
    return None


def find_initialism(words: Sequence[str], start: int) -> tuple[WrittenForm | None, int]:
    """The initialism that starts here if there is one, and the word to go on from."""
    stop = _run_end(words, start)
    # What is left of a run that was too long, such as the alphabet, stays too.
    is_rest = _run_end(words, max(start - _MAX_LETTERS, 0)) > start >= _MAX_LETTERS
    if stop - start < 2 or is_rest:
        return None, start + 1
    spelled = _spell(words[start:stop])
    if spelled == "AI" and stop < len(words) and words[stop] in _AFTER_I:
        return None, stop
    if spelled not in _KNOWN:
        is_determined = start > 0 and words[start - 1] in DETERMINERS | {"an"}
        is_article = (
            words[start] == "a" and not is_determined and words[start + 1][0] not in _TAKE_AN
        )
        is_word = is_article or {words[start], words[start + 1]} <= {"a", "i"}
        if is_word and _spell(words[start : stop - 1]) not in _KNOWN:
            return None, start + 1
        stop -= _ends_in_word(words, start, stop)
    spelled = _spell(words[start:stop])
    after = words[stop] if stop < len(words) else ""
    # "S s so" and "i d don't" are stutters.
    is_stutter = len(set(spelled)) == 1 or (len(spelled) == 2 and after[:1] == words[stop - 1])
    is_doubtful = is_stutter and (len(set(spelled)) == 1 or words[start] == "i")
    if len(spelled) > _MAX_LETTERS or (is_doubtful and spelled not in _KNOWN - {"IT", "ID"}):
        return None, stop
    ending = words[stop - 1][1:]
    return WrittenForm(start, stop, _FORMS.get(" ".join(spelled.lower()), spelled) + ending), stop


def _ends_in_word(words: Sequence[str], start: int, stop: int) -> bool:
    """Whether the last of these letters is the article or the pronoun."""
    if (
        stop > len(words)
        or words[stop - 1] not in ("a", "i")
        or _spell(words[start:stop]) in _KNOWN
    ):
        return False
    after = words[stop] if stop < len(words) else ""
    if _spell(words[start : stop - 1]) in _KNOWN:
        return bool(after)
    return words[stop - 1] == "i" and after in _AFTER_I | AUXILIARIES - _THIRD_PERSON


def _run_end(words: Sequence[str], start: int) -> int:
    stop = start
    while stop < min(len(words), start + _MAX_LETTERS + 2) and _LETTER.fullmatch(words[stop]):
        stop += 1
        if words[stop - 1][1:]:
            break
    return stop


def _spell(letters: Sequence[str]) -> str:
    return "".join(letter[0] for letter in letters).upper()
