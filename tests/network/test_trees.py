"""Reading a batch as a tree gives the values and gradients of reading it sentence by sentence."""

import numpy as np
import pytest
import torch
from torch import nn

from simcomp.network.bptt import ThroughTime
from simcomp.network.contract import check_contract
from simcomp.network.forward import activations
from simcomp.network.recurrent import GRU, LSTM
from simcomp.network.retrieval_integration import RetrievalIntegration
from simcomp.network.task import Task
from simcomp.network.training import prepare
from simcomp.network.transformer import Transformer
from simcomp.simulation.language.tree import PrefixTree


class TwoStage(RetrievalIntegration):
    read_tree = RetrievalIntegration.read_tree

    def __init__(self, words, dimensions, hidden=6):
        super().__init__(words, dimensions, torch.eye(words), hidden=hidden)


KINDS = [GRU, LSTM, Transformer, TwoStage]


def random_language(seed):
    rng = np.random.default_rng(seed)
    texts = {tuple(rng.choice(list("abc"), rng.integers(1, 2 + seed % 6))) for _ in range(20)}
    sentences = sorted(texts, key=lambda words: words[::-1])
    count, tree = len(sentences), PrefixTree.of(sentences, list("abc"))
    return sentences, Task(tree, np.ones(count), np.arange(count), rng.random((count, 5)))


def one_hot(sentence):
    return torch.eye(3).double()[["abc".index(word) for word in sentence]][None]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_a_step_on_a_tree_is_the_step_of_autograd_on_its_sentences(kind, seed):
    torch.manual_seed(seed)
    (sentences, task), network = random_language(seed), kind(3, 5, hidden=6).double()
    batch = np.random.default_rng(seed).integers(len(sentences), size=1 + 5 * seed)
    misses = [network(one_hot(sentences[s])) - torch.tensor(task.targets[s]) for s in batch]
    loss = sum(miss.square().sum() for miss in misses) / (2 * len(batch))
    parameters = list(network.parameters())
    gradients = torch.autograd.grad(loss, parameters)
    expected = [p.detach() - g for p, g in zip(parameters, gradients, strict=True)]
    ThroughTime(network, task, torch.optim.SGD(parameters, 1), len(batch)).learn(batch)
    torch.testing.assert_close([p.detach() for p in parameters], expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_a_tree_gives_the_layers_that_carrying_the_state_gives(kind, monkeypatch):
    monkeypatch.setattr("simcomp.network.forward.SENTENCES", 3)
    (_, task), network = random_language(5), kind(3, 5, hidden=6).double()
    by_state = type("Subclass", (kind,), {})(3, 5, hidden=6).double()
    by_state.load_state_dict(network.state_dict())
    torch.testing.assert_close(activations(network, task.tree), activations(by_state, task.tree))


def test_a_subclass_is_trained_and_measured_through_its_own_recur():
    class Halved(GRU):
        def recur(self, words, state):
            hidden, last = super().recur(words, state)
            return hidden / 2, last

    (sentences, _), network = random_language(5), Halved(3, 5, hidden=6).double()
    check_contract(network, sentences, list("abc"), 5)
    hidden = activations(network, PrefixTree.of([("a",)], list("abc"))).layers["hidden"][1]
    torch.testing.assert_close(hidden, network.gru(one_hot("a"))[0][0, 0] / 2)


def test_a_block_is_torchs_pre_norm_encoder_layer():
    network, x = Transformer(3, 5, hidden=6).double(), torch.randn(2, 4, 6).double()
    block = network.blocks[0]
    stock = nn.TransformerEncoderLayer(6, 2, 128, 0, batch_first=True, norm_first=True).double()
    stock.self_attn.in_proj_weight, stock.self_attn.in_proj_bias = block.ask[1].parameters()
    stock.self_attn.out_proj, stock.linear1, stock.linear2 = block.answer, *block.feed[1::2]
    mask = nn.Transformer.generate_square_subsequent_mask(4).double()
    torch.testing.assert_close(block(x, network._attend), stock(x, mask))


@pytest.mark.parametrize("kind", KINDS)
def test_the_outputs_start_at_the_mean_target_of_the_trained_words(kind):
    tree, network = PrefixTree.of([("a",), ("b", "c"), ("c",)]), kind(3, 2)
    targets = np.array([[0.1, 0], [0.6, 0], [1, 1]])
    prepare(network, Task(tree, np.array([3.0, 1, 0]), np.arange(3), targets))
    assert network.output.bias.sigmoid().tolist() == pytest.approx([0.3, 1e-4])


@pytest.mark.parametrize("stage", ["integration", "retrieval"])
def test_retrieval_and_integration_follow_their_equations(stage):
    vectors = torch.tensor([[-2.0, 0], [0, 2], [1, 1]])
    network = RetrievalIntegration(3, 5, vectors, retrieval=4, hidden=6).double()
    network.stage, context = stage, torch.full((6,), 0.5).double()
    words = one_hot("abca")
    for word, output in zip(words[0], network(words)[0], strict=True):
        w1, w2 = network.retrieval.weight.split([3, 6], dim=1)
        w4, w5 = network.integration.weight.split([2, 6], dim=1)
        retrieval = torch.sigmoid(w1 @ word + w2 @ context + network.retrieval.bias)
        meaning = torch.sigmoid(network.word_meaning(retrieval))
        if stage == "integration":
            meaning = (vectors[word.argmax()].double() + 2) / 4
        context = torch.sigmoid(w4 @ meaning + w5 @ context + network.integration.bias)
        torch.testing.assert_close(output, torch.sigmoid(network.output(context)))
