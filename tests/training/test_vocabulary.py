"""A cased vocabulary gives each word's usual capitals, and the ids of XLM-RoBERTa's embeddings."""

import pytest
from sentencepiece import sentencepiece_model_pb2 as proto

from spacy_punct.model.tokenizers import SentencePieceTokenizer
from spacy_punct.training.vocabulary import renumber_for_xlm_roberta

SCORES = {
    "▁the": -2,
    "▁The": -4,
    "▁Paris": -6,
    "▁paris": -9,
    "▁NATO": -7,
    "▁Will": -5,
    "▁will": -5.2,
    "▁l'": -4,
    "Europe": -7,
    "▁Jean": -7,
    "-Pierre": -8,
    "▁STRASSE": -3,
    "▁iPhone": -9,
    "▁iOS": -9,
    "▁PayPal": -9,
    "▁tHe": -9,
} | dict.fromkeys("▁-'aeijlnoprstuß", -10)


def vocabulary():
    model = proto.ModelProto()
    kinds = proto.ModelProto.SentencePiece
    for piece, kind in (("<unk>", kinds.UNKNOWN), ("<s>", kinds.CONTROL), ("</s>", kinds.CONTROL)):
        model.pieces.add(piece=piece, type=kind)
    for piece, score in SCORES.items():
        model.pieces.add(piece=piece, score=score)
    return model.SerializeToString()


@pytest.mark.parametrize(
    "form", "the Paris NATO will l'Europe Jean-Pierre iPhone iOS PayPal straße жук".split()
)
def test_a_word_takes_the_likeliest_form_of_its_own_length(form):
    assert SentencePieceTokenizer(vocabulary()).usual_forms([form.lower()]) == [form]


def test_renumbering_makes_room_for_the_padding_piece():
    before, after = map(
        SentencePieceTokenizer, (vocabulary(), renumber_for_xlm_roberta(vocabulary()))
    )
    assert (after.bos, after.eos, after.unknown) == (0, 2, 3)
    words = ["the", "Jean-Pierre", "straße"]
    assert after(words)[0][:, 0].tolist() == (before(words)[0][:, 0] + 1).tolist()
