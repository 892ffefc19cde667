import random
from collections import Counter

import pytest

from spacy_punct import ConfigError, aeda
from spacy_punct.text.aeda import AEDA_MARKS, Aeda


def test_draws_as_published():
    text, rng = " ".join("abcdefghij"), random.Random(0)
    draws = [Aeda().draw(text, rng) for _ in range(4000)]
    sizes = Counter(map(len, draws))
    assert sorted(sizes) == [1, 2, 3, 4]
    assert all(900 < count < 1100 for count in sizes.values())
    assert {mark for draw in draws for mark in draw.values()} == set(AEDA_MARKS)
    assert {offset for draw in draws for offset in draw} == set(range(0, 20, 2))


def test_only_inserts_marks_before_words():
    words = aeda("the  battery\nlasts all week", seed=1).split(" ")
    assert words[-1] == "week"
    assert aeda("one", seed=1)[1:] == " one"
    assert aeda(" ", seed=1) == " "
    assert [w for w in aeda("a b c d", seed=2).split() if w not in AEDA_MARKS] == list("abcd")


@pytest.mark.parametrize(
    "settings", [{"ratio": -1}, {"level": 2}, {"copies": 0}, {"marks": []}, {"marks": [". "]}]
)
def test_bad_settings(settings):
    with pytest.raises(ConfigError):
        Aeda(**settings)
