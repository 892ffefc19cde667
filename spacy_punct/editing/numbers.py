"""The `numbers` option: numbers and spelled letters in their written form."""

from ..lang.language import WrittenForms
from ..text.words import Words
from .draft import Draft
from .phrases import find_phrases, join_words


def write_numbers(draft: Draft, forms: WrittenForms) -> Draft:
    words = Words(draft.seen)
    keys = words.keys()
    changes = [
        join_words(words, phrase[first], phrase[stop - 1], text)
        for phrase in find_phrases(words, draft.pauses)
        for first, stop, text in forms(keys[phrase.start : phrase.stop])
    ]
    return draft.changed(changes, is_final=True)
