"""The registered factories. Every `spacy.blank()` imports this module, so it must stay light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..inference.defaults import AUTO
from ..inference.options import PARTS, Options
from . import architectures, scorer  # noqa: F401  (the default config names their functions)
from .extensions import register_own_extensions
from .language import language_of
from .punct import Punct
from .rewriter import PunctRewriter

register_own_extensions()


@Language.factory(
    "punct",
    assigns=[
        "token.is_sent_start",
        "doc.sents",
        "doc._.restored_text",
        "doc._.restored_sents",
        "token._.punct",
        "token._.cased",
        "token._.punct_score",
    ],
    default_config={
        "model": {"@architectures": "spacy_punct.Pretrained.v1", "name": AUTO},
        "device": "auto",
        "glossary": [],
        "restore": list(PARTS),
        "marks": None,
        "bias": 0.0,
        "max_sentence_chars": None,
        "overwrite": False,
        "repair": False,
        "paragraphs": False,
        "numbers": False,
        "clean": False,
        "scorer": {"@scorers": "spacy_punct.scorer.v1"},
    },
    default_score_weights={"punct_marks_f": 0.5, "punct_boundary_f": 0.25, "punct_upper_f": 0.25},
)
def make_punct(
    nlp: Language,
    name: str,
    model: Model,
    device: str,
    glossary: list[str],
    restore: list[str] | str,
    marks: list[str] | str | None,
    bias: float,
    max_sentence_chars: int | None,
    overwrite: bool,
    scorer: Callable[..., dict[str, Any]] | None,  # noqa: F811
    repair: bool = False,
    paragraphs: bool = False,
    numbers: bool = False,
    clean: bool = False,
) -> Punct:
    """Restores punctuation, sentence boundaries and case, and leaves the Doc's text as it is."""
    options = Options(
        glossary,
        restore,
        marks,
        bias,
        max_sentence_chars,
        overwrite,
        repair=repair,
        paragraphs=paragraphs,
        numbers=numbers,
        clean=clean,
        lang=language_of(nlp),
    )
    # Only a pipeline that is being loaded lists a component in its meta before it has it.
    is_saved = name in nlp._meta.get("components", ())
    punct = Punct(
        nlp.vocab, model, name, options=options, device=device, scorer=scorer, is_saved=is_saved
    )
    if not is_saved:
        punct.credit_sources(nlp)
    return punct


@Language.factory(
    "punct_rewriter",
    requires=["doc._.restored_text"],
    assigns=["token._.source_idx"],
    retokenizes=True,
)
def make_punct_rewriter(nlp: Language, name: str) -> PunctRewriter:
    """Hands later components a new Doc of the restored text."""
    return PunctRewriter(nlp)
