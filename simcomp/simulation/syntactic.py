"""What a word tells about the sentence."""

from simcomp.core.arrays import Floats
from simcomp.simulation.information import entropy_from_sums, surprisal, x_log_x
from simcomp.simulation.language.tree import PrefixTree


# H_syn(i) = −Σ_sentences P(sentence | w_1…i)·ln P(sentence | w_1…i)      Eq. 2
def syntactic_measures(tree: PrefixTree, frequencies: Floats) -> dict[str, Floats]:
    """A sentence that ends at a prefix is one of that prefix's continuations."""
    total = tree.total(frequencies)
    entropy = entropy_from_sums(total, tree.total(x_log_x(frequencies)))
    return {"s_syn": surprisal(tree, total), "dh_syn": tree.drop(entropy)}
