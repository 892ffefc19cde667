"""All that English writes otherwise than it is spoken: numbers, initialisms and a few names."""

from collections.abc import Iterator, Sequence

from ..language import WrittenForm


def find_written_forms(words: Sequence[str]) -> Iterator[WrittenForm]:
    # Imported here, as every run loads the language and few need these.
    from .initialisms import find_fixed_form, find_initialism
    from .numbers import find_numbers

    start = 0
    while start < len(words):
        forms, stop = find_numbers(words, start)
        form = find_fixed_form(words, start)
        if form and form.stop >= stop:
            forms, stop = [form], form.stop
        elif not forms and stop == start + 1:
            form, stop = find_initialism(words, start)
            forms = [form] if form else []
        yield from forms
        start = stop
