"""The `paragraphs` option: a blank line at shifts of topic and long pauses, at readable lengths.

A linear model scores each sentence end by the words that open the next sentence, and by how many
words the two sides share. The best set of breaks then weighs those scores against lengths.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise, starmap
from pathlib import Path

import numpy as np

from ..lang import get_language
from ..lang.language import Language
from ..model.pauses import Pauses
from ..text.chars import UNSPACED_RANGES
from ..text.edits import Edit, moved_offsets, splice
from ..text.marks import one_line
from ..text.quotes import in_quotation
from ..text.result import Result
from ..text.words import count_words
from ..util.cuts import cheapest_cuts

# Lengths in words: the best, and those outside which a paragraph pays for each word.
_BEST_WORDS, _MIN_WORDS, _MAX_WORDS = 75, 40, 150
# In log-odds: what half or twice the best length costs, and what each word out of bounds does.
_PRICE_OF_DOUBLING, _PRICE_OF_WORD = 0.5, 0.2
_PRICE_OF_BREAK, _PRICE_IN_QUOTATION = 1.0, 1000.0
# Each second of a pause after the first half adds this to the log-odds of a break.
_BIAS_PER_SECOND, _USUAL_PAUSE = 1.5, 0.5
# The numbers of sentences on each side whose words are compared.
_WINDOWS = (1, 3)
_STEM_LETTERS = 5
_WORD_FEATURES = ("opens ", "follows ", "early ")
_LETTER = rf"[^\W{UNSPACED_RANGES}]"
_WORD = re.compile(rf"[{UNSPACED_RANGES}]|{_LETTER}(?:{_LETTER}|')*")


def add_paragraphs(
    result: Result, pauses: Pauses | None, language: Language, *, spares_quotations: bool = False
) -> Result:
    """The result with a blank line in place of the white space between its new paragraphs."""
    if len(result.rows) <= _MIN_WORDS and pauses is None:
        return result
    spans, text = result.sentence_spans, result.text
    bias, ends_turn = np.zeros(len(spans)), np.zeros(len(spans), dtype=bool)
    if pauses is not None and len(spans):
        ends = spans[:, 1].searchsorted(pauses.end, side="right") - 1
        is_between = (ends >= 0) & (spans[ends, 1] == pauses.end)
        bias[ends[is_between]] = np.maximum(pauses.silence[is_between] - _USUAL_PAUSE, 0)
        ends_turn[ends[is_between]] = pauses.changes_label[is_between]
    if spares_quotations:
        bias -= _PRICE_IN_QUOTATION * in_quotation(text, result.offsets[spans[:, 1]])
    blank_line = "\r\n\r\n" if "\r\n" in text else "\n\n"
    edits, places = [], result.offsets[spans].tolist()
    # Whoever shows the speakers' labels starts a paragraph at each.
    edges = {own.stop for own in result.paragraph_sentences} | {*np.flatnonzero(ends_turn) + 1}
    for own in starmap(range, pairwise([0, *sorted(edges)])):
        sentences = result.sentences[own.start : own.stop]
        for cut in find_breaks(sentences, language, _BIAS_PER_SECOND * bias[own.start : own.stop]):
            (start, end), (next_start, next_end) = places[own[cut] : own[cut] + 2]
            gap_start = start + len(text[start:end].rstrip())
            gap_end = next_end - len(text[next_start:next_end].lstrip())
            if gap_start < gap_end:
                edits.append(Edit(gap_start, gap_end, blank_line))
    text, moved_to = splice(text, edits), moved_offsets(len(text), edits)
    return replace(result, text=text, offsets=moved_to[result.offsets])


def find_breaks(
    sentences: Sequence[str], language: Language, bias: np.ndarray | None = None
) -> list[int]:
    """The sentences to break after. `bias` is added to the log-odds of a break after each."""
    weights = _load_weights(language.paragraph_weights)
    scores = [
        sum(weights.get(name, 0) * value for name, value in features.items())
        for features in describe_gaps(sentences, language)
    ]
    # Each place competes with the passage's others, so that any style gets readable lengths.
    mean = sum(scores) / max(len(scores), 1)
    gains = np.append(scores, 0) - mean - _PRICE_OF_BREAK + (0 if bias is None else bias)
    n_words = [0, *accumulate(count_words(one_line(sentence)) for sentence in sentences)]
    return cheapest_cuts(
        (-gains).tolist()[: len(sentences)],
        lambda first, last: n_words[last + 1] - n_words[first + 1] <= 2 * _MAX_WORDS,
        lambda first, last: _length_cost(n_words[last + 1] - n_words[first]),
    )


def describe_gaps(sentences: Sequence[str], language: Language) -> Iterator[dict[str, float]]:
    """The features of each place between two sentences. Stored weights depend on them."""
    words = [_WORD.findall(sentence.lower().replace("’", "'")) or [""] for sentence in sentences]
    stems = [
        {word[:_STEM_LETTERS] for word in own if word not in language.function_words}
        for own in words
    ]
    for n in range(1, len(sentences)):
        before, after = words[n - 1], words[n]
        features = {
            f"opens {after[0]}": 1.0,
            f"opens {' '.join(after[:2])}": 1.0,
            f"follows {before[0]}": 1.0,
            f"follows {' '.join(before[:2])}": 1.0,
            **{f"early {word}": 1.0 for word in after[1:6]},
            "after a question": float("?" in sentences[n - 1][-2:]),
            "before a question": float("?" in sentences[n][-2:]),
            "length before": math.log(len(before) / 16),
            "length after": math.log(len(after) / 16),
        }
        for size in _WINDOWS:
            left, right = (
                set().union(*stems[max(n - size, 0) : n]),
                set().union(*stems[n : n + size]),
            )
            features[f"shared in {size}"] = len(left & right) / math.sqrt(
                len(left) * len(right) + 1
            )
        yield features


def _length_cost(n_words: int) -> float:
    outside = max(_MIN_WORDS - n_words, n_words - _MAX_WORDS, 0)
    doublings = math.log2(max(n_words, _MIN_WORDS) / _BEST_WORDS)
    return _PRICE_OF_DOUBLING * doublings**2 + _PRICE_OF_WORD * outside


@cache
def _load_weights(path: Path | None) -> Mapping[str, float]:
    """A language without weights takes those of English that are not for particular words."""
    if path is None:
        english = _load_weights(get_language("en").paragraph_weights)
        return {name: w for name, w in english.items() if not name.startswith(_WORD_FEATURES)}
    weights: dict[str, float] = json.loads(path.read_text(encoding="utf-8"))
    return weights
