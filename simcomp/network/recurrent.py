"""Networks with one recurrent layer under logistic outputs."""

import torch
from torch import Tensor, nn
from torch.func import functional_call

from simcomp.core.defaults import defaults
from simcomp.network.branches import Branches
from simcomp.network.gated import GRULayer, LSTMLayer
from simcomp.network.network import Activations, Activity, Network, start_at

HIDDEN, INIT_RANGE = (defaults("model/srn")[key] for key in ("hidden", "init_range"))


class Recurrent(Network):
    """A network with one layer named `hidden`, of that many units. A subclass writes `recur`."""

    layer_names = ("hidden",)

    def __init__(self, hidden: int, dimensions: int) -> None:
        super().__init__()
        self.output = nn.Linear(hidden, dimensions)

    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        """From one-hot words and the state before them (None at the start), the hidden layer after
        each word, and the state after the last: (part, sentence, unit)."""
        raise NotImplementedError

    def read_out(self, hidden: Tensor) -> Tensor:
        """The outputs that go with an activation of the hidden layer."""
        return torch.sigmoid(self.output(hidden))

    def advance(self, words: Tensor, state: Tensor | None) -> Activity:
        """`recur`, then `read_out`."""
        hidden, last = self.recur(words, state)
        return Activity(self.read_out(hidden), {"hidden": hidden}, last)


class SRN(Recurrent):
    """Elman's simple recurrent network with logistic units (Frank's Eq. 7).

    Its weights start at random between −`init_range` and `init_range`.
    """

    resting = 0.5

    def __init__(
        self, words: int, dimensions: int, hidden: int = HIDDEN, init_range: float = INIT_RANGE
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
        """The logistic layer, computed by torch's `nn.RNN`."""
        weights = {
            "weight_ih_l0": self.w_in / 2,
            "weight_hh_l0": self.w_rec / 4,
            "bias_ih_l0": self.bias / 2,
            "bias_hh_l0": self.w_rec.sum(dim=1) / 4,
        }
        z, last = functional_call(self._tanh[0].train(self.training), weights, (words, state))
        return (z + 1) / 2, last


class GRU(Recurrent):
    """A layer of gated recurrent units."""

    def __init__(self, words: int, dimensions: int, hidden: int = HIDDEN) -> None:
        super().__init__(hidden, dimensions)
        self.gru = nn.GRU(words, hidden, batch_first=True)

    def prepare(self, mean_target: Tensor) -> None:
        """Start the outputs at the mean target. A subclass may read them out in its own way."""
        if type(self) is GRU:
            start_at(self.output, mean_target)

    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        """The state is the hidden layer itself."""
        return self.gru(words, state)

    def read_tree(self, branches: Branches) -> Activations:
        """The same layer, on a tree of prefixes."""
        w_in, w_rec, b_in, b_rec = self.gru.parameters()
        hidden = GRULayer.apply(branches, (w_in.T + b_in).contiguous(), w_rec, b_rec)
        return Activations(self.read_out(hidden), {"hidden": hidden})


class LSTM(Recurrent):
    """A layer of long short-term memory."""

    def __init__(self, words: int, dimensions: int, hidden: int = HIDDEN) -> None:
        super().__init__(hidden, dimensions)
        self.lstm = nn.LSTM(words, hidden, batch_first=True)

    def prepare(self, mean_target: Tensor) -> None:
        """Start the outputs at the mean target. A subclass may read them out in its own way."""
        if type(self) is LSTM:
            start_at(self.output, mean_target)

    def recur(self, words: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        """The state has two parts: the hidden layer and the cells."""
        hidden, last = self.lstm(words, None if state is None else state.split(1))
        return hidden, torch.cat(last)

    def read_tree(self, branches: Branches) -> Activations:
        """The same layer, on a tree of prefixes."""
        w_in, w_rec, b_in, b_rec = self.lstm.parameters()
        hidden = LSTMLayer.apply(branches, (w_in.T + (b_in + b_rec)).contiguous(), w_rec)
        return Activations(self.read_out(hidden), {"hidden": hidden})
