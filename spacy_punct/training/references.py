"""Punctuated files as reference texts, each with a sentence a line."""

import random
from pathlib import Path

from ..errors import InputError
from ..lang import ANY
from ..text.marks import space_dashes
from ..text.words import Words
from .documents import Corpus, sentences_of


def read_references(
    path: Path, *, sentence_lines: bool = False, shuffle: int = 0, seed: int = 0, lang: str = "en"
) -> list[str]:
    """A text a document, or with `shuffle` texts of that many random sentences.

    With `sentence_lines`, each line is taken as one sentence instead of a paragraph.
    """
    texts, corpus = [], Corpus.open(path, lang)
    for file in corpus.files:
        for document in corpus.read(file):
            sentences = (
                map(space_dashes, document)
                if sentence_lines
                else sentences_of(document, corpus.language_of(file))
            )
            texts.append([sentence for sentence in sentences if len(Words(sentence))])
    if shuffle:
        pool = [sentence for text in texts for sentence in text]
        random.Random(seed).shuffle(pool)
        texts = [pool[start : start + shuffle] for start in range(0, len(pool), shuffle)]
    if not any(texts):
        raise InputError(f"{path}: holds no text")
    return ["\n".join(text) for text in texts if text]


def shared_language(path: Path, lang: str | None) -> str | None:
    """The language of a corpus: `ANY` if it has several, and None if nothing says which."""
    corpus = Corpus.open(path, lang or "en")
    if lang is None and not any(map(corpus.language_folder, corpus.files)):
        return None
    codes = {corpus.language_of(file).code for file in corpus.files}
    return codes.pop() if len(codes) == 1 else ANY


def sample_references(texts: list[str], n_words: int) -> list[str]:
    """A fixed random choice of texts that holds about this many words."""
    chosen = []
    for text in random.Random(0).sample(texts, len(texts)):
        if n_words <= 0:
            break
        chosen.append(text)
        n_words -= len(text.split())
    return chosen
