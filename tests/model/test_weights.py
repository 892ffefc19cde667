import numpy as np
import pytest

from spacy_punct.model.weights import dump_weights, load_weights

RNG = np.random.default_rng(0)
WEIGHTS = {
    "encoder.blocks.0.into.weight": RNG.normal(size=(192, 128)).astype(np.float32),
    "mark_hidden.weight": RNG.normal(size=(192, 128)).astype(np.float32),
    "mark_hidden.bias": RNG.normal(size=192).astype(np.float32),
}


@pytest.mark.parametrize("bits", range(2, 8))
def test_few_bits_keep_each_weight_within_half_a_step(bits):
    data = dump_weights(WEIGHTS, bits=bits)
    assert len(data) < 192 * 128 * (bits + 0.25 + 8.25) / 8 + 192 * 4 + 600
    found = load_weights(data)
    for name, share in zip(WEIGHTS, (1 / (2**bits - 1), 1 / 254, 0), strict=True):
        assert found[name].dtype == np.float32
        error = np.abs(found[name] - WEIGHTS[name]).max()
        assert error <= 1.01 * share * np.abs(WEIGHTS[name]).max()


@pytest.mark.parametrize("bits", [3, 4, 5])
def test_rounding_again_changes_nothing(bits):
    name = "encoder.blocks.0.into.weight"
    rows = {name: WEIGHTS[name] * (np.arange(192) > 0)[:, None].astype(np.float32)}
    once = load_weights(dump_weights(rows, bits=bits))
    assert np.array_equal(load_weights(dump_weights(once, bits=bits))[name], once[name])
