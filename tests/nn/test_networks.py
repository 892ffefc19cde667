import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from spacy_punct.nn.adapter import AdaptedLinear, add_adapters, merge_adapters
from spacy_punct.nn.encoders.configs import BiLSTMConfig, TransformerConfig
from spacy_punct.nn.layout import CASE_SLOTS
from spacy_punct.nn.network import PunctNetwork
from spacy_punct.nn.textcnn import TextCNN


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def test_bilstm_matches_torchs_packed_lstm():
    encoder = BiLSTMConfig(8, 6, 1, n_pieces=20).build(16)
    (layer,) = encoder.layers
    reference = torch.nn.LSTM(8, 6, bidirectional=True, batch_first=True)
    back = {f"{name}_reverse": weight for name, weight in layer.back.state_dict().items()}
    reference.load_state_dict(layer.ahead.state_dict() | back)
    ids, lengths = torch.randint(20, (3, 7)), torch.tensor([7, 4, 2])
    mask, embedded = torch.arange(7) < lengths[:, None], encoder.embed(ids)
    packed = pack_padded_sequence(layer.norm(embedded), lengths, batch_first=True)
    states, _ = pad_packed_sequence(reference(packed)[0], batch_first=True)
    expected = encoder.norm(embedded + layer.out(states))
    torch.testing.assert_close(encoder(ids, torch.zeros(3, 7, 8), mask)[mask], expected[mask])


@pytest.mark.parametrize(
    "make_encoder",
    [
        lambda: BiLSTMConfig(8, 6, 2, n_pieces=20).build(16),
        lambda: TransformerConfig(8, 2, 2, n_pieces=20).build(16),
    ],
)
def test_padding_changes_nothing(make_encoder):
    network = PunctNetwork(encoder=make_encoder(), n_features=6, n_labels=4, head_width=8)
    ids, features = torch.randint(20, (1, 9)), torch.rand(1, 9, 6 + CASE_SLOTS)
    mask = torch.arange(9)[None] < 5
    alone = network(ids[:, :5], features[:, :5], mask[:, :5])
    torch.testing.assert_close(network(ids, features, mask)[:, :4], alone[:, :4])


def test_merging_adapters_keeps_the_function():
    module, inputs = torch.nn.Sequential(torch.nn.Linear(6, 5)), torch.rand(2, 3, 6)
    before = module(inputs)
    add_adapters(module, rank=2)
    torch.testing.assert_close(module(inputs), before)
    assert [n for n, w in module.named_parameters() if w.requires_grad] == ["0.down", "0.up"]
    torch.nn.init.normal_(module[0].up)
    adapted = module(inputs)
    merge_adapters(module)
    assert not isinstance(module[0], AdaptedLinear)
    torch.testing.assert_close(module(inputs), adapted)


def test_textcnn_matches_one_text_at_a_time():
    net = TextCNN(
        n_rows=30, width=8, n_filters=4, filter_sizes=(1, 2, 3), dropout=0.5, n_labels=2
    ).eval()
    texts = [[3, 4, 5, 6], [], [7], [8, 9]]
    together = net(torch.tensor(sum(texts, [])), torch.tensor(list(map(len, texts))))
    for text, found in zip(texts, together, strict=True):
        vectors = net.embed(torch.tensor([*text, 0, 0, 0])).T[None]
        maps = torch.cat([each(vectors)[0, :, : len(text)] for each in net.filters]).relu()
        torch.testing.assert_close(found, net.out(maps.amax(1) if text else torch.zeros(12)))
