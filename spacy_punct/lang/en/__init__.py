"""English."""

from pathlib import Path

from ..language import Disfluencies, Language
from . import asr_noise, disfluencies, function_words, normalize, sentences, style, written_forms
from .phrases import PHRASES

LANGUAGE = Language(
    code="en",
    name="English",
    split_sentences=sentences.split_sentences,
    apply_style=style.apply_style,
    normalize=normalize.normalize,
    split_run_ons=normalize.split_run_ons,
    add_asr_noise=asr_noise.add_asr_noise,
    titles=frozenset("mr mrs ms dr st jr sr prof inc vs".split()),
    name_prefixes=("o'", "d'"),
    abbreviations=sentences.ABBREVIATIONS,
    function_words=function_words.FUNCTION_WORDS,
    phrases=PHRASES,
    written_forms=written_forms.find_written_forms,
    disfluencies=Disfluencies(
        disfluencies.is_filler, disfluencies.find_repeats, disfluencies.takes_comma
    ),
    paragraph_weights=Path(__file__).with_name("paragraphs.json"),
)
