"""A run's measures as tables."""

import numpy as np
import pandas as pd
from torch import nn

from simcomp.core.arrays import Floats
from simcomp.core.measure import Measure
from simcomp.core.units import Unit
from simcomp.network.measures import MEASURES, Compute, erp_measures
from simcomp.network.network import as_network
from simcomp.network.steps import Steps
from simcomp.simulation.understanding import CEILING, COMPREHENSION, own_score


def measures_of(network: nn.Module) -> dict[Measure, Compute]:
    """The measures of every run, then an ERP estimate from each further layer of this network."""
    return MEASURES | erp_measures(as_network(network).layer_names)


def possible(steps: Steps) -> pd.arrays.BooleanArray:
    """For each word, whether the sentence can still be true; empty where that is not known."""
    exact = steps.prefixes.probability[1:]
    return pd.arrays.BooleanArray(exact > 0, np.isnan(exact))


def sentence_scores(steps: Steps) -> dict[str, Floats]:
    """For each sentence of the tree, its comprehension and ceiling; NaN if it has no meaning."""
    ends = steps.tree.sentence_ends
    targets = steps.prefixes.targets(ends)
    return {
        COMPREHENSION.name: own_score(targets, steps.layers["output"][ends]),
        CEILING.name: own_score(targets, targets),
    }


def prefix_table(steps: Steps, unit: Unit) -> pd.DataFrame:
    """The table of words.csv: a row for each prefix of the tree, with every measure in `unit`."""
    tree = steps.tree
    columns = {
        "prefix": tree.prefixes[1:],
        "word": np.array(tree.vocabulary, object)[tree.word[1:]],
        "position": tree.depth[1:],
        "tokens": np.bincount(tree.paths)[1:],
        "possible": possible(steps),
    }
    for measure, compute in measures_of(steps.comprehender.network).items():
        columns[measure.name] = compute(steps) * measure.scale(unit)
    return pd.DataFrame(columns)
