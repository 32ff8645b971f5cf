"""The paper's conclusions as tests on a run's regression, and how many seeds pass each."""

import pandas as pd

from simcomp.report.labels import measures_named
from simcomp.report.page import Page
from simcomp.report.style import panels

SYNTACTIC = ["s_syn", "dh_syn"]
SMALL = 0.01  # of the variance


def verdicts(fit: pd.DataFrame) -> pd.Series:
    """For one run and subset. Exact semantic surprisal, where it is used, stands for s_sem."""
    fit = fit.replace({"predictor": {"s_sem_exact": "s_sem"}}).set_index(["outcome", "predictor"])
    time, ideal = fit.loc["time"], fit.loc["time_ideal"]
    gain, slope, syntax = time["r2_added"], time["coefficient"], time["r2_added"][SYNTACTIC].sum()
    return pd.Series(
        {
            "s_sem enters first": time["step"]["s_sem"] == 1,
            "dh_sem slows, adds 1%": slope["dh_sem"] > 0 and gain["dh_sem"] >= SMALL,
            "syntax adds 1%": syntax >= SMALL,
            "syntax adds less if ideal": ideal["r2_added"][SYNTACTIC].sum() < syntax,
            "all four slow": (slope.drop("position") > 0).all(),
            "ideal fits better": ideal["r2_added"].sum() > gain.sum(),
        }
    )


def sizes(fit: pd.DataFrame) -> pd.Series:
    time = fit[fit["outcome"] == "time"].replace("s_sem_exact", "s_sem").set_index("predictor")
    shares = time["share"]
    parts = {
        "s_sem": shares["s_sem"],
        "dh_sem": shares["dh_sem"],
        "syntax": shares[SYNTACTIC].sum(),
    }
    ideal = fit.loc[fit["outcome"] == "time_ideal", "r2_added"].sum()
    return pd.Series({"R²": shares.sum(), **parts, "R² ideal": ideal})


def _grid(passed: pd.DataFrame, runs: pd.Series):
    variants = list(passed.index.unique("variant"))
    figure, (row,) = panels(1, 2, (9.5, 1.9 + 0.26 * len(variants)), sharey=True)
    for axes, subset in zip(row, ("all", "possible"), strict=True):
        counts = passed.xs(subset, level="subset").reindex(variants)
        shares = counts.div(runs.xs(subset, level="subset").reindex(variants), axis=0)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1.3, aspect="auto")
        for (variant, test), count in counts.stack().dropna().items():
            at = counts.columns.get_loc(test), variants.index(variant)
            colour = "white" if shares.loc[variant, test] > 0.6 else "black"
            axes.text(
                *at, f"{count:.0f}/{runs[variant, subset]}", ha="center", va="center", c=colour
            )
        axes.set_xticks(range(counts.shape[1]), counts.columns, rotation=35, ha="right")
        axes.set_title(f"{subset} prefixes")
    row[0].set_yticks(range(len(variants)), variants)
    return figure


def report(page: Page, regression: pd.DataFrame, variants: list[str]) -> dict[str, pd.DataFrame]:
    keys = ["variant", "subset"]
    ordered = regression.sort_values("variant", key=lambda v: v.map(variants.index), kind="stable")
    fits = ordered.groupby([*keys, "run"], sort=False)
    passed, measured = (fits.apply(f).groupby(keys, sort=False) for f in (verdicts, sizes))
    page.define(measures_named(["time", "time_ideal", "s_sem", "dh_sem", *SYNTACTIC]), "nats")
    for subset, counts in passed.sum().groupby("subset"):
        always = counts.eq(passed.size().loc[counts.index], axis=0).sum()
        listed = "; ".join(f"'{test}' in {count}" for test, count in always.items())
        page.finding(
            f"On {subset} prefixes, of {len(counts)} variants, these hold for every seed: {listed}."
        )
    page.figure(_grid(passed.sum(), passed.size()), "Seeds for which each holds.", "conclusions")
    medians = measured.median().assign(runs=measured.size()).reset_index()
    for subset, rows in medians.groupby("subset"):
        title = f"Median R² and variance shares of the network's times, {subset} prefixes"
        page.table(rows.drop(columns="subset"), title, echo=True)
    return {"conclusions": passed.sum().reset_index(), "sizes": medians}
