from collections import Counter
from copy import deepcopy
from itertools import count, islice
from unittest.mock import patch

import numpy as np
import pytest
import torch
import transformers

from spacy_punct import ConfigError, ModelError, Restorer
from spacy_punct.cli.distill import distill as distill_command
from spacy_punct.model.networks import load_merged_network, load_network
from spacy_punct.model.store import open_model
from spacy_punct.model.weights import dump_weights, load_weights
from spacy_punct.nn.encoders.configs import PrunedConfig
from spacy_punct.nn.encoders.huggingface import HuggingFaceEncoder
from spacy_punct.nn.encoders.pruned import PrunedEncoder, from_transformer
from spacy_punct.nn.layout import CASE_SLOTS
from spacy_punct.nn.network import PunctNetwork
from spacy_punct.nn.optimizer import StepSettings
from spacy_punct.training.batches import TrainingBatch
from spacy_punct.training.distillation import Plan, distill
from spacy_punct.training.documents import Corpus
from spacy_punct.training.feed import Feed
from spacy_punct.training.lessons import Teacher, repeat
from spacy_punct.training.mix_config import read_mix
from spacy_punct.training.passages import Mix, Passage
from spacy_punct.training.pruning import prune
from spacy_punct.training.rounding import round_layers, round_vocabulary
from spacy_punct.training.teaching import state_loss
from spacy_punct.training.trainer import Trainer

from ..helpers import PASSAGES, ROOT, TINY_BILSTM, bare, fit, fresh_nlp

pytestmark = pytest.mark.slow


def tiny(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=30, intermediate_size=24, initializer_range=0.3, **sizes
    )
    return transformers.AutoModel.from_config(config).eval()


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_an_unpruned_copy_is_the_hugging_face_model(kind):
    model, mask = tiny(kind), torch.arange(9) < torch.tensor([[9], [4]])
    inputs = (torch.randint(4, 30, (2, 9)), torch.randn(2, 9, 16), mask)
    expected = HuggingFaceEncoder(model, 0)(*inputs)
    torch.testing.assert_close(from_transformer(model, 16)[1](*inputs)[mask], expected[mask])


def test_pruning_takes_the_parts_that_do_nothing():
    config, encoder = from_transformer(tiny("bert"), 16)
    encoder.blocks[0].out.weight.data[:, 4:12] = 0
    encoder.blocks[1].out.weight.data[:, ::2] = 0
    encoder.blocks[2].out.weight.data[:] = encoder.blocks[2].out.bias.data[:] = 0
    network = PunctNetwork(encoder=encoder, n_features=4, n_labels=4, head_width=8)
    uncut, ids = deepcopy(network), torch.randint(30, (8, 12))
    labels = torch.randint(2, (8, 12, 4 + CASE_SLOTS))
    batch = TrainingBatch(ids, torch.rand(8, 12, 4 + CASE_SLOTS), ids >= 0, labels, 96)
    prune(network, [batch], config.n_layer_weights - 16 * (6 * 16 + 12 * 2))
    assert [block.n_parts for block in network.encoder.blocks] == [2, 12, 0, 24]
    torch.testing.assert_close(network(*batch.inputs), uncut(*batch.inputs), atol=1e-4, rtol=0)


def test_rounding_is_what_is_stored_and_loses_less_than_the_nearest_values():
    torch.manual_seed(0)
    encoder = PrunedEncoder(PrunedConfig(128, 128, 64, 1e-5, [2], [128]), 16)
    encoder.norm.bias.data[5] = 30
    network = PunctNetwork(encoder=encoder, n_features=4, n_labels=4, head_width=8).eval()
    ids = torch.randint(128, (64, 12))
    batch = TrainingBatch(ids, torch.rand(64, 12, 4 + CASE_SLOTS), ids >= 0, ids, ids.numel())

    def stored():
        weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
        return load_weights(dump_weights(weights, bits=5, vocabulary_bits=3))

    def logits(weights):
        copy = deepcopy(network)
        copy.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
        return copy(*batch.inputs)

    round_vocabulary(network, 3)
    exact, nearest = network(*batch.inputs), logits(stored())
    round_layers(network, [batch], 5)
    for name, values in stored().items():
        np.testing.assert_array_equal(values, network.get_parameter(name).detach())
    assert (logits(stored()) - exact).norm() < 0.5 * (nearest - exact).norm()


def test_the_vocabulary_is_clipped_where_that_loses_less_and_only_once():
    torch.manual_seed(0)
    encoder = PrunedEncoder(PrunedConfig(1500, 64, 64, 1e-5, [0], [0]), 16)
    network = PunctNetwork(encoder=encoder, n_features=4, n_labels=4, head_width=8)
    table = encoder.embed.weight.numpy()
    exact, name = table.copy(), "encoder.embed.weight"
    unclipped = load_weights(dump_weights({name: exact}, bits=3))[name]
    round_vocabulary(network, 3)
    assert np.linalg.norm(table - exact) < 0.9 * np.linalg.norm(unclipped - exact)
    once = table.copy()
    round_vocabulary(network, 3)
    np.testing.assert_array_equal(table, once)


@pytest.fixture(scope="module")
def teacher(tiny_bert):
    encoder = {"@architectures": "spacy_punct.HuggingFaceEncoder.v1", "name": str(tiny_bert)}
    nlp = fresh_nlp(encoder | {"adapter_rank": 4})
    fit(nlp, 100, rate=0.005)
    return nlp.get_pipe("punct").shim.folder


class Repeated(Feed):
    def steps(self, batcher):
        rng = np.random.default_rng(0)
        while True:
            yield batcher([Passage(sentences) for sentences in PASSAGES], rng)


FEED = Repeated(Corpus.open(ROOT / "samples/corpus"), Mix(), len(PASSAGES))


def assert_restores(folder, path):
    folder.write(path)
    results = Restorer(path).pipe(map(bare, PASSAGES))
    assert [result.sentences for result in results] == PASSAGES


def test_a_student_a_third_the_size_restores_as_its_teacher(teacher, tmp_path):
    plan = Plan(0.34, 40, StepSettings(0.001), sample=8, four_bits=True)
    *_, last = distill(teacher, FEED, plan, device="cpu")
    student = last.trainer.to_folder()
    config, full = student.settings.encoder, 256 * (4 * 256 + 2 * 384)
    assert 0.05 * full < config.n_layer_weights <= 0.34 * full
    assert (config.bits, config.vocabulary_bits, config.units[0] % 64) == (5, 3, 0)
    assert_restores(student, tmp_path / "student")
    assert Trainer(student, load_network(student), "cpu").inputs.settings.encoder.bits is None

    teacher.write(tmp_path / "teacher")
    folders = (str(tmp_path / "teacher"), ROOT / "samples/corpus", tmp_path / "further")
    options = {"steps": 2, "muon": True, "repeats": 2}
    distill_command(*folders, student=str(tmp_path / "student"), four_bits=True, **options)
    assert open_model(tmp_path / "further").settings == student.settings
    with pytest.raises(ModelError, match="can be pruned"):
        distill_command(*folders, size=0.5, student="fast")
    with pytest.raises(ModelError, match="can be pruned"):
        distill_command("fast", *folders[1:])
    with pytest.raises(ConfigError, match="is the teacher"):
        distill_command(*folders[:2], tmp_path / "teacher")


@pytest.mark.parametrize(("states", "n_uses"), [(True, 3), (False, 0)])
def test_states_count_in_the_first_steps_unless_turned_off(teacher, states, n_uses):
    plan = Plan(1, 5, sample=8, states=states)
    with patch("spacy_punct.training.distillation.state_loss", wraps=state_loss) as spy:
        list(distill(teacher, FEED, plan, device="cpu"))
    assert spy.call_count == n_uses


def test_a_student_with_other_pieces_learns_from_the_teacher_alone(
    teacher, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr("spacy_punct.training.distillation._GOLD_WEIGHT", 0)
    nlp = fresh_nlp(TINY_BILSTM, vocabulary=corpus / "pieces.model")
    student, plan = nlp.get_pipe("punct").shim.folder, Plan(None, 120, StepSettings(0.02))
    *_, last = distill(teacher, FEED, plan, student=student, device="cpu")
    assert_restores(last.trainer.to_folder(), tmp_path)


def test_a_lesson_has_the_logits_of_the_teachers_network(teacher):
    batches = next(FEED.steps(Trainer(teacher, load_network(teacher), "cpu").batcher))
    network = load_merged_network(teacher)
    lesson = Teacher(teacher, network, torch.device("cpu")).lesson(batches)
    for batch, found in zip(*lesson, strict=True):
        is_text = batch.targets.acronym >= 0
        expected = network(*batch.to(torch.device("cpu")).inputs)[is_text]
        assert (found[is_text] - expected).norm() < 0.05 * expected.norm()


@pytest.mark.parametrize("times", [1, 3])
def test_lessons_are_repeated_that_often_and_not_at_once(times):
    order = list(islice(repeat(count(), times, seed=0), 3000))
    assert len(set(order[:10])) == 10 if times == 1 else len(set(order[:10])) < 7
    assert len(set(order[-30:])) > 24
    assert [Counter(order)[lesson] for lesson in range(50)] == [times] * 50


def test_a_configs_mix_is_read_in_order():
    mix = read_mix(ROOT / "configs/demo.cfg")
    assert (mix.words, list(mix.weights), mix.shuffled) == (40, ["news-*", "*"], {"news-*": 0.5})
    with pytest.raises(ConfigError, match="corpora.train"):
        read_mix(ROOT / "setup.cfg")
