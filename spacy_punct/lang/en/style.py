"""One house style for abbreviations and dashes, so that the model learns one answer."""

import re

from ..neutral import space_marks

_TITLE = re.compile(r"\b(Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|vs)(?=[ ,])")
_GETS_PERIODS = re.compile(r"(?<![\w.$/-])(US|DC)(?![\w$/])\.?")
_CLOCK = re.compile(r"(?<=\d )([ap])m\b\.?|(?<=\d )([AP])\.?M\b\.?")
_LATIN = re.compile(r"(?<= )(?:e(g)|i(e))\.?(?=[ ,])")
_LOSES_PERIODS = re.compile(r"(?<![\w.])(U\.[KN]|E\.U|U\.S\.A|U\.S\.S\.R|T\.V|O\.K|A\.I|Ph\.D)\.")
# After a dropped period, one of these shows that the period also ended the sentence.
_NEXT_SENTENCE = re.compile(
    r"[\"”)]*(?:$| (?:The|It|He|She|They|We|I|But|And|So|This|That|In|There|You|A)\b)"
)
_LONE_I = re.compile(r"(?<= )i(?= |['’](?:m|ve|ll|d)\b)")


def apply_style(paragraph: str) -> str:
    """Rewrite a paragraph in the style that docs/training.md describes."""
    text = _LOSES_PERIODS.sub(_without_periods, space_marks(paragraph))
    text = _GETS_PERIODS.sub(lambda match: ".".join(match[1]) + ".", text)
    text = _CLOCK.sub(lambda match: (match[1] or match[2]).lower() + ".m.", text)
    text = _LATIN.sub(lambda match: "e.g." if match[1] else "i.e.", text)
    text = _TITLE.sub(r"\1.", text)
    return _LONE_I.sub("I", text)


def _without_periods(match: re.Match[str]) -> str:
    ends_sentence = _NEXT_SENTENCE.match(match.string, match.end())
    return match[1].replace(".", "") + ("." if ends_sentence else "")
