"""Entropy reduction against reading times for subject and object relatives.

relative_clause_times.csv has the mean times of Grodner, Watson & Gibson (2000), as recorded in
Tim Hunter's CCPC (timhunter/ccpc).
"""

from pathlib import Path

import pandas as pd
from scipy import stats

import simcomp
from simcomp.core.files import read_table

READERS_FILE = "GrodnerGibson2005E1.csv"
REGIONS = "12 regions"
MAIN_VERB_REGION = 5  # "hoped for"
# Positions in either relative clause.
EMBEDDED_VERB = {"subject": 4, "object": 6}
MAIN_VERB = {"subject": 10, "object": 10}


def region_means(words: pd.DataFrame) -> pd.DataFrame:
    """The mean of each measure and of the time, in each region of both relative clauses."""
    times = pd.read_csv(Path(__file__).with_name("relative_clause_times.csv"))
    timed = words.merge(times, on=["condition", "position", "word"])
    regions = timed.groupby(["condition", "region"], as_index=False)
    return regions[["entropy_reduction", "surprisal", "rt_ms"]].mean()


def sets_of_times(words: pd.DataFrame, readers: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
    """By its name, each set of mean times that a line is fitted to, beside the words' measures."""
    regions = region_means(words)
    sets = {REGIONS: regions, "without 'hoped for'": regions[regions["region"] != MAIN_VERB_REGION]}
    if readers is not None:
        by_word = readers.groupby(["condition", "position"], as_index=False)["rt_ms"].mean()
        sets["Grodner & Gibson, by word"] = by_word.merge(words)
    return sets


# RT = α · reduction + β
def fit_line(means: pd.DataFrame, measure: str = "entropy_reduction") -> dict[str, float]:
    """The least-squares line of the time on a measure."""
    fit = simcomp.stats.stepwise(means, "rt_ms", [measure]).iloc[0]
    alpha, r2, n = fit["coefficient"], fit["r2_added"], fit["n"]
    beta = means["rt_ms"].mean() - alpha * means[measure].mean()
    adjusted = 1 - (1 - r2) * (n - 1) / (n - 2)
    return {"n": n, "alpha": alpha, "beta": beta, "r2": r2, "adjusted_r2": adjusted, "p": fit["p"]}


def read_readers(folder: Path) -> pd.DataFrame:
    """Grodner & Gibson's (2005) Experiment 1, up to the main verb, where all items are alike.

    The file numbers the main verb 11; its 10 is an extra word in item 15. Item 0 is a stray row.
    """
    numeric = ["subject", "item", "word_position", "rawRT"]
    table = read_table(folder / READERS_FILE, ["condition", *numeric]).frame(numeric)
    times = pd.DataFrame(
        {
            "reader": table["subject"],
            "condition": table["condition"].map({"subjgap": "subject", "objgap": "object"}),
            "position": table["word_position"].map({**{n: n for n in range(1, 10)}, 11: 10}),
            "rt_ms": table["rawRT"],
        }
    )
    kept = times[table["item"] > 0].dropna().astype({"position": int})
    return kept.groupby(["reader", "condition", "position"], as_index=False).mean()


def object_cost(readers: pd.DataFrame, words: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Object minus subject relative at each verb: predicted, and within readers."""
    times = readers.pivot(index="reader", columns=["condition", "position"], values="rt_ms")
    bits = words.set_index(["condition", "position"])["entropy_reduction"]
    rows = []
    for verb, position in {"embedded": EMBEDDED_VERB, "main": MAIN_VERB}.items():
        easy, hard = (("subject", position["subject"]), ("object", position["object"]))
        cost = (times[hard] - times[easy]).dropna()
        test = stats.ttest_1samp(cost, 0)
        low, high = test.confidence_interval()
        predicted = {
            "bits": bits[hard] - bits[easy],
            "predicted_ms": alpha * (bits[hard] - bits[easy]),
        }
        observed = {"observed_ms": cost.mean(), "low": low, "high": high, "p": test.pvalue}
        counts = {"readers_slower": int((cost > 0).sum()), "readers": len(cost)}
        rows.append({"verb": verb, **predicted, **observed, **counts})
    return pd.DataFrame(rows)
