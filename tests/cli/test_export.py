import pytest

from spacy_punct import ConfigError
from spacy_punct.cli.export import export

from ..helpers import ROOT

MODEL = str(ROOT / "tests/stored/v2/model")
SENTENCES = ["Sie kam am 3. Oktober nach Berlin.", "Er blieb dort."]


@pytest.mark.parametrize(("name", "lang"), [("dev.txt", "de"), ("de/dev.txt", None)])
def test_dev_text_is_read_by_the_rules_of_its_language(tmp_path, monkeypatch, name, lang):
    seen = []
    monkeypatch.setattr("spacy_punct.training.export.export_model", lambda folder, int8: folder)
    monkeypatch.setitem(
        export.__globals__, "_calibrated", lambda folder, texts: seen.extend(texts) or folder
    )
    (file := tmp_path / "dev" / name).parent.mkdir(parents=True)
    file.write_text(" ".join(SENTENCES))
    export(MODEL, tmp_path / "out", calibrate=tmp_path / "dev", lang=lang)
    assert seen == ["\n".join(SENTENCES)]


def test_a_language_needs_dev_text(tmp_path):
    with pytest.raises(ConfigError, match="--lang needs --calibrate"):
        export(MODEL, tmp_path, lang="de")
