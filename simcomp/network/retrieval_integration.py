"""A network that first retrieves a word's meaning, then integrates it into the sentence's.

It follows Brouwer and colleagues' account of the N400 and the P600. It is a reconstruction from
memory, and has not been checked against their papers.
"""

import torch
from torch import Tensor, nn

from simcomp.core.defaults import defaults
from simcomp.network.branches import Branches
from simcomp.network.network import Activations, Activity, Network, start_at

DEFAULT = defaults("model/retrieval_integration")["model"]


class RetrievalIntegration(Network):
    """`erp_retrieval` is its estimate of the N400, and `erp_integration` that of the P600.

    In a stage named `integration`, the word vectors stand in for the retrieval half.

    Args:
        words: The size of the vocabulary.
        dimensions: The number of outputs.
        word_vectors: A row for each word. `word_meaning` can only give values from 0 to 1, so if
            any lies outside, all are scaled linearly into that range.
        retrieval: The number of units in the retrieval layer.
        hidden: The number of units in the integration layer.
    """

    layer_names = ("retrieval", "word_meaning", "integration")
    resting = 0.5
    word_vectors: Tensor

    def __init__(
        self,
        words: int,
        dimensions: int,
        word_vectors: Tensor,
        retrieval: int = DEFAULT["retrieval"],
        hidden: int = DEFAULT["hidden"],
    ) -> None:
        super().__init__()
        if retrieval < 1:
            raise ValueError("retrieval must be 1 or more.")
        low, high = word_vectors.min().clamp(max=0), word_vectors.max().clamp(min=1)
        self.register_buffer("word_vectors", (word_vectors - low) / (high - low))
        features = word_vectors.shape[1]
        self.retrieval = nn.Linear(words + hidden, retrieval)
        self.word_meaning = nn.Linear(retrieval, features)
        self.integration = nn.Linear(features + hidden, hidden)
        self.output = nn.Linear(hidden, dimensions)

    def prepare(self, mean_target: Tensor) -> None:
        """Start the outputs at the mean target."""
        start_at(self.output, mean_target)

    def advance(self, words: Tensor, state: Tensor | None) -> Activity:
        """The state is the integration layer."""
        context = self._at_rest(len(words)) if state is None else state[0]
        steps = []
        for word in words.unbind(dim=1):
            steps.append(self._step(word, context))
            context = steps[-1]["integration"]
        layers = {name: torch.stack([step[name] for step in steps], dim=1) for name in steps[0]}
        return Activity(self.output(layers["integration"]).sigmoid(), layers, context[None])

    def read_tree(self, branches: Branches) -> Activations:
        """A step for each level of the tree."""
        one_hot = nn.functional.one_hot(branches.words, len(self.word_vectors))
        words, context = branches.levels(one_hot.to(self.word_vectors)), self._at_rest(1)
        steps = []
        for word, stem in zip(words[1:], branches.stem_of[1:], strict=True):
            steps.append(self._step(word, context.index_select(0, stem)))
            context = steps[-1]["integration"]
        steps.insert(
            0, {name: torch.full_like(v[:1], self.resting) for name, v in steps[0].items()}
        )
        layers = {name: torch.cat([step[name] for step in steps]) for name in steps[0]}
        return Activations(self.output(layers["integration"]).sigmoid(), layers)

    def _at_rest(self, rows: int) -> Tensor:
        return self.word_vectors.new_full((rows, self.output.in_features), self.resting)

    # With c the integration layer before the word:
    #   retrieval   = σ(W₁·word + W₂·c)            word_meaning = σ(W₃·retrieval)
    #   integration = σ(W₄·word_meaning + W₅·c)    output       = σ(W₆·integration)
    def _step(self, word: Tensor, context: Tensor) -> dict[str, Tensor]:
        if self.stage == "integration":
            layers = {"word_meaning": word @ self.word_vectors}
        else:
            retrieval = self.retrieval(torch.cat([word, context], dim=1)).sigmoid()
            layers = {
                "retrieval": retrieval,
                "word_meaning": self.word_meaning(retrieval).sigmoid(),
            }
        integration = self.integration(torch.cat([layers["word_meaning"], context], dim=1))
        return layers | {"integration": integration.sigmoid()}
