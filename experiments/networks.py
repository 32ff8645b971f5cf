"""Whether Frank's result holds for other networks and learning rules at the same error."""

from experiments import conclusions
from experiments.study import Study, launch, with_variant
from simcomp.report.page import Page

NETWORKS = {"srn": "model=srn", "srn_adam": "train=bptt", "gru": "model=gru", "lstm": "model=lstm"}


def conduct(study: Study):
    """Trains the paper's SRN, and an SRN, a GRU and an LSTM with Adam, each to 2% error."""
    for name, choice in NETWORKS.items():
        study.sweep(name, choice)
    page = Page("Other networks and rules")
    result = study.pool()
    tables = conclusions.report(page, with_variant(result.regression), list(NETWORKS))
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
    launch("networks", conduct, seeds=6)
