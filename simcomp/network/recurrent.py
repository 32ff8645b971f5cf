"""The networks that come with simcomp: one recurrent layer under logistic outputs.

Any network maps one-hot words (sentence, position, word) to outputs (sentence, position,
dimension). These also expose their state, so that a prefix tree is read once per prefix.
"""

import torch
from torch import Tensor, nn
from torch.func import functional_call


class Recurrent(nn.Module):
    resting = 0.0  # the hidden activation before the first word

    def __init__(self, hidden: int, dimensions: int) -> None:
        super().__init__()
        self.output = nn.Linear(hidden, dimensions)

    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        """The hidden layer after each word, and the last state: (part, sentence, unit)."""
        raise NotImplementedError

    def read_out(self, hidden: Tensor) -> Tensor:
        return torch.sigmoid(self.output(hidden))

    def forward(self, words: Tensor) -> Tensor:
        return self.read_out(self.recur(words, None)[0])


class SRN(Recurrent):
    """Elman's simple recurrent network with logistic units (Frank's Eq. 7)."""

    resting = 0.5

    def __init__(
        self, words: int, dimensions: int, hidden: int = 120, init_range: float = 0.15
    ) -> None:
        super().__init__(hidden, dimensions)
        self.w_in = nn.Parameter(torch.empty(hidden, words))
        self.w_rec = nn.Parameter(torch.empty(hidden, hidden))
        self.bias = nn.Parameter(torch.empty(hidden))
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -init_range, init_range)
        # In a tuple, so that its own weights are not parameters of the model.
        self._tanh = (nn.RNN(words, hidden, batch_first=True),)

    # h = σ(W_in·x + W_rec·h + b) is, with z = 2h − 1 as the state,
    # z = tanh(W_in/2·x + W_rec/4·z + b/2 + W_rec·1/4)
    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        weights = {
            "weight_ih_l0": self.w_in / 2,
            "weight_hh_l0": self.w_rec / 4,
            "bias_ih_l0": self.bias / 2,
            "bias_hh_l0": self.w_rec.sum(dim=1) / 4,
        }
        z, last = functional_call(self._tanh[0].train(self.training), weights, (words, state))
        return (z + 1) / 2, last


class GRU(Recurrent):
    def __init__(self, words: int, dimensions: int, hidden: int = 120) -> None:
        super().__init__(hidden, dimensions)
        self.gru = nn.GRU(words, hidden, batch_first=True)

    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        return self.gru(words, state)


class LSTM(Recurrent):
    def __init__(self, words: int, dimensions: int, hidden: int = 120) -> None:
        super().__init__(hidden, dimensions)
        self.lstm = nn.LSTM(words, hidden, batch_first=True)

    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        hidden, last = self.lstm(words, None if state is None else state.split(1))
        return hidden, torch.cat(last)
