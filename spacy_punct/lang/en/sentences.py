"""Find the sentence ends in punctuated English, by rule."""

import re

# These stand before a name or a number, so their period does not end a sentence.
_PREFIXES = frozenset(
    """mr mrs ms dr prof st mt ft sen sens rep reps gov gen lt col sgt capt cpl maj adm cmdr rev
    hon pres supt messrs v vs cf e.g i.e approx ca fig vol pp jan feb aug sept oct
    nov dec""".split()
)
# These can end a sentence, which only the next word shows.
_SUFFIXES = frozenset("inc corp co ltd bros jr sr etc ave blvd dept calif fla al".split())
ABBREVIATIONS = _PREFIXES | _SUFFIXES
_OPENERS = frozenset(
    """a after also although an and are as at because but can did do does for he her here his how
    however i if in is it its many meanwhile my no now oh okay on our she since so some thank that
    the their then there these they this those we well what when where which while who why with
    yeah yes yet you""".split()
)
_GAP = re.compile(r"""([.?!…]+)["”’')\]]*(\s+)(?=["“‘'(\[$£€]*(\w+)(\.?))""")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_LAST_WORD = re.compile(r"[\w.'’&]*$")


def split_sentences(paragraph: str) -> list[str]:
    """Cut a paragraph into its sentences."""
    sentences, start = [], 0
    for gap in _GAP.finditer(paragraph):
        if _ends_sentence(paragraph, gap):
            sentences.append(paragraph[start : gap.start(2)].strip())
            start = gap.end(2)
    sentences.append(paragraph[start:].strip())
    return [sentence for sentence in sentences if sentence]


def _ends_sentence(paragraph: str, gap: re.Match[str]) -> bool:
    mark, following = gap[1], gap[3]
    if following.islower() and following.isascii():
        return False
    if mark != ".":
        return True
    before = paragraph[max(gap.start() - 12, 0) : gap.start()].rpartition(" ")[2]
    word = before if before.isalpha() else _LAST_WORD.search(before)[0]  # type: ignore[index]
    if word.lower() in _PREFIXES and (not word.isupper() or len(word) == 1):
        return False
    if word.lower() in ("no", "nos"):
        return not following[0].isdigit()
    if word.lower() in _SUFFIXES or (word != "I" and _INITIALS.fullmatch(word)):
        return following.lower() in _OPENERS and not (len(following) == 1 and gap[4])
    return True
