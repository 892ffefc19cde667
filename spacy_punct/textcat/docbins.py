"""Read, write and transform the .spacy files of a classification corpus."""

import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError, ModelError
from ..formats.labelled import Row
from ..text.aeda import Aeda
from ..text.labels import bare_words
from ..util.atomic import write_bytes
from .augmenter import augment_example


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    return (doc for docs in read_docbins(path) for doc in docs.get_docs(vocab))


def read_docbins(path: Path) -> Iterator[DocBin]:
    """A .spacy file, or those in a folder."""
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if not files or not files[0].is_file():
        raise InputError(f"{path}: no .spacy file there. 'spacy-punct convert' makes one")
    for file in files:
        try:
            docs = DocBin(store_user_data=True).from_disk(file)
        except (ValueError, KeyError, TypeError, zlib.error) as error:
            raise InputError(f"{file}: not a .spacy file, or a damaged one") from error
        yield docs


def write_docs(path: Path, docs: Iterable[Doc]) -> int:
    container = DocBin(store_user_data=True, docs=docs)
    write_bytes(path, container.to_bytes())
    return len(container)


def load_pipeline(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError as error:
        raise ModelError(f"'{name}' is not a spaCy pipeline's folder or package") from error


def rows_to_docs(rows: Iterable[Row], labels: Sequence[str], lang: str) -> Iterator[Doc]:
    tokenizer = spacy.blank(lang).tokenizer
    for row in rows:
        doc = tokenizer(row.text)
        doc.cats = {label: float(label in row.labels) for label in labels}
        yield doc


def augment_docs(path: Path, settings: Aeda, seed: int, lang: str) -> Iterator[Doc]:
    nlp, rng = spacy.blank(lang), random.Random(seed)
    for doc in read_docs(path, nlp.vocab):
        for is_augmented in settings.plan(rng):
            yield augment_example(nlp, Example(doc, doc), settings, rng).y if is_augmented else doc


def rewrite_docs(path: Path, model: str, device: str, lang: str, *, strip: bool) -> Iterator[Doc]:
    """Cats are kept. So are entities and spans, unless the texts are stripped."""
    nlp = spacy.blank(lang)
    nlp.add_pipe("punct", config={"model": {"name": model}, "device": device})
    nlp.add_pipe("punct_rewriter")

    def stripped(doc: Doc) -> Doc:
        bare = nlp.tokenizer(" ".join(bare_words(doc.text)))
        bare.cats = doc.cats
        return bare

    docs = read_docs(path, nlp.vocab)
    for doc in nlp.pipe(map(stripped, docs) if strip else docs):
        doc.user_data.clear()
        yield doc
