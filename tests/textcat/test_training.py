import json
import pickle
from itertools import islice

import pytest
import spacy
from spacy.cli.train import train
from spacy.training import Example
from thinc.api import Adam

from spacy_punct.formats.labelled import Row
from spacy_punct.textcat.corpus import one_cycle
from spacy_punct.textcat.dataset import split_rows, unify_labels
from spacy_punct.textcat.docbins import read_docs
from spacy_punct.textcat.report import write_report
from spacy_punct.textcat.scorer import score_cats

from ..helpers import ROOT
from .helpers import ENSEMBLE, PLAIN, TINY, paths


def texts(path):
    return [doc.text for doc in read_docs(path, spacy.blank("en").vocab)]


def test_each_epoch_is_fresh_and_dev_is_not_augmented(data, tmp_path, monkeypatch):
    seen = {"update": [], "evaluate": []}

    def spy_on(name):
        method = getattr(spacy.Language, name)

        def spy(nlp, examples, *args, **kwargs):
            examples = list(examples)
            seen[name].extend(example.text for example in examples)
            return method(nlp, examples, *args, **kwargs)

        monkeypatch.setattr(spacy.Language, name, spy)

    spy_on("update")
    spy_on("evaluate")
    overrides = {"vars.epochs": 3, "vars.min_steps": 0, "vars.batch_size": 32} | TINY
    train(ROOT / "configs/textcnn.cfg", tmp_path, overrides=paths(data) | overrides)
    originals = set(texts(data / "train.spacy"))
    epochs = [seen["update"][n * 96 : (n + 1) * 96] for n in range(3)]
    orders = [tuple(text for text in epoch if text in originals) for epoch in epochs]
    assert all(set(order) == originals and len(order) == 48 for order in orders)
    assert len(set(orders)) == 3
    assert len(set(sum(epochs, [])) - originals) > 3 * 48 - 5
    assert set(seen["evaluate"]) == set(texts(data / "dev.spacy"))
    meta = json.loads((tmp_path / "model-best/meta.json").read_text())
    assert {"cats_weighted_f", "cats_macro_f", "cats_accuracy"} <= set(meta["performance"])


@pytest.mark.slow
def test_transformer_head(data, tiny_bert, tmp_path):
    overrides = {"components.transformer.model.name": str(tiny_bert)}
    overrides |= {
        "vars.epochs": 15,
        "vars.patience": 0,
        "training.optimizer.learn_rate.peak": 0.003,
    }
    train(ROOT / "configs/textcat_transformer.cfg", tmp_path, overrides=paths(data) | overrides)
    nlp = spacy.load(tmp_path / "model-last")
    write_report(nlp, list(read_docs(data / "train.spacy", nlp.vocab)), tmp_path)
    assert json.loads((tmp_path / "report.json").read_text())["cats_accuracy"] > 0.6


@pytest.mark.parametrize("model", [PLAIN, ENSEMBLE], ids=["v1", "v2"])
@pytest.mark.parametrize("factory", ["textcat", "textcat_multilabel"])
def test_textcnn_fits_and_reloads(factory, model, tmp_path):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    model = model | {"exclusive_classes": factory == "textcat"}
    nlp.add_pipe(factory, config={"model": model})
    rows = {"the soup was cold": 0.0, "the soup was lovely": 1.0}
    examples = [
        Example.from_dict(nlp.make_doc(t), {"cats": {"$a|b": v, "<c>": 1 - v}})
        for t, v in rows.items()
    ]
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path / "nlp")
    tests = ["THE SOUP WAS LOVELY", "", "cold", "never seen " * 50]
    expected = [doc.cats["$a|b"] for doc in nlp.pipe(tests)]
    assert expected[0] > 0.9 and expected[2] < 0.5
    for copy in (spacy.load(tmp_path / "nlp"), pickle.loads(pickle.dumps(nlp))):
        assert [copy(t).cats["$a|b"] for t in tests if t] == pytest.approx(
            [expected[0], *expected[2:]], abs=1e-5
        )
        copy.update(
            [Example.from_dict(copy.make_doc("new words"), {"cats": examples[0].y.cats})],
            sgd=optimizer,
        )
    assert r"| \$a\|b | 100.0 | 100.0 | 100.0 | 1 |" in write_report(
        nlp, [eg.y for eg in examples], tmp_path
    )


def test_weighted_f1():
    nlp, examples = spacy.blank("en"), []
    for truth, guess in ("aa", "aa", "ab", "bb"):
        examples.append(Example(nlp("x"), nlp("x")))
        examples[-1].x.cats, examples[-1].y.cats = (
            {c: float(c == v) for c in "ab"} for v in (guess, truth)
        )
    scores = score_cats(examples, labels=["a", "b"])
    assert scores["cats_accuracy"] == 0.75
    assert scores["cats_weighted_f"] == pytest.approx(0.75 * 0.8 + 0.25 * 2 / 3)


def test_one_cycle():
    rates = list(islice(one_cycle(1.0, 100), 101))
    assert (rates[0], rates[25], rates[100]) == pytest.approx((0.04, 1, 1e-5))
    assert list(islice(one_cycle(0.5, 0), 3)) == [0.5] * 3


def test_split_is_stratified_and_keeps_copies_together():
    rows = [Row(f"t{n}", ("Big" if n else "ＢIG.",)) for n in range(40)] + [
        Row(f"s{n % 10}", ("small",)) for n in range(20)
    ]
    train_rows, dev = split_rows(unify_labels(rows), 0.2, seed=0)
    assert sorted(row.labels[0] for row in dev) == ["Big"] * 8 + ["small"] * 4
    assert not {row.text for row in dev} & {row.text for row in train_rows}
    assert (
        dev
        == split_rows(unify_labels(rows), 0.2, seed=0)[1]
        != split_rows(unify_labels(rows), 0.2, seed=1)[1]
    )
