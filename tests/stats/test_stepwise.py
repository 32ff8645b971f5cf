from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from simcomp.errors import InputError
from simcomp.stats import stepwise
from simcomp.stats.regression import correlation_table
from tests.helpers import DATA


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
            full.bse[best],
            full.pvalues[best],
        )
        found = row.coefficient, row.r2_added, row.p, row.share, row.se, row.p_coefficient
        assert found == pytest.approx(expected, rel=1e-6)


def test_what_the_data_cannot_decide_is_empty():
    x = np.random.default_rng(0).normal(size=(2, 30))
    table = pd.DataFrame({"flat": 0.1, "a": x[0], "twin": 2 * x[0], "y": x.sum(axis=0)})
    steps = stepwise(table, "y", ["flat", "a", "twin"]).set_index("predictor")
    assert steps["coefficient"].notna().to_dict() == {"a": True, "flat": False, "twin": False}
    assert steps["share"].sum() == pytest.approx(fit(table, "a").rsquared)
    assert stepwise(table[:2], "y", ["a"])["r2_added"].isna().all()


def test_a_year_its_square_and_its_cube_are_three_predictors():
    table = pd.read_csv(DATA / "stats/years.csv")
    steps, year = stepwise(table, "rt", ["y1", "y2", "y3"]), table["y1"] - 2010
    cubic = np.polyfit(year, table["rt"], 3)
    r2 = 1 - (table["rt"] - np.polyval(cubic, year)).var() / table["rt"].var()
    assert [steps["r2_added"].sum(), steps["share"].sum()] == pytest.approx([r2, r2])
    assert steps.set_index("predictor")["coefficient"]["y3"] == pytest.approx(cubic[0])


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_a_column_changes_only_its_coefficient(scale):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=[*"aby"])
    plain = stepwise(table, "y", ["a", "b"]).set_index("predictor")
    scaled = stepwise(table.assign(a=table["a"] * scale), "y", ["a", "b"]).set_index("predictor")
    scaled.loc["a", ["coefficient", "se"]] *= scale
    pd.testing.assert_frame_equal(scaled, plain)


def test_correlations_are_pearsons():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=[*"abc"])
    found = correlation_table(table.assign(flat=0.1), [*"abc", "flat"]).set_index(["of", "with"])
    expected = {(a, b): table[a].corr(table[b]) for a, b in ("ab", "ac", "bc")}
    assert found["all"].dropna().to_dict() == pytest.approx(expected)


def test_constants_and_empty_tables_have_no_fit_and_wrong_columns_are_refused():
    table = pd.DataFrame({"y": [1.0, 2, 4, 3], "flat": 7, "word": [*"abcd"]})
    assert stepwise(table, "y", "flat").loc[0, ["r2_added", "share"]].tolist() == [0, 0]
    assert stepwise(table, "flat", "y")["r2_added"].isna().all()
    assert stepwise(table[:0], "y", "flat").loc[0, "n"] == 0
    with pytest.raises(InputError, match="Did you mean 'flat'"):
        stepwise(table, "y", "flatt")
    with pytest.raises(InputError, match="'word' does not hold numbers"):
        stepwise(table, "y", "word")
