import shutil

import numpy as np
import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_punct.errors import ConfigError, ModelError
from spacy_punct.textcat import naive_bayes
from spacy_punct.textcat.convolution import make_convolution
from spacy_punct.textcat.naive_bayes import NaiveBayes

from ..helpers import ROOT
from .helpers import ENSEMBLE, PLAIN, SMALL_MODEL, SOUPS, fitted, make_examples

NLP = spacy.blank("en")
BOTH = pytest.mark.parametrize("model", [PLAIN, ENSEMBLE], ids=["v1", "v2"])


@pytest.mark.parametrize("sizes", [(1, 2, 3), (4, 2), (1,)])
def test_the_convolution_and_its_gradient_match_torch(sizes):
    spacy.util.fix_random_seed(0)
    layer, n = make_convolution(SMALL_MODEL, 5, sizes), 5
    docs = list(NLP.pipe(["it was cold , and it was late", "yes", "", "a 🙂 b"]))
    layer.initialize(X=docs)
    layer.set_param("b", np.linspace(-0.2, 0.2, n * len(sizes), dtype="f"))
    pooled, backprop = layer.begin_update(docs)
    gradient = np.random.normal(size=pooled.shape).astype("f")
    backprop(gradient)

    weights, bias = (torch.tensor(layer.get_param(name), requires_grad=True) for name in "Wb")
    # The rows hold each filter's first place, then the second of those that have one, and so on.
    sizes, rows = sorted(sizes), iter(weights.split(n))
    taps = {(size, k): next(rows) for k in range(sizes[-1]) for size in sizes if size > k}
    expected = []
    for doc in docs:
        vectors = torch.tensor(layer.shims[0].look_up([0, *(t.norm for t in doc)], NLP.vocab))
        found = [
            torch.conv1d(
                torch.nn.functional.pad(vectors.T, (0, size - 1)),
                torch.stack([taps[size, k] for k in range(size)], dim=2),
            )
            for size in sizes
        ]
        expected.append((torch.cat(found).amax(dim=1) + bias).relu())
    torch.stack(expected).backward(torch.tensor(gradient))
    np.testing.assert_allclose(pooled, torch.stack(expected).detach(), atol=1e-5)
    np.testing.assert_allclose(layer.get_grad("W"), weights.grad, atol=1e-5)
    np.testing.assert_allclose(layer.get_grad("b"), bias.grad, atol=1e-5)


def counted(texts, **settings):
    bayes = NaiveBayes(**{"exclusive": True, "max_ngrams": 100} | settings)
    bayes.initialize(2)
    for text, label in texts:
        bayes.observe(NLP(text), np.arange(2) == label)
    bayes.finish_update(None)
    return bayes


def test_naive_bayes_by_hand():
    # Each text has 3 n-grams, its word and a pair with each edge, which weigh 3 ** -0.5.
    (scores,) = counted([("a", 0), ("b", 1)]).log_odds([NLP("A!")])
    assert scores[0] - scores[1] == pytest.approx(3**0.5 * np.log((3**-0.5 + 0.2) / 0.2))


def test_naive_bayes_counts_a_text_once_whatever_its_marks():
    once = [("good soup", 0), ("bad soup", 1)]
    assert counted([*once, *once, ("; good ! soup", 0)]).to_bytes() == counted(once).to_bytes()


def test_naive_bayes_stops_at_max_ngrams():
    scores = counted([("a", 0), ("b", 1), ("c", 1)], max_ngrams=6).log_odds(list(NLP.pipe("bc")))
    assert scores[0, 1] > scores[0, 0] and not scores[1].any()


def test_words_that_training_never_met_get_the_label_of_their_like():
    rows = dict.fromkeys(["wonderful", "great", "excellent", "lovely"], "good")
    rows |= dict.fromkeys(["terrible", "awful", "bad", "boring"], "poor")
    nlp = fitted(ENSEMBLE | {"embeddings": "fast"}, rows)
    scores = [doc.cats["good"] for doc in nlp.pipe(["fantastic", "amazing", "horrible", "worst"])]
    assert min(scores[:2]) > 0.5 > max(scores[2:])


def test_words_that_the_pieces_cannot_spell_are_told_apart():
    nlp = fitted(ENSEMBLE | {"bayes_weight": 0}, {"холодный": "cold", "горячий": "hot"}, steps=40)
    assert nlp("холодный").cats["cold"] > 0.8 and nlp("горячий").cats["hot"] > 0.8


def test_a_saved_classifier_needs_its_source_no_more(tmp_path):
    source = shutil.copytree(SMALL_MODEL, tmp_path / "source")
    nlp = fitted(ENSEMBLE | {"embeddings": str(source)})
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(source)
    assert spacy.load(tmp_path / "nlp")("cold tea").cats == nlp("cold tea").cats
    alone = spacy.load(tmp_path / "nlp", config={"components.textcat.model.bayes_weight": 0})
    assert alone("cold tea").cats != nlp("cold tea").cats


def test_the_stored_sample_opens():
    """Add a sample for each new format, and change none."""
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_punct.TextCNN.v2", "n_filters": 4}
    textcat = nlp.add_pipe("textcat", config={"model": model})
    textcat.from_disk(ROOT / "tests/stored/textcnn-v2", exclude=["vocab"])
    scores = [doc.cats["cold"] for doc in nlp.pipe(["the soup was cold", "hot tea ☕, please"])]
    assert scores == pytest.approx([0.9821, 0.2952], abs=1e-4)


def test_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(naive_bayes, "FORMAT_VERSION", 2)
        data = counted([]).to_bytes()
    with pytest.raises(ModelError, match="upgrade"):
        counted([]).from_bytes(data)


@BOTH
def test_the_pipelines_vectors_are_used(model):
    scores = []
    for like in (1, -1):
        nlp = spacy.blank("en")
        for word, value in (("cold", 1), ("hot", -1), ("zzz", like)):
            nlp.vocab.set_vector(word, np.full(400, value, dtype="f"))
        # The plain network takes up a word's vector when training meets the word.
        fitted(model, {"cold": "cold", "hot": "hot"}, nlp=nlp)
        nlp.update(make_examples(nlp, {"zzz": "hot"}, ["cold", "hot"]), sgd=False)
        scores.append(nlp("zzz").cats["cold"])
    assert scores[0] > 0.8 and scores[1] < 0.2


def test_missing_vectors_are_named():
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("cold", np.ones(3, dtype="f"))
    with pytest.raises(ModelError, match="vectors of width 3"):
        fitted(ENSEMBLE, nlp=nlp, steps=1).get_pipe("textcat").predict([NLP("cold")])


@BOTH
def test_training_dropout_takes_effect(model):
    rows = {f"{text} " * 5: label for text, label in SOUPS.items()}
    same, again, other = (fitted(model, rows, steps=2, drop=d)("soup").cats for d in (0, 0, 0.5))
    assert same == again != other


def test_several_labels_and_missing_ones():
    rows = {"cold soup": "cold soup", "cold tea": "cold", "hot soup": "soup", "hot tea": ""}
    nlp = fitted(ENSEMBLE, rows, factory="textcat_multilabel", labels=["cold", "soup"], steps=40)
    for text, labels in rows.items():
        assert [label for label, score in nlp(text).cats.items() if score > 0.5] == labels.split()
    bayes = nlp.get_pipe("textcat_multilabel").model.shims[0]
    before = bayes.to_bytes()
    (unlabelled,) = make_examples(nlp, {"warm milk": ""}, ["cold"])
    unlabelled.reference.cats = {}
    nlp.update([unlabelled], sgd=Adam())
    assert bayes.to_bytes() == before


def test_a_model_saved_for_a_gpu_loads_without_one(tmp_path):
    nlp = fitted(PLAIN)
    nlp.to_disk(tmp_path)
    with pytest.warns(UserWarning, match="using the CPU"):
        loaded = spacy.load(tmp_path, config={"components.textcat.model.device": "cuda:99"})
    assert loaded("cold").cats == pytest.approx(nlp("cold").cats)


@pytest.mark.parametrize(
    "settings", [{"filter_sizes": []}, {"n_filters": 0}, {"dropout": 1}, {"bayes_weight": -1}]
)
def test_bad_settings(settings):
    with pytest.raises(ConfigError):
        spacy.blank("en").add_pipe("textcat", config={"model": ENSEMBLE | settings})
