"""A notebook's view of what was changed, shaded by how sure the model was."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from .word import Word

# A heading or None, the input text, and its words.
Section = tuple[str | None, str, Sequence[Word]]

SURROGATE = re.compile("[\ud800-\udfff]")

_SURE, _LIKELY = 0.9, 0.6
_STYLE = """
.spacy-punct { font: 17px/1.8 system-ui, sans-serif; max-width: 46em; margin: 1em auto;
  padding: 0.5em 1em; color: #1a1a1a; background: #fff }
.spacy-punct p { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 0 1em }
.spacy-punct h2 { font-size: 0.85em; margin: 0; color: #555 }
.spacy-punct .key { font-size: 0.8em; color: #444; border-bottom: 1px solid #ddd;
  padding-bottom: 0.5em; white-space: normal }
.spacy-punct ins, .spacy-punct .key span { text-decoration: none; font-weight: 700;
  padding: 0 0.2em; border-radius: 3px }
.spacy-punct mark { color: inherit; font-weight: 600; border-radius: 3px }
.spacy-punct .sure { background: #d9f0dc }
.spacy-punct .likely { background: #ffe49a }
.spacy-punct .doubtful { background: #ffab91; box-shadow: 0 2px 0 #b3300a }
.spacy-punct .maybe { border-right: 2px dotted #b3300a }
"""
_KEY = (
    '<p class="key">Added marks and changed case: <span class="sure">90% or more</span> '
    '<span class="likely">60 to 90%</span> <span class="doubtful">under 60%</span>. '
    'A dotted <i class="maybe">edge</i> shows where a mark was nearly added. '
    "Point at a change for its score.</p>"
)


def render_fragment(sections: Iterable[Section]) -> str:
    body = "".join(
        (f"<h2>{escape(heading)}</h2>" if heading else "")
        + f'<p dir="auto">{_render_words(source, words)}</p>'
        for heading, source, words in sections
    )
    return f'<style>{_STYLE}</style><div class="spacy-punct">{_KEY}{replace_surrogates(body)}</div>'


def replace_surrogates(text: str) -> str:
    """Half of a surrogate pair, which a JSON escape can bring in, has no UTF-8 encoding."""
    return SURROGATE.sub("\ufffd", text)


def _render_words(source: str, words: Sequence[Word]) -> str:
    parts: list[str] = []
    for before, word in zip([None, *words], words, strict=False):
        if not word.cased and not word.punct:
            continue
        html = _render_case(word)
        if word.punct:
            html += _shade("ins", word.punct, word.score)
        elif word.score < _LIKELY:
            html = f'<span class="maybe" title="no mark: {word.score:.0%}">{html}</span>'
        gap = source[before.end : word.start] if before and parts and word.cased else ""
        parts += [gap, html]
    return "".join(parts)


def _render_case(word: Word) -> str:
    if word.cased in (word.text, ""):
        return escape(word.cased)
    if len(word.cased) != len(word.text):
        return _shade("mark", word.cased, word.case_score)
    return "".join(
        escape(new) if new == old else _shade("mark", new, word.case_score)
        for old, new in zip(word.text, word.cased, strict=True)
    )


def _shade(tag: str, text: str, score: float) -> str:
    level = "sure" if score >= _SURE else "likely" if score >= _LIKELY else "doubtful"
    return f'<{tag} class="{level}" title="{score:.0%}">{escape(text)}</{tag}>'
