"""The table of words: every measure for every prefix of a language."""

from typing import Literal

import numpy as np
import pandas as pd
from torch import nn

from simcomp.core.arrays import Floats
from simcomp.core.columns import MEASURES, scale
from simcomp.core.units import Unit
from simcomp.network.measures import network_measures, settling_times
from simcomp.network.settling import Settling
from simcomp.simulation import semantic
from simcomp.simulation.information import entropy, surprisal
from simcomp.simulation.language.language import Language
from simcomp.simulation.syntactic import syntactic_measures


def word_table(
    language: Language,
    situations: Floats,
    network: nn.Module,
    *,
    frequencies: Floats,
    probabilities: Floats | None,
    settling: Settling,
    semantic_entropy: Literal["situations", "dimensions"] = "situations",
    unit: Unit = "nats",
) -> pd.DataFrame:
    """`frequencies` are those of the sentences; `probabilities` the exact ones of the prefixes."""
    tree, (sets, own) = language.tree, language.situations_by_prefix
    vectors = semantic.disjunctions(situations, sets)
    if semantic_entropy == "situations":
        uncertainty = semantic.entropy_over_situations(vectors, situations)
    else:
        uncertainty = entropy(vectors)
    exact = np.full(len(tree), np.nan) if probabilities is None else probabilities
    measures = {
        **syntactic_measures(tree, frequencies),
        "s_sem": surprisal(tree, vectors.mean(axis=1)[own]),
        "dh_sem": tree.drop(uncertainty[own]),
        "s_sem_exact": surprisal(tree, exact),
        "time_ideal": settling_times(settling, vectors, own[tree.parent[1:]], own[1:]),
        **network_measures(network, tree, settling),
    }
    prefixes = {
        "prefix": tree.prefixes[1:],
        "word": np.array(tree.vocabulary, object)[tree.word[1:]],
        "position": tree.depth[1:],
        "tokens": np.bincount(tree.paths)[1:],
        "possible": pd.arrays.BooleanArray(exact[1:] > 0, np.isnan(exact[1:])),
    }
    return pd.DataFrame(prefixes | {name: measures[name] * scale(name, unit) for name in MEASURES})
