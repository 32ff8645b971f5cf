"""Which of Frank's conclusions survive changes to what the paper leaves open."""

import pandas as pd

from experiments import conclusions
from experiments.study import Study, launch, with_variant
from simcomp.report.page import Page

CHANGES = [
    "language.length_bias=0.45",
    "language.length_bias=1.0",
    "train.learning_rate=0.01",
    "train.learning_rate=0.1",
    "space.epochs=5",
    "space.decay=0.5",
    "space.dimensions=50",
    "space.dimensions=300",
    "settling.threshold=0.03",
    "settling.threshold=0.3",
    "measures.semantic_entropy=dimensions",
]
EXACT = "exact semantic surprisal"


def conduct(study: Study):
    """Changes one setting at a time, and tests each of the paper's conclusions."""
    study.sweep("default")
    exact = study.pool(["s_syn", "dh_syn", "s_sem_exact", "dh_sem", "position"]).regression
    exact = with_variant(exact).query("variant == 'default' and subset == 'possible'")
    names = {change.replace("=", "_"): change for change in CHANGES}
    for name, change in names.items():
        study.sweep(name, change)
    believed = with_variant(study.pool().regression)
    regression = pd.concat([believed.replace({"variant": names}), exact.assign(variant=EXACT)])
    page = Page("Which conclusions survive")
    return page, conclusions.report(page, regression, ["default", *CHANGES, EXACT])


if __name__ == "__main__":
    launch("robustness", conduct, seeds=6)
