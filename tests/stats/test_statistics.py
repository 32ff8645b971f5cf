from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from simcomp.errors import InputError
from simcomp.stats import pooling
from simcomp.stats.factorial import condition_means, contrasts
from simcomp.stats.regression import stepwise


def fit(table, predictors):
    return sm.OLS(table["y"], table[list(predictors)].assign(one=1)).fit()


@pytest.mark.parametrize("seed", range(5))
def test_stepwise_against_separate_fits(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(80, 5)) @ rng.normal(size=(5, 5)), columns=[*"abcdy"])
    table.loc[3, "a"], table.loc[9, "y"] = np.nan, np.inf
    steps, table, chosen = stepwise(table, "y", [*"abcd"]), table.drop([3, 9]), []
    full, shares = fit(table, "abcd"), dict.fromkeys("abcd", 0)
    for order in permutations("abcd"):
        for k, name in enumerate(order):
            shares[name] += (
                fit(table, order[: k + 1]).rsquared - fit(table, order[:k]).rsquared
            ) / 24
    for row in steps.itertuples():
        best = max(set("abcd") - set(chosen), key=lambda name: fit(table, [*chosen, name]).rsquared)
        before, after = fit(table, chosen), fit(table, chosen := [*chosen, best])
        assert (row.predictor, row.n, row.rows_lost) == (best, 78, 2)
        expected = (
            full.params[best],
            after.rsquared - before.rsquared,
            after.pvalues[best],
            shares[best],
        )
        assert (row.coefficient, row.r2_added, row.p, row.share) == pytest.approx(
            expected, rel=1e-6
        )


def test_what_the_data_cannot_decide_is_empty():
    x = np.random.default_rng(0).normal(size=(2, 30))
    table = pd.DataFrame({"flat": 0.1, "a": x[0], "twin": 2 * x[0], "y": x.sum(axis=0)})
    steps = stepwise(table, "y", ["flat", "a", "twin"]).set_index("predictor")
    assert steps["coefficient"].notna().to_dict() == {"a": True, "flat": False, "twin": False}
    assert steps["share"].sum() == pytest.approx(fit(table, "a").rsquared)
    assert stepwise(table[:2], "y", ["a"])["r2_added"].isna().all()


def test_effects_compare_runs_that_differ_in_one_setting():
    configs = [{"rate": r, "size": s, "same": 1} for r, s in ((1, 5), (2, 5), (1, 9)) for _ in "ab"]
    settings = pooling.differing(configs)
    shares = [0.1, 0.3, 0.2, 0.4, 0.6, 0.8]
    fixed = {"subset": "all", "outcome": "y", "predictor": "x", "step": 1, "coefficient": 1.0}
    runs = {"run": range(6), "seed": [0, 1] * 3, "setting": pooling.labels(settings)}
    regression = pd.DataFrame(runs | fixed | {"share": shares, "r2_added": shares})
    pooled = pooling.pool(regression).query("predictor == 'x'")
    assert list(pooled["setting"]) == ["rate=1 size=5", "rate=2 size=5", "rate=1 size=9"]
    assert list(pooled["share"]) == pytest.approx([0.2, 0.3, 0.7])
    effects = pooling.effects(regression, settings).query("predictor == 'x'").set_index("change")
    assert effects["share"].to_dict() == pytest.approx({"rate: 1 → 2": 0.1, "size: 5 → 9": 0.5})


def test_a_setting_that_some_runs_lack_still_tells_them_apart():
    layer, subset = {"space.kind": "layer", "space.epochs": 20}, {"space.kind": "subset"}
    settings = pooling.differing([layer, subset, layer | {"model.dropout": 0.5}])
    assert settings.to_dict("list") == {
        "space.kind": ["layer", "subset", "layer"],
        "model.dropout": ["unset", "unset", "0.5"],
    }


def experiment(runs):
    rng = np.random.default_rng(0)
    trials = pd.DataFrame(
        product(range(runs), range(8), "pq", "uv"), columns=["run", "item", "a", "b"]
    )
    trials["condition"] = trials["a"] + trials["b"]
    trials["y"] = 2.0 * (trials["a"] == "q") + 1.0 * (trials["condition"] == "qv")
    for columns in (
        ["run"],
        ["item"],
        ["item", "condition"],
        ["run", "condition"],
        [*trials.columns[:4]],
    ):
        codes = trials.groupby(columns).ngroup()
        trials["y"] += rng.normal(0, 0.3, codes.max() + 1)[codes]
    return trials


def test_with_one_run_a_contrast_is_the_paired_t_test():
    trials = experiment(1).query("b == 'u'")
    trials["y"] += trials["item"]  # a variance estimated at 0 would make it the unpaired test
    row = contrasts(trials, "y", ["condition"]).iloc[1]
    paired = stats.ttest_rel(*(trials.query(f"a == '{a}'")["y"].to_numpy() for a in "qp"))
    assert (row["term"], row["df"]) == ("qu − pu", 7)
    assert row["estimate"] / row["se"] == pytest.approx(paired.statistic, rel=1e-2)


def test_a_crossed_design_against_its_analysis_of_variance():
    trials = experiment(6)
    found, cell = contrasts(trials, "y", ["a", "b"]), trials.groupby("condition")["y"].mean()
    assert found["estimate"].iloc[3] == pytest.approx(cell.qv - cell.qu - cell.pv + cell.pu)
    assert found["estimate"].iloc[1] == pytest.approx((cell.qv + cell.qu - cell.pv - cell.pu) / 2)
    two = trials.query("b == 'u'")
    gaps = two.pivot_table("y", ["run", "item"], "a").diff(axis=1)["q"].unstack().to_numpy()
    left = gaps - gaps.mean(0) - gaps.mean(1, keepdims=True) + gaps.mean()
    variance = (
        gaps.mean(1).var(ddof=1) / 6 + gaps.mean(0).var(ddof=1) / 8 - (left**2).sum() / 35 / 48
    )
    assert contrasts(two, "y", ["condition"])["se"].iloc[1] == pytest.approx(variance**0.5, rel=0.1)
    with pytest.raises(InputError, match="not fully crossed"):
        contrasts(trials, "y", ["a", "condition"])


def test_condition_intervals_are_over_runs():
    trials = experiment(5)
    means = trials.query("condition == 'pu'").groupby("run")["y"].mean()
    row = condition_means(trials, "y").iloc[0]
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_1samp(means, 0).confidence_interval()
    )


def test_runs_that_agree_closely_leave_the_error_of_the_items():
    trials = experiment(10)
    cells = trials.groupby(["item", "condition"])["y"].transform("mean")
    trials["y"] = cells + 0.1 * (trials["y"] - cells) + trials["item"]
    means = trials.pivot_table("y", "item", "condition").to_numpy()
    left = means - means.mean(0) - means.mean(1, keepdims=True) + means.mean()
    by_items = np.sqrt((left**2).sum() / 21 / 8)
    assert contrasts(trials, "y", ["a", "b"])["se"].iloc[1] == pytest.approx(by_items, rel=0.02)
