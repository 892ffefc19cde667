import spacy
from spacy.training import Example
from thinc.api import Adam

from spacy_punct.cli import app

from ..helpers import ROOT

# A restoring model with a small subword table, which loads much faster than the shipped one.
SMALL_MODEL = str(ROOT / "tests/stored/v1/model")
TINY = {"components.textcat.model.embeddings": SMALL_MODEL}
PLAIN = {"@architectures": "spacy_punct.TextCNN.v1", "max_words": 50}
ENSEMBLE = {"@architectures": "spacy_punct.TextCNN.v2", "embeddings": SMALL_MODEL}
SOUPS = {"the soup was cold": "cold", "what a lovely hot soup": "hot"}


def paths(data):
    return {f"paths.{name}": str(data / f"{name}.spacy") for name in ("train", "dev")}


def make_examples(nlp, rows, labels=None):
    labels = labels or sorted(set(rows.values()))
    return [
        Example.from_dict(nlp.make_doc(text), {"cats": {x: float(x in own) for x in labels}})
        for text, own in rows.items()
    ]


def fitted(model, rows=SOUPS, *, nlp=None, factory="textcat", labels=None, steps=20, drop=0.0):
    spacy.util.fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe(factory, config={"model": model | {"exclusive_classes": factory == "textcat"}})
    examples = make_examples(nlp, rows, labels)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, drop=drop)
    return nlp


def run(*args):
    """Run a command in this process. Its errors are raised."""
    app([str(arg) for arg in args], standalone_mode=False)
