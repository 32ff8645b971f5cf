"""Does a grammar's measure predict what people did, beyond a language model's surprisal?"""

import pandas as pd
from matplotlib.figure import Figure
from statsmodels.stats.multitest import multipletests

import simcomp
from simcomp.report.style import GREY, panels

LM = "lm"  # the language model's name among the models
MEASURES = ["entropy_reduction", "surprisal"]
BASELINE = ["length", "log_frequency", "position"]
# Punctuation closes phrases, so it reduces entropy just where readers pause anyway.
WRAP_UP = ["punctuation", "sentence_end"]
NAIVE, CONTROLLED, CLEAR = "all words", "punctuation in the baseline", "away from punctuation"
SHOWN = [
    *("corpus", "outcome", "analysis", "model", "measure", "n"),
    *("delta_loglik", "delta_loglik_cv", "slope", "se_robust", "p", "p_holm"),
]


def beyond_the_language_model(
    data: pd.DataFrame, outcomes: list[str], models: dict[str, simcomp.Model], controls: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Each grammar's gains over a baseline that has the language model, and that model's own gain
    over the rest of the baseline; then the models' caveats. `controls` join the baseline."""
    lm, plain = f"{LM}:surprisal", [*BASELINE, *controls]
    result = simcomp.compare_models(
        data, models, outcomes=outcomes, measures=MEASURES, baseline=[*plain, *WRAP_UP, lm]
    )
    words, predictors = result.words, list(result.table["predictor"].unique())
    words["after_punctuation"] = words.groupby("text")["punctuation"].shift(fill_value=0)
    analyses = {  # the baseline without the language model, and the words to leave out
        NAIVE: (plain, []),
        CONTROLLED: ([*plain, *WRAP_UP], []),
        CLEAR: (plain, ["punctuation", "after_punctuation"]),
    }
    tables = []
    for analysis, (baseline, exclude) in analyses.items():
        for added, known in [([lm], baseline), (predictors, [*baseline, lm])]:
            found = simcomp.stats.compare(
                words, outcomes, added, known, context="text", exclude=exclude
            )
            tables.append(found.assign(analysis=analysis))
    table = pd.concat(tables, ignore_index=True)
    table[["model", "measure"]] = table["predictor"].str.rsplit(":", n=1, expand=True)
    return table, result.caveats


def corrected(gains: pd.DataFrame) -> pd.DataFrame:
    """With `p_holm`, corrected for all the tests of the same question in the same analysis."""
    question = gains["measure"].where(gains["model"] != LM, "the language model's surprisal")
    p = gains["p"].fillna(1).groupby([question, gains["analysis"]])
    holm = p.transform(lambda own: multipletests(own, method="holm")[1])
    return gains.assign(question=question, p_holm=holm)


def tally(gains: pd.DataFrame) -> pd.DataFrame:
    """For each question and analysis, how many of the tests found something."""
    found = {
        "tests": 1,
        "p < 0.05": gains["p"] < 0.05,
        "after Holm's correction": gains["p_holm"] < 0.05,
        "held-out interval above 0": gains["cv_low"] > 0,
    }
    return (
        gains.assign(**found)
        .groupby(["question", "analysis"], sort=False)[list(found)]
        .sum()
        .reset_index()
    )


def draw_gains(gains: pd.DataFrame) -> Figure:
    """The held-out gain of entropy reduction under each grammar, for each outcome."""
    gains = gains[gains["measure"] == "entropy_reduction"]
    gains = gains.assign(name=gains["corpus"] + ": " + gains["outcome"])
    figure, [row] = panels(1, 3, (10, 6), sharex=True, sharey=True)
    names, grammars = list(gains["name"].unique()), list(gains["model"].unique())
    for axes, analysis in zip(row, (NAIVE, CONTROLLED, CLEAR), strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for number, grammar in enumerate(grammars):
            own = gains[gains["analysis"].eq(analysis) & gains["model"].eq(grammar)]
            y = own["name"].map(names.index) + 0.7 * (number + 0.5) / len(grammars) - 0.35
            reach = own["cv_high"] - own["delta_loglik_cv"]
            treebank, has_parents = divmod(number, 2)  # each comes without, then with
            look = {"color": f"C{treebank}", "mfc": "white" if has_parents else None, "lw": 0.8}
            axes.errorbar(own["delta_loglik_cv"], y, xerr=reach, fmt=".", label=grammar, **look)
        axes.set_xscale("symlog", linthresh=10)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(title=analysis)
    row[1].set_xlabel("held-out gain (nats; logarithmic beyond ±10)")
    row[0].set_yticks(range(len(names)), names)
    row[0].invert_yaxis()
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure
