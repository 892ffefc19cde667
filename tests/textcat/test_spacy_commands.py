"""spaCy's own commands and methods on each classifier config."""

import json

import pytest
import spacy
from spacy.cli._util import app
from spacy.cli.train import train
from spacy.training import Example
from typer.testing import CliRunner

from spacy_punct.textcat.docbins import read_docs

from ..helpers import ROOT
from .helpers import TINY, paths

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["textcnn", "textcnn_plain", "textcat_transformer"])
def setup(request, data):
    overrides = paths(data) | {"vars.steps": 3}
    if request.param == "textcnn":
        overrides |= TINY
    elif request.param == "textcnn_plain":
        overrides["components.textcat.model.max_words"] = 500
    else:
        overrides["components.transformer.model.name"] = str(request.getfixturevalue("tiny_bert"))
    return ROOT / f"configs/{request.param}.cfg", overrides


@pytest.fixture(scope="module")
def trained(setup, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(setup[0], folder, overrides=setup[1])
    return folder / "model-last"


def spacy_command(*args, overrides=None):
    flags = [part for name, value in (overrides or {}).items() for part in (f"--{name}", value)]
    return CliRunner().invoke(app, list(map(str, [*args, *flags])), catch_exceptions=False)


def test_debug(setup):
    config, overrides = setup
    assert "Config is valid" in spacy_command("debug", "config", config, overrides=overrides).output
    done = spacy_command("debug", "model", config, "textcat", overrides=overrides)
    assert "model looks good" in done.output
    done = spacy_command("debug", "data", config, overrides=overrides)
    assert "Text Classification: 3 label" in done.output and "Summary" in done.output


def test_assemble(setup, tmp_path):
    spacy_command("assemble", setup[0], tmp_path, overrides=setup[1])
    assert sum(spacy.load(tmp_path)("my parcel").cats.values()) == pytest.approx(1)


@pytest.mark.parametrize("command", [["evaluate"], ["benchmark", "accuracy"]])
def test_evaluate(command, trained, data, tmp_path):
    spacy_command(*command, trained, data / "dev.spacy", "--output", tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["cats_f_per_type"].keys() == {"billing", "delivery", "login"}


def test_benchmark_speed(trained, data):
    flags = ("--batches", 30, "--warmup", 0, "--batch-size", 1)
    done = spacy_command("benchmark", "speed", trained, data / "dev.spacy", *flags)
    assert "words/s" in done.output


def test_resume_and_rehearse(trained, data):
    nlp = spacy.load(trained)
    docs = list(read_docs(data / "train.spacy", nlp.vocab))[:8]
    optimizer, seen = nlp.resume_training(), [nlp(docs[0].text).cats]
    nlp.update([Example(nlp.make_doc(doc.text), doc) for doc in docs], sgd=optimizer)
    seen.append(nlp(docs[0].text).cats)
    raw = [Example.from_dict(nlp.make_doc(doc.text), {}) for doc in docs]
    assert seen[0] != seen[1]
    if "transformer" in nlp.pipe_names:
        # As the docs say, spaCy does not run a shared encoder when it rehearses.
        with pytest.raises(ValueError, match="E203"):
            nlp.rehearse(raw, sgd=optimizer)
    else:
        assert nlp.rehearse(raw, sgd=optimizer)["textcat"] > 0
        assert nlp(docs[0].text).cats != seen[1]
