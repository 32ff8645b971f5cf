"""A network that first retrieves a word's meaning, then integrates it into the sentence's.

It follows Brouwer and colleagues' account of the N400 and the P600. It is a reconstruction from
memory, and has not been checked against their papers.
"""

import torch
from torch import Tensor, nn

from simcomp.core.defaults import defaults
from simcomp.network.network import Activity, Network, start_at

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

    # With c the integration layer before the word:
    #   retrieval    = σ(W₁·word + W₂·c)            word_meaning = σ(W₃·retrieval)
    #   integration  = σ(W₄·word_meaning + W₅·c)    output       = σ(W₆·integration)
    def advance(self, words: Tensor, state: Tensor | None) -> Activity:
        """The state is the integration layer."""
        at_rest = words.new_full((len(words), self.output.in_features), self.resting)
        context = at_rest if state is None else state[0]
        steps = []
        for word in words.unbind(dim=1):
            if self.stage == "integration":
                step = {"word_meaning": word @ self.word_vectors}
            else:
                retrieved = self.retrieval(torch.cat([word, context], dim=1)).sigmoid()
                step = {
                    "retrieval": retrieved,
                    "word_meaning": self.word_meaning(retrieved).sigmoid(),
                }
            context = self.integration(torch.cat([step["word_meaning"], context], dim=1)).sigmoid()
            steps.append(step | {"integration": context})
        layers = {name: torch.stack([step[name] for step in steps], dim=1) for name in steps[0]}
        return Activity(self.output(layers["integration"]).sigmoid(), layers, context[None])
