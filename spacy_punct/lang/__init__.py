"""A module for each language, and the registry of them."""

import re
from functools import cache
from importlib import import_module

from ..errors import ConfigError
from ..text.typography import PLAIN, Typography
from .language import Language
from .neutral import make_language

# Each is the name of a module here that defines `LANGUAGE`.
CODES = ("en", "es", "de", "fr", "pt", "it", "nl", "pl", "ru", "uk", "cs", "sv")
# spaCy's code for text in any language.
ANY = "xx"
# Turkish and Azerbaijani have an i with a dot and one without.
_TYPOGRAPHY = dict.fromkeys(("tr", "az"), Typography(small_letters="iı", capitals="İI"))
# ISO 639-1.
TWO_LETTER_CODES = frozenset(
    """aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da
    de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz
    ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln
    lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi
    pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti
    tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu""".split()
)
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")


def language_code(tag: str) -> str:
    """The language of a tag such as "de" or "pt-BR"."""
    match = _TAG.fullmatch(tag.strip().lower()) if isinstance(tag, str) else None
    if not match:
        raise ConfigError(f"{tag!r} is not a language code: give one such as {', '.join(CODES)}")
    return ANY if match[1] == "mul" else match[1]


@cache
def get_language(tag: str) -> Language:
    """A language without a module gets the rules that hold in any."""
    code = language_code(tag)
    if code not in CODES:
        return make_language(code, f"'{code}'", typography=_TYPOGRAPHY.get(code, PLAIN))
    language: Language = import_module(f".{code}", __name__).LANGUAGE
    return language
