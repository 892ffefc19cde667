"""Start a new vocabulary's embeddings from those of a pretrained model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model.counts import Counts
from ..model.tokenizers import SentencePieceTokenizer
from ..text.words import Words


def borrow_embeddings(
    donor: Any,
    donor_tokenizer: Any,
    tokenizer: SentencePieceTokenizer,
    counts: Counts | None,
    width: int,
) -> NDArray:
    """Spell each piece in a Hugging Face model's embeddings, in lower case and in its usual case,
    and keep their principal components, scaled to a variance of 1."""
    table = donor.get_input_embeddings().weight.detach().numpy()
    pieces = tokenizer.processor.id_to_piece(list(range(tokenizer.n_pieces)))
    lower = [piece.replace("▁", " ") for piece in pieces]
    cased, share = list(lower), np.zeros((len(pieces), 1), dtype=np.float32)
    if counts is not None:
        rows = [n for n, piece in enumerate(lower) if piece[0] == " " and piece[1:].isalpha()]
        words = Words("".join(lower[row] for row in rows))
        odds, usual = counts.look_up(words)
        for row, form in zip(rows, words.keys(usual), strict=True):
            cased[row] = " " + form
        share[rows, 0] = 1 / (1 + np.exp(-odds[:, 1]))

    def embed(forms: list[str]) -> NDArray:
        spellings = donor_tokenizer(forms, add_special_tokens=False)["input_ids"]
        return np.stack([table[ids or [0]].mean(axis=0) for ids in spellings])

    vectors = share * embed(cased) + (1 - share) * embed(lower)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, ::-1][:, :width]
    # Half whitened, so that the few largest components do not drown the rest.
    reduced /= np.sqrt(reduced.std(axis=0) + 1e-9)
    return (reduced / reduced.std()).astype(np.float32)
