import json
import subprocess
import sys
import time

import numpy as np
import psutil
import pyarrow
import pyarrow.parquet

from spacy_punct.archive import RestoreBatch

from ..helpers import ROOT, cli

WORDS = (ROOT / "samples/transcript.txt").read_text().split()
TEXTS = [" ".join(WORDS[n % 17 : n % 17 + 10 + n % 23]) for n in range(2000)]


def test_batch_class(restorer):
    restore = RestoreBatch("said", model=restorer)
    batch = restore({"said": np.array(["thank you", None, 3], dtype=object), "id": np.arange(3)})
    assert batch["said"].tolist() == ["Thank you.", None, 3]
    assert batch["punct_error"].tolist() == ["", "no text", "int, not text"]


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


def test_a_killed_worker_loses_and_repeats_no_row(restorer, tmp_path):
    source, out = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    table = pyarrow.table({"id": [1, 2], "text": ["thank you", None]})
    pyarrow.parquet.write_table(table, source / "a.parquet")

    def lines(texts):
        return (
            "".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts)) + "broken"
        )

    (source / "b.jsonl").write_text(lines(TEXTS))
    args = ["ray", source, "-o", out, "--workers", "1", "--batch-size", "100"]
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
    }
    assert "a.parquet: row 2: no text" in errors and "b.jsonl: line 2001: not valid JSON" in errors
    assert "0 restored, 2 already done" in cli(*args).err
