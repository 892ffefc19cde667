"""Speaker labels at the start of a line, such as `Lee, Ann:` or `Bob Ray (he/him):`."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = r"[^\W\d_][\w.'’@-]{0,40}+"
_ASIDE = r" ?\([^()]{1,40}\)"
NAME = rf"{_WORD}(?:(?:,| [-|/&])? (?:{_WORD}|#?\d{{1,4}}(?!:?\d))){{0,5}}(?:{_ASIDE}){{0,2}}"
LABEL = re.compile(
    r"\s*+(?P<turn>>>+\s*|[-–—](?![-\d])\s*)?"
    r"(?:(?:\[(?P<boxed>[^\[\]]{1,40})\]:|[\[(](?P<numbered>(?i:speaker|spk)[ _]?[\d?]+)[\])]"
    rf"|(?P<bracketed>\[{NAME}\])(?=\s++\S)"
    rf"|(?P<bold>\*\*)?(?P<name>{NAME})(?(bold)(?::\*\*|\*\*:)| ?:))(?!\S)\s*)?"
)
# The words of a name that need no capital.
_PARTICLES = frozenset("al bin da de del den der di du el la le of to van von - | / &".split())
_MAX_UNNAMED_LINES = 5


def looks_like_name(text: str, max_words: int = 3) -> bool:
    """Whether it is capitalised or numbered, as `Ann Lee` and `speaker 2` are."""
    words = [word for word in re.sub(_ASIDE, "", text).split() if word not in _PARTICLES]
    is_capitalised = all(word != word.lower() or word.lstrip("#").isdigit() for word in words)
    is_numbered = bool(re.fullmatch(r"[^\W\d]\S* ?\d+", text))
    return 0 < len(words) <= max_words and (is_capitalised or is_numbered)


def speaker_of(label: re.Match[str], names: set[str]) -> str | None:
    """Who a match of `LABEL` names, if anyone."""
    if (name := label["name"] or label["bracketed"]) in names:
        return name.strip("[]")
    return label["boxed"] or label["numbered"]


def speaker_names(lines: Iterable[str], *, expects_labels: bool = False) -> set[str]:
    """Which of the things that stand at the start of a line as a label does are names."""
    seen: Counter[str] = Counter()
    bracketed: Counter[str] = Counter()
    n_lines = last_labelled = 0
    for n_lines, line in enumerate(lines, 1):
        if (label := LABEL.match(line)) and label["name"]:
            seen[label["name"]] += 1
            last_labelled = n_lines
        elif label and label["bracketed"]:
            bracketed[label["bracketed"]] += 1
    # Sounds stand in brackets too, but not before every line.
    if bracketed.total() == n_lines > len(bracketed):
        return set(bracketed)
    # A word such as "Thus:" may be the only one, far into a file whose speakers are not named.
    if seen.total() == 1 and last_labelled > _MAX_UNNAMED_LINES:
        seen = Counter(name for name in seen if not re.fullmatch(r"[A-Z]?[a-z]+", name))
    sizes = {name: len(re.sub(_ASIDE, "", name).split()) for name in seen}
    # Where one name is in lower case, or every line has a label, case is no evidence.
    is_lower = any(n > 1 and sizes[name] == 1 and name.islower() for name, n in seen.items())
    is_all = seen.total() == n_lines > 1
    return {
        name
        for name, count in seen.items()
        if looks_like_name(name, 6 if count > 1 or expects_labels else 3)
        or (sizes[name] == 1 and (is_lower or expects_labels))
        or (sizes[name] <= 2 + expects_labels and count > 1)
        or (sizes[name] <= 3 and is_all)
    }
