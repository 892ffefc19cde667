import pytest
import torch
from spacy.cli.train import train

from spacy_punct import ConfigError
from spacy_punct.pipeline.punct import Punct
from spacy_punct.training.checkpoint import read_progress

from ..helpers import ROOT


class Killed(BaseException):
    pass


def run(corpus, folder, **overrides):
    settings = {
        "paths.corpus": str(corpus),
        "paths.checkpoint": str(folder / "checkpoint.pt"),
        "vars.steps": 12,
        "training.before_update.seconds": 0,
        "training.batcher.size": 4,
    }
    train(ROOT / "configs/demo.cfg", folder, overrides=settings | overrides)


def test_a_killed_run_ends_with_the_same_weights(corpus, tmp_path, monkeypatch):
    run(corpus, tmp_path / "whole")
    finish = Punct.finish_update

    def finish_or_die(self, optimizer):
        if self.shim.trainer.optimizer.n_steps == 5:
            raise Killed
        finish(self, optimizer)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Punct, "finish_update", finish_or_die, raising=False)
        run(corpus, tmp_path / "cut")
    assert read_progress(tmp_path / "cut/checkpoint.pt") == (5, 20)
    with pytest.raises(ConfigError, match="another corpus"):
        run(corpus, tmp_path / "cut", **{"paths.train": str(corpus / "dev")})
    run(corpus, tmp_path / "cut")
    assert not (tmp_path / "cut/checkpoint.pt").exists()
    whole, cut = (torch.load(tmp_path / n / "checkpoint.finished") for n in ("whole", "cut"))
    torch.testing.assert_close(
        cut["stepper"]["weights"], whole["stepper"]["weights"], rtol=0, atol=0
    )


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "checkpoint.pt").write_bytes(b"nonsense")
    with pytest.raises(ConfigError, match="not a checkpoint"):
        read_progress(tmp_path / "checkpoint.pt")
