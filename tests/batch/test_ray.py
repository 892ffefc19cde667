import json
import subprocess
import sys
import time

import numpy as np
import psutil
import pyarrow
import pyarrow.parquet
import pytest

from spacy_punct import ConfigError, InputError
from spacy_punct.archive import RestoreBatch
from spacy_punct.batch.ray.batches import RestoreLines
from spacy_punct.batch.ray.job import check_input

from ..helpers import ROOT, cli, lookup_restorer

WORDS = (ROOT / "samples/transcript.txt").read_text().split()
TEXTS = [" ".join(WORDS[n % 17 : n % 17 + 10 + n % 23]) for n in range(2000)]


def test_batch_class(restorer):
    restore = RestoreBatch("said", model=restorer)
    batch = restore({"said": np.array(["thank you", None, 3], dtype=object), "id": np.arange(3)})
    assert batch["said"].tolist() == ["Thank you.", None, 3]
    assert batch["punct_error"].tolist() == ["", "no text", "int, not text"]


@pytest.mark.slow
def test_a_column_called_punct_error_is_kept():
    batch = pyarrow.table({"text": ["go", None], "punct_error": [1, 2]})
    assert RestoreBatch(model=lookup_restorer())(batch).to_pydict() == {
        "text": ["Go.", None],
        "punct_error": [1, 2],
        "punct_error_2": ["", "no text"],
    }


def test_a_lone_surrogate_passes_through():
    line = b'{"text": "go \\ud800 on"}\n'
    batch = RestoreLines("text", lookup_restorer())(pyarrow.table({"line": [line]}))
    assert batch["line"].to_pylist() == [b'{"text": "Go \\ud800 on."}\n']
    batch = RestoreBatch(model=lookup_restorer())({"text": ["go \ud800 on"]})
    assert batch["text"].tolist() == ["Go \ud800 on."]


def test_options_beside_a_restorer_are_refused():
    with pytest.raises(ConfigError, match="bias would have no effect"):
        RestoreBatch(model=lookup_restorer(), bias=1)


@pytest.mark.parametrize(
    ("content", "message"), [('{"said": "go"}\n', "name one of said"), ("{\n}\n", "not JSON Lines")]
)
def test_a_file_in_which_no_row_could_be_restored_is_refused(tmp_path, content, message):
    (tmp_path / "a.jsonl").write_text(content)
    with pytest.raises(InputError, match=message):
        check_input(tmp_path / "a.jsonl", "text")


def wait_until(condition, process):
    while not (found := condition()):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    return found


def workers_of(process):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        try:
            found += [child] * ("MapWorker" in " ".join(child.cmdline()))
        except psutil.Error:
            continue
    return found


@pytest.mark.slow
def test_a_killed_worker_loses_and_repeats_no_row(restorer, tmp_path):
    source, out = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    table = pyarrow.table({"id": [1, 2], "text": ["thank you", None], "punct_error": [3, 4]})
    pyarrow.parquet.write_table(table, source / "a.parquet")

    def lines(texts):
        return (
            "".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts)) + "broken"
        )

    (source / "b.jsonl").write_text(lines(TEXTS))
    args = ["ray", source, "-o", out, "--model", "fast", "--workers", "1", "--batch-size", "100"]
    command = [sys.executable, "-m", "spacy_punct", *map(str, args)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until((out / "a.parquet").exists, process)
        (worker,) = wait_until(lambda: workers_of(process), process)
        worker.kill()
        assert not (out / "b.jsonl").exists()
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors
    assert (out / "b.jsonl").read_text() == lines(result.text for result in restorer.pipe(TEXTS))
    assert pyarrow.parquet.read_table(out / "a.parquet").to_pydict() == {
        "id": [1, 2],
        "text": ["Thank you.", None],
        "punct_error": [3, 4],
    }
    assert "a.parquet: row 2: no text" in errors and "b.jsonl: line 2001: not valid JSON" in errors
    assert "0 restored, 2 already done" in cli(*args).err
