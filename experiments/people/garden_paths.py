"""Is the NP/Z garden path harder than NP/S, for people and for each model?"""

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import ttest_rel
from statsmodels.stats.multitest import multipletests

import simcomp
from simcomp.report.style import BLUE, GREY, panels

MEASURES = ["entropy_reduction", "surprisal"]
EFFECT, AMBIGUOUS = "ambiguous − control", "ambiguous alone"


def by_item(sap: pd.DataFrame, models: dict[str, simcomp.Model]) -> pd.DataFrame:
    """Each item's `value` at the disambiguating word; for people, also at the next two words."""
    keys = ["item", "construction"]
    measure = "ms at word " + sap["region"].map("{:+d}".format)
    tables = [sap[keys].assign(model="people", measure=measure, score=EFFECT, value=sap["effect"])]
    items = sap[sap["region"] == 0].reset_index(drop=True)
    for name, model in models.items():
        ambiguous = _at(model, items["sentence"], items["position"])
        control = _at(model, items["control_sentence"], items["control_position"])
        for score, values in [(EFFECT, ambiguous - control), (AMBIGUOUS, ambiguous)]:
            long = items[keys].join(values).melt(keys, var_name="measure")
            tables.append(long.assign(model=name, score=score))
    return pd.concat(tables, ignore_index=True)


def _at(model: simcomp.Model, sentences: pd.Series, positions: pd.Series) -> pd.DataFrame:
    words = model.read(pd.DataFrame({"sentence": sentences, "critical": positions}), "bits")
    return words[words["position"] == words["critical"]].filter(MEASURES).reset_index(drop=True)


def np_z_against_np_s(items: pd.DataFrame) -> pd.DataFrame:
    """Each construction's mean, and the paired t test of NP/Z − NP/S over the items. `p_holm` is
    corrected for all the models' tests of the same measure and score."""
    rows = []
    for (model, measure, score), own in items.groupby(["model", "measure", "score"], sort=False):
        wide = own.pivot(index="item", columns="construction", values="value").dropna()
        test = ttest_rel(wide["NPZ"], wide["NPS"])
        low, high = test.confidence_interval()
        difference = wide["NPZ"] - wide["NPS"]
        rows.append(
            {"model": model, "measure": measure, "score": score, **wide.mean()}
            | {"difference": difference.mean(), "low": low, "high": high, "p": test.pvalue}
            | {"items": len(wide), "items_harder": (difference > 0).sum()}
        )
    table = pd.DataFrame(rows)
    p = table["p"].fillna(1).groupby([table["measure"], table["score"]])
    return table.assign(p_holm=p.transform(lambda own: multipletests(own, method="holm")[1]))


def draw_differences(tests: pd.DataFrame) -> Figure:
    """NP/Z − NP/S in the garden-path effect, with 95% intervals."""
    tests = tests[tests["score"] == EFFECT]
    people = tests[tests["model"] == "people"]
    parts = [("people (ms)", people, people["measure"].str.removeprefix("ms at "))]
    for measure in MEASURES:
        own = tests[tests["measure"] == measure]
        parts.append((f"{measure.replace('_', ' ')} (bits)", own, own["model"]))
    figure, [row] = panels(1, 3, (10, 2.8))
    for axes, (title, own, labels) in zip(row, parts, strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        reach = own["high"] - own["difference"]
        axes.errorbar(own["difference"], labels, xerr=reach, fmt="o", ms=4, color=BLUE)
        axes.set(title=title, xlabel="NP/Z − NP/S")
        axes.invert_yaxis()
    return figure
