"""The N400 and the P600 in the enter-and-leave design."""

import pandas as pd

from experiments.study import Study, launch
from simcomp import stats
from simcomp.core.paths import CONF
from simcomp.report.experiment import condition_plot
from simcomp.report.page import Page

ITEMS = CONF / "items" / "visit.csv"
N400, P600 = "erp_retrieval", "erp_integration"
DRAWN = [N400, P600, "erp_output", "s_online", "time", "comprehension"]
OUTCOMES = [*DRAWN, "erp_word_meaning", "comprehension_ceiling"]

# A part of the pattern is an outcome, and two conditions of which the first should have more of it.
# "No larger" would hold in half the seeds where two conditions are equal, so it has a second test.
ASSOCIATION = [
    ("unrelated", ">", "baseline"),
    ("related", "<=", "baseline"),
    ("unrelated", ">", "related"),
]
PLAUSIBILITY = [("related", ">", "baseline"), ("unrelated", ">", "baseline")]
PATTERN = {
    N400: ASSOCIATION,
    P600: PLAUSIBILITY,
    "s_online": PLAUSIBILITY,
    "time": PLAUSIBILITY,
    "erp_word_meaning": ASSOCIATION,
    "erp_output": PLAUSIBILITY,
}


def pattern(trials: pd.DataFrame) -> pd.DataFrame:
    """For each part of the pattern, in how many runs it holds between the means over items."""
    rows = []
    for outcome, parts in PATTERN.items():
        means = trials.pivot_table(outcome, "run", "condition")
        for first, relation, second in parts:
            difference = means[first] - means[second]
            holds = difference > 0 if relation == ">" else difference <= 0
            sizes = difference.agg(["mean", "min", "max"]).add_prefix("difference_")
            part = f"{first} {relation} {second}"
            rows.append(
                {"outcome": outcome, "part": part, "holds": holds.sum(), "of": len(holds), **sizes}
            )
    return pd.DataFrame(rows)


def conduct(study: Study):
    """Networks that retrieve and integrate read "Ann left the restaurant. She opened the menu."."""
    networks = study.sweep("seed", "experiment=visit", "model=retrieval_integration")
    words = networks.read(ITEMS, context="text")
    result = stats.experiment(words, OUTCOMES, context="text")
    page, measures = Page("Entering and leaving"), [*networks.measures, *networks.notes]
    page.define([m for m in measures if m.name in OUTCOMES], networks.unit)
    for caveat in networks.caveats(words):
        page.warning(caveat)
    holds, conditions = pattern(result.items), result.conditions
    for outcome, parts in holds.groupby("outcome", sort=False):
        if outcome in (N400, P600):
            counts = ", ".join(f"{row.part} in {row.holds}" for row in parts.itertuples())
            page.finding(f"{outcome}, of {len(networks.runs)} seeds: {counts}.")
    figure = condition_plot(conditions[conditions["outcome"].isin(DRAWN)], result.items)
    page.figure(figure, "Means with 95% intervals over seeds.", "conditions")
    means = conditions.pivot_table("mean", "outcome", "condition", sort=False).reset_index()
    page.table(means, "Means at the critical word", echo=True)
    page.table(holds, "Seeds in which each part of the pattern holds", echo=True)
    effects = result.contrasts.query("term != 'intercept'")
    page.table(effects[["outcome", "term", "estimate", "se", "df", "p"]], "Contrasts", echo=True)
    return page, {**result._asdict(), "pattern": holds}


if __name__ == "__main__":
    launch("visit", conduct, seeds=10)
