"""AEDA as a spaCy augmenter, which keeps an Example's annotations valid."""

import copy
import random
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDS
from spacy.language import Language
from spacy.symbols import PUNCT
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.util import registry

from ..pipeline.extensions import has_offset
from ..text.aeda import AEDA_MARKS, Aeda

Augmenter = Callable[[Language, Example], Iterator[Example]]

_ATTRS = "NORM LEMMA MORPH TAG POS DEP HEAD SENT_START ENT_IOB ENT_TYPE ENT_KB_ID ENT_ID".split()
_POS, _DEP, _HEAD, _SENT_START, _IOB = map(
    _ATTRS.index, ("POS", "DEP", "HEAD", "SENT_START", "ENT_IOB")
)
_ATTR_IDS = [IDS[name] for name in _ATTRS]
_LAYOUT_IDS = [IDS[name] for name in ("ORTH", "SPACY", "IDX")]
_OUTSIDE = 2


@registry.augmenters("spacy_punct.aeda.v1")
def make_aeda_augmenter(
    ratio: float = 0.3,
    marks: Sequence[str] | str = AEDA_MARKS,
    level: float = 1.0,
    copies: int = 1,
    keep_original: bool = True,
    seed: int | None = 0,
) -> Augmenter:
    """Its generator lives as long as it does, so each epoch draws fresh marks."""
    settings = Aeda(ratio, tuple(marks), level, copies, keep_original)
    rng = random.Random(seed)

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        for is_augmented in settings.plan(rng):
            yield augment_example(nlp, example, settings, rng) if is_augmented else example

    return augment


def augment_example(nlp: Language, example: Example, settings: Aeda, rng: random.Random) -> Example:
    reference, predicted = example.reference, example.predicted
    text = reference.text
    is_same_text = predicted.text == text
    free = _free_offsets(reference)
    if is_same_text:
        free &= _free_offsets(predicted)
    marks = settings.draw(text, rng, free)
    new = _insert(reference, marks)
    return Example(_insert(predicted, marks) if is_same_text else nlp.make_doc(new.text), new)


def _free_offsets(doc: Doc) -> set[int]:
    """The offsets of the tokens that are not inside an entity or a span."""
    spans = [*doc.ents, *(span for group in doc.spans.values() for span in group)]
    offsets = set(doc.to_array("IDX").tolist()) if len(doc) else set()
    return offsets.difference(token.idx for span in spans for token in span[1:])


def _insert(doc: Doc, marks: dict[int, str]) -> Doc:
    """A copy of the Doc with each mark as a token, before the token at its offset."""
    words: list[Any] = []
    spaces, old_rows, mark_rows = [], [], []
    # Making Token objects would be much slower.
    for key, space, offset in doc.to_array(_LAYOUT_IDS).tolist():
        if offset in marks:
            mark_rows.append(len(words))
            words.append(marks[offset])
            spaces.append(True)
        old_rows.append(len(words))
        words.append(key)
        spaces.append(bool(space))
    new = Doc(doc.vocab, words=words, spaces=spaces)
    if words:
        _copy_token_attributes(doc, new, np.array(old_rows), np.array(mark_rows, dtype=np.int64))
    starts = [*old_rows, len(words)]
    for name, group in doc.spans.items():
        spans = [
            Span(
                new,
                starts[s.start],
                starts[s.end - 1] + 1 if len(s) else starts[s.start],
                s.label,
                kb_id=s.kb_id,
                span_id=s.id,
            )
            for s in group
        ]
        new.spans[name] = SpanGroup(new, name=name, attrs=copy.deepcopy(group.attrs), spans=spans)
    new.cats = dict(doc.cats)
    new.user_data = {_move_key(k, marks): copy.deepcopy(v) for k, v in doc.user_data.items()}
    return new


def _copy_token_attributes(doc: Doc, new: Doc, old_rows: np.ndarray, marks: np.ndarray) -> None:
    """A mark hangs on the token before it, and so stays in that token's sentence."""
    old = doc.to_array(_ATTR_IDS).view(np.int64)
    if len(doc) > 1 and np.count_nonzero(old[:, 1:]) == old[0, _SENT_START] == 1:
        # Only a tokenizer has seen it, as is usual in classification, and that sets only norms.
        norms: Any = np.zeros(len(new), dtype=np.uint64)
        norms[old_rows] = old[:, 0].view(np.uint64)
        new.from_array(_ATTR_IDS[:1], norms)
        return
    table = np.zeros((len(new), len(_ATTRS)), dtype=np.int64)
    table[old_rows] = old
    table[old_rows, _HEAD] = old_rows[np.arange(len(doc)) + old[:, _HEAD]] - old_rows
    anchors = np.where(marks > 0, marks - 1, 1)
    table[marks, _POS] = np.where(table[anchors, _POS], PUNCT, 0)
    table[marks, _IOB] = np.where(table[marks + 1, _IOB], _OUTSIDE, 0)
    attached = table[anchors, _DEP] != 0
    table[marks, _DEP] = attached * np.uint64(new.vocab.strings.add("punct")).astype(np.int64)
    table[marks, _HEAD] = attached * (anchors - marks)
    has_sentences = len(doc) == 1 or old[1:, _SENT_START].any()
    table[marks, _SENT_START] = -1 * has_sentences
    if len(marks) and marks[0] == 0:
        table[:2, _SENT_START] = 1, -1 * has_sentences
    # spaCy takes sentences from the parse if there is one, and refuses to be given both.
    is_set = np.array(table.any(axis=0))
    is_set[_HEAD] = is_set[_DEP]
    is_set[_SENT_START] = has_sentences and not is_set[_DEP]
    columns = np.flatnonzero(is_set).tolist()
    values: Any = table[:, columns].copy().view(np.uint64)
    new.from_array([_ATTR_IDS[column] for column in columns], values)


def _move_key(key: Any, marks: dict[int, str]) -> Any:
    """The key of a token's or a span's extension holds its offsets."""
    if not has_offset(key):
        return key
    offsets, added = list(marks), np.cumsum([0, *(len(m) + 1 for m in marks.values())]).tolist()
    end = None if key[3] is None else key[3] + added[bisect_left(offsets, key[3])]
    return (*key[:2], key[2] + added[bisect_right(offsets, key[2])], end, *key[4:])
