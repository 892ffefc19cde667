import random

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_punct import register_extensions
from spacy_punct.text.aeda import AEDA_MARKS
from spacy_punct.textcat.augmenter import make_aeda_augmenter

from ..helpers import cli

NLP = spacy.blank("en")
register_extensions()


@st.composite
def examples(draw):
    words = draw(
        st.lists(
            st.sampled_from("we can't reach New York by e-mail (now)".split()),
            min_size=1,
            max_size=12,
        )
    )
    predicted = NLP.make_doc(draw(st.sampled_from([" ", "  ", " \n"])).join(words))
    n = len(predicted)
    starts = [i == 0 or draw(st.booleans()) for i in range(n)]
    if draw(st.booleans()):
        heads = [i if starts[i] else i - 1 for i in range(n)]
        structure = {"heads": heads, "deps": ["ROOT" if start else "dep" for start in starts]}
    else:
        structure = {"sent_starts": starts}
    reference = Doc(
        NLP.vocab,
        words=[token.text for token in predicted],
        spaces=[bool(token.whitespace_) for token in predicted],
        tags=[f"T{i}" for i in range(n)],
        **structure,
    )
    edges = st.lists(st.integers(0, n), min_size=2, max_size=2, unique=True).map(sorted)
    reference.ents = [Span(reference, *draw(edges), "GPE", kb_id="Q60")]
    reference.spans["sc"] = [Span(reference, *draw(edges), "X") for _ in range(2)]
    reference.cats = {"NEG": 1.0, "POS": 0.0}
    for token in reference:
        token._.source_idx = token.i
    return Example(predicted, reference)


def annotations(doc):
    """What the Doc says of its tagged tokens, which are those that it had before."""
    tagged = [token for token in doc if token.tag_]
    return (
        [(t.text, t.tag_, t.head.tag_, t.dep_, t.ent_iob_, t._.source_idx) for t in tagged],
        [[token.tag_ for token in sentence if token.tag_] for sentence in doc.sents],
        [(span.text, span.label_, span.kb_id_) for span in (*doc.ents, *doc.spans["sc"])],
        doc.cats,
    )


@pytest.mark.slow
@given(examples(), st.integers(0, 100))
def test_annotations_stay_valid(example, seed):
    before, state = (
        (example.x.to_bytes(), example.y.to_bytes()),
        (random.getstate(), np.random.get_state()[2]),
    )
    original, *copies = make_aeda_augmenter(ratio=0.9, copies=2, seed=seed)(NLP, example)
    assert original is example and len(copies) == 2
    for copy in copies:
        assert annotations(copy.y) == annotations(example.y)
        assert [token.text for token in copy.x] == [token.text for token in copy.y]
        added = [token for token in copy.y if not token.tag_]
        assert added or example.y[0].is_space
        assert all(token.text in AEDA_MARKS and token.text in copy.text.split() for token in added)
    assert (example.x.to_bytes(), example.y.to_bytes()) == before
    assert (random.getstate(), np.random.get_state()[2]) == state


@pytest.mark.parametrize("text", ["we can't go", "can't", "go", ""])
def test_a_doc_that_was_only_tokenized_keeps_its_norms(text):
    example = Example(NLP(text), NLP(text))
    _, copy = make_aeda_augmenter(marks="!")(NLP, example)
    for doc in (copy.x, copy.y):
        assert [t.norm_ for t in doc if t.text != "!"] == [t.norm_ for t in example.x]
        assert [t.norm_ for t in doc if t.text == "!"] == ["!"] * bool(text)


@pytest.mark.parametrize(
    ("settings", "low", "high"),
    [
        ({"level": 0.5}, 280, 320),
        ({"level": 0, "keep_original": False}, 200, 200),
        ({"copies": 3}, 800, 800),
    ],
)
def test_how_many_examples(settings, low, high):
    augment, example = make_aeda_augmenter(**settings), Example(NLP("a b"), NLP("a b"))
    assert low <= sum(len(list(augment(NLP, example))) for _ in range(200)) <= high


@pytest.mark.slow
def test_a_seed_repeats_in_a_new_process():
    args = ("augment", "--seed", "7", "--copies", "4", "--no-keep-original")
    first, second = (
        cli(*args, stdin="pos\tthe battery lasts all week and charges fast").out for _ in range(2)
    )
    assert first == second
    assert len(set(first.splitlines())) == 4
    assert all(line.startswith("pos\t") for line in first.splitlines())
