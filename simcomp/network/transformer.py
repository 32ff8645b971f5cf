"""A causal transformer under logistic outputs."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from simcomp.core.defaults import defaults
from simcomp.network.branches import Branches
from simcomp.network.network import Activations, Activity, Network, start_at

DEFAULT = defaults("model/transformer")["model"]
LONGEST_WAVE = 10_000  # positions, over 2π: Vaswani and colleagues' choice

Attend = Callable[[Tensor], Tensor]  # from queries, keys and values, side by side


# x += W·attention(norm(x))        x += W₂·relu(W₁·norm(x))
class Block(nn.Module):
    """Attention, then a feed-forward layer. Each sees its input normalised ("pre-norm")."""

    def __init__(self, units: int, feedforward: int) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(units), nn.Linear(units, 3 * units))
        self.answer = nn.Linear(units, units)
        self.feed = nn.Sequential(
            nn.LayerNorm(units),
            nn.Linear(units, feedforward),
            nn.ReLU(),
            nn.Linear(feedforward, units),
        )

    def forward(self, x: Tensor, attend: Attend) -> Tensor:
        """The layer after this block. `attend` knows which words each word may see."""
        x = x + self.answer(attend(self.ask(x)))
        return x + self.feed(x)


class Transformer(Network):
    """Each word attends to itself and the words before it. `hidden` is the last block's layer.

    Args:
        words: The size of the vocabulary.
        dimensions: The number of outputs.
        hidden: The number of units in each block's layer.
        layers: The number of blocks.
        heads: The number of attention heads, which share the `hidden` units equally.
        feedforward: The number of units in a block's feed-forward layer.
    """

    layer_names = ("hidden",)

    def __init__(
        self,
        words: int,
        dimensions: int,
        hidden: int = DEFAULT["hidden"],
        layers: int = DEFAULT["layers"],
        heads: int = DEFAULT["heads"],
        feedforward: int = DEFAULT["feedforward"],
    ) -> None:
        super().__init__()
        if min(layers, heads, feedforward) < 1:
            raise ValueError("layers, heads and feedforward must each be 1 or more.")
        if hidden % heads:
            raise ValueError(f"hidden={hidden} must be a multiple of heads={heads}.")
        self.heads = heads
        self.embedding = nn.Parameter(torch.randn(words, hidden))
        self.blocks = nn.ModuleList(Block(hidden, feedforward) for _ in range(layers))
        self.norm, self.output = nn.LayerNorm(hidden), nn.Linear(hidden, dimensions)

    def prepare(self, mean_target: Tensor) -> None:
        """Start the outputs at the mean target."""
        start_at(self.output, mean_target)

    def advance(self, words: Tensor, state: Tensor | None) -> Activity:
        """The state is the embeddings of the words so far, which are read again."""
        new, seen = words.shape[1], words @ self.embedding
        if state is not None:
            seen = torch.cat([state.transpose(0, 1), seen], dim=1)
        positions = torch.arange(seen.shape[1], device=seen.device)
        outputs, hidden = self._top(seen + self._waves(positions), self._attend)
        return Activity(outputs[:, -new:], {"hidden": hidden[:, -new:]}, seen.transpose(0, 1))

    def read_tree(self, branches: Branches) -> Activations:
        """Only attention needs the prefixes laid out as sentences."""
        paths, length = branches.paths.flatten(), branches.paths.shape[1]
        places = torch.arange(len(paths), device=paths.device)
        place = torch.zeros_like(branches.words).scatter_reduce(0, paths, places, "amax")

        def attend(asked: Tensor) -> Tensor:
            in_sentences = asked.index_select(0, paths).unflatten(0, (-1, length))
            return self._attend(in_sentences).flatten(end_dim=1).index_select(0, place)

        waves = self._waves(places[:length]).index_select(0, place % length)
        outputs, hidden = self._top(self.embedding.index_select(0, branches.words) + waves, attend)
        return Activations(outputs, {"hidden": hidden})

    def _top(self, x: Tensor, attend: Attend) -> tuple[Tensor, Tensor]:
        for block in self.blocks:
            x = block(x, attend)
        hidden = self.norm(x)
        return torch.sigmoid(self.output(hidden)), hidden

    # softmax(query·keyᵀ / √units)·value, over the words so far, for each head
    def _attend(self, asked: Tensor) -> Tensor:
        query, key, value = asked.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        found = nn.functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        return found.transpose(1, 2).flatten(2)

    # Units 2i and 2i + 1 have the sine and the cosine of position / LONGEST_WAVE^(2i / units).
    def _waves(self, positions: Tensor) -> Tensor:
        units = self.embedding.shape[1]
        exponents = torch.arange(0, units, 2).to(self.embedding) / units
        angles = positions[:, None] / LONGEST_WAVE**exponents
        return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :units]
