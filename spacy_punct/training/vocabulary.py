"""A SentencePiece vocabulary: trained on a corpus's bare words, or taken from XLM-RoBERTa."""

import io
import tempfile
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import sentencepiece

from ..errors import InputError
from ..text.labels import bare_words
from ..util.atomic import write_bytes
from .documents import find_files, read_documents

# The model has a case label for this many characters, one of which may be the word-start sign.
_MAX_PIECE_CHARS = 16


def train_vocabulary(corpus: Path, output: Path, *, size: int = 32_000) -> int:
    """Write the vocabulary and return its size, which a small corpus may keep below `size`."""
    documents = (document for file in find_files(corpus) for document in read_documents(file))
    data = learn_pieces(chain.from_iterable(documents), size)
    write_bytes(output, data)
    return int(sentencepiece.SentencePieceProcessor(model_proto=data).get_piece_size())


def learn_pieces(texts: Iterable[str], size: int = 32_000) -> bytes:
    """A SentencePiece model of at most that many pieces."""
    frequencies: Counter[str] = Counter()
    texts = iter(texts)
    while batch := list(islice(texts, 1000)):
        frequencies.update(bare_words("\n".join(batch)))
    if not frequencies:
        raise InputError("there are no words to make a vocabulary of")
    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "words.tsv")
        table.write_text("".join(f"{w}\t{n}\n" for w, n in frequencies.items()), encoding="utf-8")
        sentencepiece.SentencePieceTrainer.train(
            input=str(table),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.99995,
            max_sentencepiece_length=_MAX_PIECE_CHARS,
            # Pieces must spell the word exactly, as case is predicted per character.
            normalization_rule_name="identity",
            split_by_unicode_script=False,
            pad_id=3,
            minloglevel=2,
        )
    # The trainer records its input path, which is of no use to anyone and differs in each run.
    return model.getvalue().replace(str(table).encode(), b"-" * len(str(table).encode()))


def renumber_for_xlm_roberta(data: bytes) -> bytes:
    """Its SentencePiece model with the ids that its embeddings have.

    That is half the size of its tokenizer.json, and gives each piece's probability.
    """
    from sentencepiece import sentencepiece_model_pb2

    model = sentencepiece_model_pb2.ModelProto.FromString(data)  # type: ignore[attr-defined]
    unknown, start, end = (
        type(piece).FromString(piece.SerializeToString()) for piece in model.pieces[:3]
    )
    model.pieces.insert(0, start)
    model.pieces[1].CopyFrom(start)
    model.pieces[1].piece = "<pad>"
    model.pieces[2].CopyFrom(end)
    model.pieces[3].CopyFrom(unknown)
    return bytes(model.SerializeToString())
