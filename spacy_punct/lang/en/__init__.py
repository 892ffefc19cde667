"""English."""

from ..language import Language
from . import asr_noise, normalize, sentences, style

LANGUAGE = Language(
    code="en",
    split_sentences=sentences.split_sentences,
    apply_style=style.apply_style,
    normalize=normalize.normalize,
    split_run_ons=normalize.split_run_ons,
    add_asr_noise=asr_noise.add_asr_noise,
    titles=frozenset("mr mrs ms dr st jr sr prof inc vs".split()),
    name_prefixes=("o'", "d'"),
)
