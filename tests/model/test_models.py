"""Model folders, back ends and devices."""

import json
import os
from dataclasses import replace

import numpy as np
import pytest
import torch

from spacy_punct import ConfigError, ModelError, Restorer
from spacy_punct.inference.loading import load_predictor
from spacy_punct.model import tokenizers
from spacy_punct.model.folder import GRAPH, INT8_GRAPH, SHIPPED
from spacy_punct.model.store import open_model
from spacy_punct.text.words import Words

from ..helpers import ROOT, assert_one_line_error, cli

TEXT = (ROOT / "samples/transcript.txt").read_text()
GPU = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None


def probabilities(folder, *without, device="cpu"):
    files = {name: data for name, data in folder.files.items() if name not in without}
    return torch.tensor(
        load_predictor(replace(folder, files=files), device)(Words(TEXT)).marks
    ).softmax(1)


def test_back_ends_agree():
    folder = open_model("fast")
    expected = probabilities(folder, GRAPH, INT8_GRAPH)
    np.testing.assert_allclose(probabilities(folder, INT8_GRAPH), expected, atol=1e-4)
    np.testing.assert_allclose(probabilities(folder), expected, atol=0.1)


@pytest.mark.skipif(GPU is None, reason="needs a GPU")
def test_gpu_agrees_with_cpu():
    folder = open_model("fast")
    expected = probabilities(folder, INT8_GRAPH)
    np.testing.assert_allclose(probabilities(folder, device=GPU), expected, atol=0.05)


@pytest.mark.skipif(GPU == "cuda", reason="needs a machine without CUDA")
def test_a_missing_gpu_is_named():
    with pytest.raises(ConfigError, match="'cuda' is not available"):
        Restorer(device="cuda")


def test_size_limits():
    def size(name):
        return sum(file.stat().st_size for file in (SHIPPED / name).iterdir())

    assert size("fast") + (SHIPPED / "counts.npz").stat().st_size < 35e6
    assert size("accurate") < 15e6


@pytest.mark.parametrize(
    "name", ["model.json", "weights.safetensors", "pieces.model", "counts.npz"]
)
def test_a_damaged_or_missing_file_is_named(fast_copy, name):
    (fast_copy / name).write_bytes((fast_copy / name).read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        Restorer(fast_copy)
    (fast_copy / name).unlink()
    with pytest.raises(ModelError, match=f"{name} is missing"):
        Restorer(fast_copy)


def test_a_later_format_asks_for_an_upgrade(fast_copy):
    manifest = json.loads((fast_copy / "model.json").read_text())
    (fast_copy / "model.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(ModelError, match="Upgrade"):
        Restorer(fast_copy)


def test_accurate_without_the_extra(monkeypatch):
    monkeypatch.setattr(tokenizers.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match=r"\[transformers\]"):
        Restorer("accurate")


def test_accurate_with_neither_network_nor_cache(tmp_path):
    empty = dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "SPACY_PUNCT_CACHE"), str(tmp_path))
    done = cli(
        "restore", "-m", "accurate", stdin="hi", env=os.environ | empty | {"HF_HUB_OFFLINE": "1"}
    )
    assert_one_line_error(done, "roberta-base", "run once with a network")


@pytest.mark.skipif(not os.environ.get("SPACY_PUNCT_TEST_HUB"), reason="downloads roberta-base")
def test_accurate():
    result = Restorer("accurate")("mrs mcgregor showed nasa her iphone have you seen it")
    assert result.sentences == ["Mrs. McGregor showed NASA her iPhone.", "Have you seen it?"]
