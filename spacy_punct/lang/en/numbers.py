"""Spoken English numbers as an editor writes them.

A wrong number is much worse than one left in words. So a run of number words is written only if
the whole of it has one reading, and counts below ten stay words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..language import WrittenForm
from .function_words import DETERMINERS, FUNCTION_WORDS
from .numerals import (
    DECADES,
    DIGITS,
    MULTIPLIERS,
    ORDINALS,
    SCALES,
    TENS,
    is_number_word,
    ordinal_suffix,
    read_cardinal,
    read_pair,
)

# From a unit to the form that its amount goes into.
_UNITS = {
    "percent": "{}%",
    "per cent": "{}%",
    "dollars": "${}",
    "dollar": "${}",
    "euros": "€{}",
    "euro": "€{}",
}
_CLOCKS = {"a m": "a.m.", "am": "a.m.", "p m": "p.m.", "pm": "p.m."}
# Before one of these even a small number is in digits.
_MEASURES = frozenset(["cents", "degrees", "o'clock", "percentage points", "basis points"])
# And after one of these.
_LABELS = frozenset("page slide chapter episode version".split())
_MONTHS = frozenset(
    "january february april june july august september october november december".split()
)
_BEFORE_DATES = frozenset("on of by from until till since through ended ending".split())
_BEFORE_YEARS = frozenset("in since year fiscal circa".split())
_BEFORE_TIMES = frozenset("at until till by around".split())
# After one of these, "hundred" and "a million" are no exact numbers.
_VAGUE = frozenset("half quarter of few couple several some many per".split())
_BEFORE_POINT = DETERMINERS | {"some", "any", "which", "what", "good", "at"}
_RANGES = frozenset("to or through and".split())
_FRACTIONS = frozenset("hundreds thousands millions billions thousandth millionth halves".split())
_COUNTED = frozenset("people men women children feet grand".split())
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_MIN_DIGIT_STRING, _MAX_RUN_WORDS = 5, 30


def find_numbers(words: Sequence[str], start: int) -> tuple[list[WrittenForm], int]:
    """The forms of the run of number words that starts here, and the word to go on from."""
    stop = _run_end(words, start)
    if stop == start or stop - start > _MAX_RUN_WORDS:
        return [], max(stop, start + 1)
    forms = _read_run(words, start, stop)
    return forms, max(stop, forms[-1].stop) if forms else stop


def _read_run(words: Sequence[str], start: int, stop: int) -> list[WrittenForm]:
    if form := _Run(words, start, stop).read():
        return [form]
    # "One hundred and two hundred" is two numbers.
    for link in range(stop - 2, start, -1):
        if words[link] == "and" and words[link + 1] != "a":
            pair = _Run(words, start, link).read(), _Run(words, link + 1, stop).read()
            if pair[0] and pair[1]:
                return [pair[0], pair[1]]
    # A year before "first quarter".
    is_ordinal = stop - start > 1 and words[stop - 1] in ORDINALS
    form = _Run(words, start, stop - 1).year() if is_ordinal else None
    return [form] if form else []


def _parts(word: str) -> list[str]:
    """The words of "twenty-four", or the word itself."""
    first, _, second = word.partition("-")
    is_compound = first in TENS and (second in DIGITS or second in ORDINALS)
    return [first, second] if is_compound else [word]


def _run_end(words: Sequence[str], start: int) -> int:
    def at(place: int) -> str:
        return _parts(words[place])[0] if 0 <= place < len(words) else ""

    stop = start
    if _FIGURE.fullmatch(words[start]) or (words[start] == "a" and at(start + 1) in MULTIPLIERS):
        stop += 1
    while stop < len(words):
        before, word, after = at(stop - 1) * (stop > start), at(stop), at(stop + 1)
        last = _parts(words[stop])[-1]
        if last in ORDINALS or word in DECADES:
            # After "one" or "twenty four" it is a word of its own, as in "one second".
            goes_on = last != word or before in ("", "and", "hundred", *TENS) or word in DECADES
            return stop + goes_on
        if before and list(words[stop : stop + 3]) == ["and", "a", "half"]:
            stop += 3
        elif (
            is_number_word(word)
            or (word == "and" and before in MULTIPLIERS and (is_number_word(after)))
            or (word == "and" and before == "hundred" and after in ORDINALS)
            or (word == "point" and (is_number_word(after) or (after in DIGITS and bool(before))))
            or (
                word in DIGITS
                and bool(before)
                and (after in DIGITS or before in (*DIGITS, "point"))
            )
        ):
            stop += 1
        else:
            break
    return stop


@dataclass
class _Run:
    """The number words `start:stop` of a phrase."""

    phrase: Sequence[str]
    start: int
    stop: int

    def __post_init__(self) -> None:
        self.words = [part for word in self.phrase[self.start : self.stop] for part in _parts(word)]
        self.before, self.after = self._at(self.start - 1), self._at(self.stop)
        self.unit = self._following(_UNITS)
        # Whether it counts what follows, so that it is neither a year nor a time.
        is_plural = self.after.endswith("s") and self.after not in FUNCTION_WORDS
        self.counts = bool(self.unit) or is_plural or self.after in _COUNTED

    def read(self) -> WrittenForm | None:
        if self.after in _FRACTIONS:
            return None
        return (
            self.time()
            or self.date()
            or self.year()
            or self.ordinal()
            or self.amount()
            or self.digit_string()
        )

    def time(self) -> WrittenForm | None:
        hour, rest = read_cardinal(self.words[:1]), self.words[1:]
        minutes = read_pair(rest) if rest else "00"
        if not hour or hour > 12 or minutes is None or int(minutes) > 59:
            return None
        text, clock = f"{hour}:{minutes}" if rest else str(hour), self._following(_CLOCKS)
        # Not "which one am I".
        if clock and (clock, self._at(self.stop + 1), text) != ("am", "i", "1"):
            return self._form(f"{text} {_CLOCKS[clock]}", clock)
        is_round = minutes in ("15", "30", "45") and self.before in _BEFORE_TIMES
        is_on_time = (minutes[0] == "0" and len(rest) == 2 and hour > 1) and self.before == "at"
        return self._form(text) if (is_round or is_on_time) and not self.counts else None

    def date(self) -> WrittenForm | None:
        """A day after its month, with the year if that follows at once."""
        if not self._follows_month() or self.unit:
            return None
        if self.words[-1] in ORDINALS:
            day = read_cardinal([*self.words[:-1], ORDINALS[self.words[-1]]])
            is_day = day and day <= 31 and self.after not in ("quarter", "half")
            return self._form(f"{day}{ordinal_suffix(day or 0)}") if is_day else None
        readings = [
            f"{day}, {year}"
            for size in (1, 2)
            if (day := read_cardinal(self.words[:size])) and day <= 31
            if (year := _read_year(self.words[size:])) and year >= 1900
        ]
        return self._form(readings[0]) if len(readings) == 1 else None

    def year(self) -> WrittenForm | None:
        words = self.words
        if words[-1] in DECADES:
            decade = _read_year([*words[:-1], DECADES[words[-1]]])
            return self._form(f"{decade}s") if decade else None
        year = _read_year(words)
        if year is None or self.unit:
            return None
        is_dated = self.before in _BEFORE_YEARS or self._follows_month()
        if year % 100 == 0 or "thousand" in words:
            is_year = (is_dated or year > 2000) and not self.counts
        elif year < 1700:
            is_year = is_dated and not self.counts
        else:
            # "Twenty thirty people" and "nineteen twenty years" are guesses at a count.
            is_guess = year % 100 - year // 100 in (1, 2, 5, 10) and year % 5 == 0
            is_year = not (is_guess and self.counts) and self.after not in ("vision", "hindsight")
        return self._form(str(year)) if is_year else None

    def ordinal(self) -> WrittenForm | None:
        *words, last = self.words
        number = read_cardinal([*words, ORDINALS[last]]) if last in ORDINALS else None
        if not number or number >= 1000:
            return None
        is_date = self.after == "of" and self._at(self.stop + 1) in _MONTHS | {"march", "may"}
        # "A tenth" is a fraction, and "a thirty second clip" a length.
        is_part = self.before in ("a", "an") and (not self.after or self.after in FUNCTION_WORDS)
        is_other = is_part or is_number_word(self.before) or last == "hundredth"
        if last == "second" and words:
            is_other = self.after not in ("", "century", "of", "and")
        if is_date or (number >= 10 and not is_other):
            return self._form(f"{number}{ordinal_suffix(number)}")
        return None

    def amount(self) -> WrittenForm | None:
        words, unit = self.words, self.unit
        if words[0] == "a" or words[0] in MULTIPLIERS:
            is_round = len(words) <= 1 + (words[0] == "a") or words[-1] in MULTIPLIERS
            is_vague = self.before in _VAGUE and self.before != "of" or words[0] in SCALES
            is_part = self.before == "of" and words[-1] in SCALES and self._is_fraction_of()
            if is_vague or is_part or (is_round and not unit):
                return None
            words = ["one", *words[words[0] == "a" :]]
        if words[0] == "point" and (not unit or self.before in _BEFORE_POINT - {"at"}):
            return None
        if [self.before, *words[:2]] == ["at", "one", "point"] and not (
            unit or words[-1] in SCALES
        ):
            return None
        if (text := _write_amount(words)) is None:
            return None
        if unit:
            return self._with_unit(text, unit)
        if _FIGURE.fullmatch(words[0]) or self._at(self.start - 1) in _UNITS:
            return None
        if self._range_unit().startswith(("dollar", "euro")):
            return self._form(_UNITS[self._range_unit()].format(text))
        # "Two and a half years" reads better in words.
        is_small = len(text) == 1 or (words[-1] == "half" and len(text) == 3)
        return self._form(text) if not is_small or self._is_measured() else None

    def digit_string(self) -> WrittenForm | None:
        """A room, a code or a telephone number, but not counting."""
        if not all(word in DIGITS for word in self.words) or self.unit:
            return None
        text = "".join(map(DIGITS.__getitem__, self.words))
        is_counting = text in "0123456789" or text in "9876543210" or len(set(text)) == 1
        is_room = len(text) == 3 and self.words[1] == "oh" and "0" not in text[::2]
        is_code = len(text) >= _MIN_DIGIT_STRING and not is_counting
        return self._form(text) if is_room or is_code else None

    def _with_unit(self, text: str, unit: str) -> WrittenForm | None:
        form = self._form(_UNITS[unit].format(text), unit)
        if "%" in form.text:
            return None if " " in text else form
        if not text.replace(",", "").isdigit():
            return form
        start = form.stop + (self._at(form.stop) == "and")
        stop = _run_end(self.phrase, start) if start < len(self.phrase) else start
        cents = read_cardinal([part for word in self.phrase[start:stop] for part in _parts(word)])
        if cents and cents < 100 and self._at(stop) in ("cents", "cent"):
            return WrittenForm(self.start, stop + 1, f"{form.text}.{cents:02}")
        # "Five dollars fifty" may be one price or two things.
        return None if cents and 10 <= cents < 100 and start == form.stop else form

    def _is_measured(self) -> bool:
        """Whether a number below ten is one that is written in digits."""
        if self._has_measure() or self._follows_month() and self.words != ["one"]:
            return True
        if self.before in _LABELS and self.after != "of" and not self.counts:
            return True
        other = self._range_end()
        if other is None or (self.words == ["one"] and self.before in DETERMINERS | {"no"}):
            return False
        is_timed = bool(other._following(_CLOCKS)) and other.time() is not None
        has_unit = other.unit or other._has_measure() or is_timed
        is_large = (read_cardinal(other.words) or 0) >= 10 and other.words[0] not in MULTIPLIERS
        return bool(has_unit or (self.after == "to" and self.words != ["one"] and is_large))

    def _has_measure(self) -> bool:
        return self.after in _MEASURES or f"{self.after} {self._at(self.stop + 1)}" in _MEASURES

    def _range_end(self) -> "_Run | None":
        """The second number of "five to ten" or "between five and ten"."""
        is_range = self.after in _RANGES and (self.after != "and" or self.before == "between")
        start = self.stop + 1
        stop = _run_end(self.phrase, start) if is_range and start < len(self.phrase) else start
        return _Run(self.phrase, start, stop) if 0 < stop - start <= _MAX_RUN_WORDS else None

    def _range_unit(self) -> str:
        """The unit that this number shares with the end of its range."""
        other = self._range_end()
        if other is None or not other.unit or other.amount() is None:
            return ""
        is_pronoun = self.words == ["one"] and self.before in DETERMINERS
        return "" if is_pronoun else other.unit

    def _is_fraction_of(self) -> bool:
        whole = self._at(self.start - 2).removesuffix("s")
        return whole in ("quarter", "half", "couple") or whole in ORDINALS

    def _follows_month(self) -> bool:
        is_verb_too = self.before in ("march", "may")
        return self.before in _MONTHS or (is_verb_too and self._at(self.start - 2) in _BEFORE_DATES)

    def _at(self, place: int) -> str:
        return self.phrase[place] if 0 <= place < len(self.phrase) else ""

    def _following(self, choices: dict[str, str]) -> str:
        two = f"{self.after} {self._at(self.stop + 1)}"
        return two if two in choices else self.after if self.after in choices else ""

    def _form(self, text: str, following: str = "") -> WrittenForm:
        return WrittenForm(self.start, self.stop + len(following.split()), text)


def _read_year(words: Sequence[str]) -> int | None:
    century = read_cardinal(words[:1])
    if century and 11 <= century <= 20 and (rest := read_pair(words[1:])):
        return int(f"{century}{rest}")
    year = read_cardinal(words) or 0
    is_in_hundreds = 1100 <= year < 2000 and words[1] == "hundred"
    return year if is_in_hundreds or 2000 <= year < 2100 else None


def _write_amount(words: list[str]) -> str | None:
    """A whole number or a decimal, which may be of millions."""
    if len(words) > 1 and words[-1] in SCALES and not set(words[:-1]) & set(SCALES):
        text = _write_amount(words[:-1])
        return None if text is None else f"{text} {words[-1]}"
    if len(words) == 1 and _FIGURE.fullmatch(words[0]):
        return words[0]
    fraction: str | None = ""
    if words[-3:] == ["and", "a", "half"] and not set(words) & MULTIPLIERS:
        words, fraction = words[:-3], "5"
    elif "point" in words:
        words, rest = words[: words.index("point")] or ["zero"], words[words.index("point") + 1 :]
        is_spelled = all(word in DIGITS for word in rest)
        fraction = "".join(map(DIGITS.__getitem__, rest)) if is_spelled else read_pair(rest)
    whole = read_cardinal(words)
    if whole is None or fraction is None:
        return None
    return f"{whole:,}" + f".{fraction}" * bool(fraction)
