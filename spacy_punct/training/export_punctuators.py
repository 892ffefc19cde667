"""Write a model of the published design as a folder that the `punctuators` package loads."""

from pathlib import Path

import torch
import yaml

from ..errors import ModelError
from ..model.backends.graphs import trace
from ..model.folder import COUNTS, SENTENCEPIECE, ModelFolder
from ..model.networks import load_network
from ..model.punctuators import ACRONYM, CONFIG, GRAPH, NULL, VOCABULARY, PunctuatorsFolder
from ..model.tokenizers import SentencePieceTokenizer
from ..nn.layout import CASE_SLOTS
from ..nn.piece_decoder import PieceDecoder, PieceTables

_OUTPUTS = ["pre_preds", "post_preds", "cap_preds", "seg_preds"]


def export_punctuators(folder: ModelFolder, path: Path) -> None:
    settings, calibration = folder.settings, folder.settings.calibration
    if (
        not settings.encoder.has_plain_acronyms
        or COUNTS in folder.files
        or "." not in settings.marks
    ):
        raise ModelError(
            "punctuators gives a model nothing but piece ids, so only the design of "
            "configs/transformer.cfg, with '.' and without corpus counts, can be exported to it"
        )
    tokenizer = SentencePieceTokenizer(folder.files[SENTENCEPIECE])
    if (pad := tokenizer.processor.pad_id()) < 0:
        raise ModelError("punctuators needs a vocabulary that has a padding piece")
    decoder = PieceDecoder(
        network=load_network(folder),
        tables=_piece_tables(tokenizer),
        special_ids=(tokenizer.bos, tokenizer.eos, pad),
        marks=settings.marks,
        temperature=calibration.temperature,
        mark_biases=[calibration.mark_bias.get(mark, 0.0) for mark in settings.marks],
        case_bias=calibration.case_bias,
    )
    example = torch.tensor([[tokenizer.bos, 5, 6, 7, tokenizer.eos, pad]] * 2)
    graph = trace(decoder, {"input_ids": example}, _OUTPUTS, with_weights=True)
    config = {
        "max_length": settings.window,
        "pre_labels": [NULL],
        "post_labels": [NULL, *settings.marks, ACRONYM],
        "languages": list(folder.settings.languages),
    }
    files = {
        CONFIG: yaml.safe_dump(config).encode(),
        VOCABULARY: folder.files[SENTENCEPIECE],
        GRAPH: graph.SerializeToString(),
    }
    PunctuatorsFolder(files).write(path)


def _piece_tables(tokenizer: SentencePieceTokenizer) -> PieceTables:
    processor = tokenizer.processor
    pieces = [
        ""
        if processor.is_control(n)
        else "?"
        if processor.is_unknown(n)
        else processor.id_to_piece(n)
        for n in range(tokenizer.n_pieces)
    ]
    spellings = [piece.removeprefix("▁") for piece in pieces]
    return PieceTables(
        torch.tensor([piece.startswith("▁") for piece in pieces]),
        torch.tensor(list(map(len, spellings))),
        torch.tensor([[c.isalpha() for c in s.ljust(CASE_SLOTS)[:CASE_SLOTS]] for s in spellings]),
    )
