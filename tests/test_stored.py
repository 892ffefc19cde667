"""What earlier releases stored still opens. Add a sample for each new version; change none."""

import shutil

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_punct import Restorer
from spacy_punct.model.store import open_model
from spacy_punct.text.words import Words
from spacy_punct.training.checkpoint import read_progress

from .helpers import PASSAGES, ROOT, bare

STORED = ROOT / "tests/stored/v1"


def test_model_folder():
    assert Restorer(STORED / "model")(bare(PASSAGES[0])).sentences == PASSAGES[0]


def test_model_folder_with_features_pauses_and_credits():
    folder = STORED.parent / "v2/model"
    assert Restorer(folder)(bare(PASSAGES[0])).sentences == PASSAGES[0]
    model = open_model(folder)
    assert model.settings.features == ("counts", "given")
    assert model.settings.calibration.pause_weights["."][:2] == [2.0, 2.0]
    assert model.sources == ({"name": "samples/corpus"},)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pruned", [-0.0486, 0.2655, 0.6668, -0.4597]),
        ("pruned-in-five-bits", [-0.0436, 0.1074, 0.4866, -0.1793]),
    ],
)
def test_pruned_model_in_few_bits(name, expected, monkeypatch):
    """Its weights are random. These are the logits that torch gave when it was stored."""
    monkeypatch.setenv("SPACY_PUNCT_INT8", "0")
    predictor = Restorer(STORED.parent / "v2" / name, device="cpu").engine.predictor
    assert predictor(Words("thank you")).marks[0] == pytest.approx(expected, abs=2e-4)


def test_pipeline(tmp_path):
    nlp = spacy.load(shutil.unpack_archive(STORED / "pipeline.zip", tmp_path) or tmp_path)
    doc = nlp(bare(PASSAGES[1]))
    assert [sentence.text for sentence in doc.sents] == PASSAGES[1]
    assert doc.cats["cold"] == pytest.approx(1, abs=0.1)


def test_docs(nlp):
    (doc,) = DocBin().from_disk(STORED / "docs.spacy").get_docs(nlp.vocab)
    assert doc._.restored_sents == PASSAGES[0]
    assert doc[0]._.punct == "."
    assert 0.5 < min(token._.punct_score for token in doc) < 1


def test_checkpoint():
    assert read_progress(STORED / "checkpoint.pt") == (200, 800)
