"""spaCy's Examples and Docs as the punctuated text that training and scoring read."""

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..lang import get_language
from ..text.labels import bare_words
from ..text.words import BLANK_LINE, Words
from ..training.documents import sentences_of
from ..training.passages import Passage
from .extensions import register_own_extensions


def make_example(vocab: Vocab, sentences: list[str], fold: int | None = None) -> Example:
    """Both Docs hold the bare words, and the reference holds the sentences too."""
    register_own_extensions()
    gold = Passage(sentences).text
    words = bare_words(gold)
    spaces = [number < len(words) for number in range(1, len(words) + 1)]
    predicted = Doc(vocab, words=words, spaces=spaces)
    reference = predicted.copy()
    reference._.punct_gold, reference._.punct_fold = gold, fold
    return Example(predicted, reference)


def gold_sentences(reference: Doc, lang: str | None = None) -> list[str]:
    """The punctuated sentences of an ordinary Doc or of one from `make_example`.

    A Doc that has no sentences is split by rule. One with neither marks nor capitals gives none.
    """
    if (gold := reference._.punct_gold) is not None:
        return str(gold).splitlines()
    words = Words(reference.text)
    if not (words.mark.any() or words.key_upper.any()):
        return []
    if reference.has_annotation("SENT_START"):
        sentences = [" ".join(sentence.text.split()) for sentence in reference.sents]
    else:
        paragraphs = [" ".join(text.split()) for text in BLANK_LINE.split(words.text)]
        sentences = sentences_of(paragraphs, get_language(lang or "en"))
    return [sentence for sentence in sentences if len(Words(sentence))]
