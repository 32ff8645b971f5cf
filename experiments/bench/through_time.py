"""Training through time beside a plain PyTorch loop, on Frank's language."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from experiments.bench.timing import Timing, best_of
from simcomp.interface.keywords import one_config
from simcomp.network.bptt import ThroughTime
from simcomp.network.recurrent import GRU, LSTM
from simcomp.network.task import Task
from simcomp.network.training import Criterion, History, Schedule, train
from simcomp.network.transformer import Transformer
from simcomp.runs.materials import Materials
from simcomp.runs.settings import RunSettings

RATE, BATCH = 0.003, 64
SAMPLE = 20 * BATCH  # sentences, for the time of a word
# The paper's 2% is of each network's own untrained error. As a part of the gap it is one error.
SAME_ERROR = Criterion(gap_closed=0.86, error_share=None)
SCHEDULE = Schedule(SAME_ERROR, 0, 400_000, None, 10_000, 10_000, seed=0)


class StockTransformer(nn.Module):
    """torch's encoder at the same size, with the pre-norm and low bias that let it converge."""

    def __init__(self, words: int, dimensions: int) -> None:
        super().__init__()
        layer = nn.TransformerEncoderLayer(64, 2, 128, 0, batch_first=True, norm_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2, nn.LayerNorm(64), enable_nested_tensor=False)
        self.embedding = nn.Parameter(torch.randn(words, 64))
        self.positions, self.output = nn.Parameter(torch.randn(16, 64)), nn.Linear(64, dimensions)
        nn.init.constant_(self.output.bias, -4)

    def forward(self, words: Tensor) -> Tensor:
        mask = nn.Transformer.generate_square_subsequent_mask(words.shape[1])
        x = words @ self.embedding + self.positions[: words.shape[1]]
        return self.output(self.encoder(x, mask, is_causal=True)).sigmoid()


class StockGRU(GRU):
    """As a subclass, it reads padded sentences through `nn.GRU`, and starts at outputs of 0.5."""


class StockLSTM(LSTM):
    """Likewise through `nn.LSTM`."""


PAIRS = {
    "GRU": (GRU, StockGRU),
    "LSTM": (LSTM, StockLSTM),
    "transformer": (Transformer, StockTransformer),
}


def _learner(kind: type[nn.Module], task: Task, fused: bool) -> tuple[nn.Module, ThroughTime]:
    torch.manual_seed(0)
    network = kind(len(task.tree.vocabulary), task.targets.shape[1])
    optimizer = torch.optim.Adam(network.parameters(), RATE, fused=fused)
    return network, ThroughTime(network, task, optimizer, BATCH)


def _to_criterion(network: nn.Module, rule: ThroughTime, task: Task) -> tuple[float, int]:
    history = History(np.zeros(len(task.weights), np.int64))
    seconds = best_of(lambda: list(train(network, rule, task, history, SCHEDULE)), 1)
    assert history.endings[0]["stopped"] == "converged"
    return seconds, history.sentences


def timings(_: Path) -> Iterator[Timing]:
    task = Materials(RunSettings.parse(one_config("run", [], {}))).task
    shares = task.weights / task.weights.sum()
    sample = np.random.default_rng(0).choice(len(shares), SAMPLE, p=shares)
    per_word = 1e6 / np.diff(task.tree.starts)[sample].sum()
    for name, (ours, stock) in PAIRS.items():
        makers = partial(_learner, ours, task, True), partial(_learner, stock, task, False)
        rules = [make()[1] for make in makers]
        turns = [[best_of(partial(rule.learn, sample), 1) for rule in rules] for _ in range(4)]
        fast, plain = per_word * np.min(turns, axis=0)
        yield Timing(f"{name} through time", fast, "µs/word", peer="plain PyTorch", theirs=plain)
        (fast, few), (plain, many) = (_to_criterion(*make(), task) for make in makers)
        work = f"{name} to the same error, {few:,} sentences against {many:,}"
        yield Timing(work, fast, peer="plain PyTorch", theirs=plain, target="2.5 times")
