from itertools import cycle

import pytest
import torch
import transformers

from spacy_punct import ConfigError, ModelError, Restorer
from spacy_punct.cli.distill import distill as distill_command
from spacy_punct.model.store import open_model
from spacy_punct.nn.encoders.huggingface import HuggingFaceEncoder
from spacy_punct.nn.encoders.pruned import from_transformer
from spacy_punct.nn.layout import CASE_SLOTS
from spacy_punct.nn.network import PunctNetwork, Targets
from spacy_punct.training.distillation import Plan, distill
from spacy_punct.training.mix_config import read_mix
from spacy_punct.training.passages import Passage
from spacy_punct.training.pruning import prune

from ..helpers import PASSAGES, ROOT, bare, fit, fresh_nlp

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
    def network():
        config, encoder = from_transformer(tiny("bert"), 16)
        encoder.blocks[0].out.weight.data[:, 4:12] = 0
        encoder.blocks[1].out.weight.data[:, ::2] = 0
        encoder.blocks[2].out.weight.data[:] = encoder.blocks[2].out.bias.data[:] = 0
        return config, PunctNetwork(encoder=encoder, n_features=4, n_labels=4, head_width=8)

    (config, student), (_, teacher) = network(), network()
    ids, labels = torch.randint(30, (8, 12)), torch.randint(2, (8, 12))
    inputs = [ids, torch.rand(8, 12, 4 + CASE_SLOTS), ids >= 0]
    targets = Targets(labels, labels, labels, labels, torch.randint(2, (8, 12, CASE_SLOTS)))
    prune(student, teacher, [(inputs, targets)], config.n_layer_weights - 16 * (6 * 16 + 12 * 2))
    assert [block.n_parts for block in student.encoder.blocks] == [2, 12, 0, 24]
    torch.testing.assert_close(student(*inputs), teacher(*inputs), atol=1e-4, rtol=0)


def test_a_student_a_third_the_size_restores_as_its_teacher(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_PUNCT_CACHE", str(tmp_path / "cache"))
    encoder = {"@architectures": "spacy_punct.HuggingFaceEncoder.v1", "name": str(tiny_bert)}
    nlp = fresh_nlp(encoder | {"adapter_rank": 4})
    fit(nlp, 100, rate=0.005)
    teacher, plan = nlp.get_pipe("punct").shim.folder, Plan(0.34, 40, 2, 0.001, 8)
    steps = list(distill(teacher, cycle(map(Passage, PASSAGES)), plan, device="cpu"))
    full = 256 * (4 * 256 + 2 * 384)
    assert 0.05 * full < steps[-1].n_weights <= 0.34 * full < steps[0].n_weights < full
    steps[-1].trainer.to_folder().write(tmp_path / "student")
    results = Restorer(tmp_path / "student").pipe(map(bare, PASSAGES))
    assert [result.sentences for result in results] == PASSAGES

    teacher.write(tmp_path / "teacher")
    folders = (str(tmp_path / "teacher"), ROOT / "samples/corpus", tmp_path / "further")
    distill_command(*folders, size=0.34, steps=2, student=str(tmp_path / "student"))
    assert open_model(tmp_path / "further").settings == open_model(tmp_path / "student").settings
    with pytest.raises(ModelError, match="teacher's shape"):
        distill_command(*folders, student="fast")
    with pytest.raises(ModelError, match="Hugging Face encoder"):
        distill_command("fast", *folders[1:])
    with pytest.raises(ConfigError, match="is the teacher"):
        distill_command(*folders[:2], tmp_path / "teacher")


def test_a_configs_mix_is_read_in_order():
    mix = read_mix(ROOT / "configs/demo.cfg")
    assert (mix.words, list(mix.weights), mix.shuffled) == (40, ["news-*", "*"], {"news-*": 0.5})
    with pytest.raises(ConfigError, match="corpora.train"):
        read_mix(ROOT / "setup.cfg")
