"""The values of English number words."""

from collections.abc import Sequence

DIGITS = {
    word: str(n)
    for n, word in enumerate("zero one two three four five six seven eight nine".split())
} | {"oh": "0", "o": "0"}
TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
# These stay words after digits, as in "3 million".
SCALES = {"million": 10**6, "billion": 10**9, "trillion": 10**12}
MULTIPLIERS = frozenset(["hundred", "thousand", *SCALES])
_CARDINALS = frozenset([*DIGITS, *TEENS, *TENS, *MULTIPLIERS]) - {"oh", "o"}
# From each ordinal to its cardinal.
ORDINALS = {
    **dict(zip("first second third fourth fifth".split(), list(DIGITS)[1:], strict=False)),
    **{"eighth": "eight", "ninth": "nine", "twelfth": "twelve"},
    **{word + "th": word for word in ("six", "seven", "hundred", *TEENS) if word != "twelve"},
    **{word[:-1] + "ieth": word for word in TENS},
}
DECADES = {word[:-1] + "ies": word for word in TENS}


def is_number_word(word: str) -> bool:
    return word in _CARDINALS


def read_cardinal(words: Sequence[str]) -> int | None:
    """The number that the words are together, if they are exactly one."""
    for place, word in enumerate(words):
        if word in SCALES:
            rest = words[place + 1 + (list(words[place + 1 : place + 2]) == ["and"]) :]
            high, low = read_cardinal(words[:place]), read_cardinal(rest) if rest else 0
            if not high or high >= 10_000 or low is None or low >= SCALES[word]:
                return None
            return high * SCALES[word] + low
    # text2num would read "twenty and five" and "zero five" too.
    for before, word in zip(["", *words], words, strict=False):
        is_link = word == "and" and before in MULTIPLIERS
        if not (is_link or word in _CARDINALS) or (word == "zero" and len(words) > 1):
            return None
    from text_to_num import text2num

    try:
        return int(text2num(" ".join(words), "en")) if words else None
    except ValueError:
        return None


def read_pair(words: Sequence[str]) -> str | None:
    """The two digits that end a year or a time: "oh five", "twelve" or "forty two"."""
    if len(words) == 2 and DIGITS.get(words[0]) == "0" and DIGITS.get(words[1], "0") != "0":
        return "0" + DIGITS[words[1]]
    value = read_cardinal(words)
    return str(value) if value and 10 <= value < 100 else None


def ordinal_suffix(number: int) -> str:
    return "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
