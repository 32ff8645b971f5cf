"""Whether Frank's result holds for other networks, learning rules and dynamics."""

import torch

from experiments import conclusions
from experiments.study import Study, launch, with_variant
from simcomp.network.dynamics import Dynamics
from simcomp.report.page import Page

RISING = "experiments.networks.Rising"
VARIANTS = {
    "srn": ["model=srn"],
    "srn_adam": ["train=bptt"],
    "gru": ["model=gru"],
    "lstm": ["model=lstm"],
    "transformer": ["model=transformer"],
    # These reuse the networks of `gru`.
    "gru_hidden": ["model=gru", "settling=hidden"],
    "gru_neural": ["model=gru", "settling=neural"],
    "gru_rising": ["model=gru", "settling=custom", f"settling.dynamics._target_={RISING}"],
}


class Rising(Dynamics):
    """Activation rises twice as fast as it falls."""

    def forward(self, state, target):
        gap = target - state
        return torch.where(gap > 0, 2 * gap, gap)


def conduct(study: Study):
    """Trains five networks to 2% error, and lets the GRU settle under other dynamics."""
    for name, choices in VARIANTS.items():
        study.sweep(name, *choices)
    page = Page("Other networks, rules and dynamics")
    result = study.pool()
    tables = conclusions.report(page, with_variant(result.regression), list(VARIANTS))
    runs = with_variant(result.runs)
    groups = runs.groupby("variant")
    for column in ("sentences_trained", "R² time, possible"):
        page.table(
            groups[column].agg(["median", "min", "max"]).astype(runs[column].dtype).reset_index(),
            column,
            echo=True,
        )
    return page, tables


if __name__ == "__main__":
    launch("networks", conduct, seeds=3)
