"""The `punct_rewriter` component, which hands later components the restored text."""

import copy
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..errors import ConfigError
from ..text import chars
from ..text.marks import MARK_SPACE, OPENERS
from ..util.arrays import offsets
from .extensions import (
    PARAGRAPHS,
    SOURCE_IDX,
    get_cased,
    get_punct,
    has_offset,
    move_scores,
    register_extensions,
    restored_chars,
    sentence_offsets,
    store_values,
)
from .punct import set_sentence_starts


class PunctRewriter:
    """Builds a new Doc from a Doc that `punct` has annotated. It has no state."""

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        self._check_order()
        output = restored_chars(doc)
        moved_to = offsets(np.fromiter(map(len, output), dtype=np.int64, count=len(output)))
        # Not `make_doc`, whose length limit the added marks could pass.
        new = self._nlp.tokenizer(text := "".join(output))
        if doc.has_annotation("SENT_START"):
            set_sentence_starts(new, moved_to[sentence_offsets(doc)])
        if doc.ents:
            new.ents = filter_spans(_move_spans(doc.ents, new, moved_to))
        for name, group in doc.spans.items():
            new.spans[name] = _move_spans(group, new, moved_to, with_mark=name == PARAGRAPHS)
        new.cats = dict(doc.cats)
        new.user_data = {k: copy.copy(v) for k, v in doc.user_data.items() if not has_offset(k)}
        new._context = doc._context
        starts = new.to_array("IDX").astype(np.int64) if len(new) else np.zeros(0, dtype=np.int64)
        sources = moved_to.searchsorted(starts, side="right") - 1
        # An added mark has no place of its own, and maps to the end of the word before it.
        # The other tokens of a written form, such as "$150", map to its start.
        is_mark = (chars.classify(chars.encode(text)[starts]) & (chars.MARK | chars.SPACE)) > 0
        sources += (starts > moved_to[sources]) & is_mark
        store_values(new, SOURCE_IDX, starts.tolist(), sources.tolist())
        move_scores(doc, new, moved_to)
        return new

    def _check_order(self) -> None:
        """A component that listens to an encoder before us would read a tensor that is gone."""
        components = [component for _, component in self._nlp.pipeline]
        place = next((n for n, component in enumerate(components) if component is self), 0)
        names = self._nlp.pipe_names
        for name, component in zip(names[:place], components, strict=False):
            if later := set(getattr(component, "listening_components", ())) & set(names[place:]):
                raise ConfigError(
                    f"'{names[place]}' makes a new Doc, so it must come before '{name}', which "
                    f"'{min(later)}' reads: use nlp.add_pipe('punct', first=True) and "
                    "nlp.add_pipe('punct_rewriter', after='punct')"
                )

    def __setstate__(self, state: dict[str, Language]) -> None:
        vars(self).update(state)
        register_extensions()


def _move_spans(
    spans: Iterable[Span], new: Doc, moved_to: NDArray, *, with_mark: bool = False
) -> list[Span]:
    """The same words in the new Doc, by default without a mark that was added after them."""
    moved = []
    for span in spans:
        start, end = moved_to[span.start_char], moved_to[span.end_char]
        # The mark is that of the last word that is left.
        left = (token for token in list(span)[::-1] if moved_to[token.idx] < end)
        if (last := next(left, None)) is None:
            continue
        if not with_mark:
            # Nor does it take in the space before that mark, or a "¿" that was added.
            end -= len(get_punct(last))
            end -= get_cased(last).endswith(MARK_SPACE) and not last.is_space
            start += get_cased(span[0])[:1] in OPENERS and span[0].text[0] not in OPENERS
        labels = (span.label, span.kb_id)
        if found := new.char_span(start, end, *labels, alignment_mode="expand", span_id=span.id):
            moved.append(found)
    return moved
