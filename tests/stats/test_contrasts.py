from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from simcomp.errors import InputError
from simcomp.stats import condition_means, contrasts
from tests.helpers import DATA
from tests.stats.null import FACTORS, p_values, simulate

TRIALS = pd.read_csv(DATA / "stats/contrast_trials.csv")
LMERTEST = pd.read_csv(DATA / "stats/contrasts.csv")  # lmerTest 3.2, with f and g coded ±½
NUMBERS = ["estimate", "se", "df", "p"]


def simulated(kinds="ww", runs=4, gaps="none", items=12):
    return simulate(np.random.default_rng(0), kinds, runs, gaps, items)[0]


def assert_same(found, expected, rel=1e-3):
    assert found[NUMBERS].to_numpy() == pytest.approx(expected[NUMBERS].to_numpy(), rel=rel)


@pytest.mark.parametrize("design", range(24))
def test_against_lmertest(design):
    trials, expected = (table[table["design"] == design] for table in (TRIALS, LMERTEST))
    found = contrasts(trials, "y", ["f", "g"] if len(expected) > 2 else "f")
    assert list(found["estimate"]) == pytest.approx(list(expected["estimate"]), abs=1e-4)
    assert_same(found, expected, rel=0.01)
    random = expected["random"].fillna("fixed effects only").iloc[0]
    assert found["model"][0].replace(" + ", "+") == random


def test_a_true_null_is_rejected_in_at_most_8_percent_of_tests():
    designs = product(FACTORS, [(1, "none"), (1, "sentences"), (4, "none"), (4, "values")])
    p = pd.concat(p_values(kinds, runs, gaps, 20) for kinds, (runs, gaps) in designs)
    assert len(p) > 850 and 0.02 <= (p < 0.05).mean() <= 0.08


def test_with_one_run_a_contrast_is_the_t_test():
    trials = simulated("w", 1).drop(columns="run").eval("y = y + item")
    b, a = (trials[trials["f"] == level]["y"].to_numpy() for level in (1, 0))
    paired, unpaired = trials, trials.assign(item=range(len(trials)))
    for given, test in ((paired, stats.ttest_rel(b, a)), (unpaired, stats.ttest_ind(b, a))):
        row = contrasts(given, "y", "f").iloc[1]
        assert (row["df"], row["p"]) == pytest.approx((test.df, test.pvalue), rel=1e-3)


def test_with_one_item_a_contrast_is_the_t_test_over_runs():
    trials = simulated("w", 8, items=1).eval("y = y + 3 * run")
    test = stats.ttest_rel(*(trials[trials["f"] == level]["y"] for level in (1, 0)))
    assert contrasts(trials, "y", "f")["p"][1] == pytest.approx(test.pvalue, rel=1e-3)


def test_100_runs_of_200_items_against_the_analysis_of_variance():
    trials = simulated("ww", 100, items=200)
    signs = (2 * trials["f"] - 1) * (2 * trials["g"] - 1)
    gaps = (trials["y"] * signs).groupby([trials["run"], trials["item"]]).sum().unstack().to_numpy()
    left = gaps - gaps.mean(0) - gaps.mean(1, keepdims=True) + gaps.mean()
    by_runs, by_items = gaps.mean(1).var(ddof=1) / 100, gaps.mean(0).var(ddof=1) / 200
    se = np.sqrt(by_runs + by_items - (left**2).sum() / (99 * 199) / gaps.size)
    row = contrasts(trials, "y", ["f", "g"]).iloc[3]
    assert (row["estimate"], row["se"]) == pytest.approx((gaps.mean(), se), rel=0.01)


def test_three_levels_are_set_against_the_first():
    trials = simulated().assign(condition=lambda t: (t["f"] + t["g"]).map(dict(enumerate("mza"))))
    trials = trials.query("not (f == 1 and g == 0)")
    mean, found = trials.groupby("condition")["y"].mean(), contrasts(trials, "y", "condition")
    assert list(found["term"]) == ["intercept", "z − m", "a − m"]
    assert list(found["estimate"]) == pytest.approx([mean.mean(), mean.z - mean.m, mean.a - mean.m])
    ordered = trials.astype({"condition": pd.CategoricalDtype(["z", "unused", "a", "m"])})
    assert list(contrasts(ordered, "y", "condition")["term"][1:]) == ["a − z", "m − z"]


def test_runs_that_agree_and_repeated_rows_count_once():
    trials = simulated(gaps="values")
    copies = trials.query("run < 2").eval("run = run + 10")
    rounded = trials.query("run == 3").assign(run=20, y=lambda t: t["y"].astype("f4"))
    again = pd.concat([trials, copies, rounded, trials[:30]])
    pd.testing.assert_frame_equal(*(contrasts(t, "y", ["f", "g"]) for t in (again, trials)))
    means = (condition_means(t.assign(condition=t["f"]), "y") for t in (again, trials))
    pd.testing.assert_frame_equal(*means)


def test_a_search_that_fails_is_not_taken_for_a_fit():
    """mixedlm's default optimiser gave up on this one, at five times the standard error."""
    rng = np.random.default_rng(2)
    one = pd.DataFrame(product(range(12), range(2)), columns=["item", "f"])
    one["y"] = rng.normal(size=24) + 2 * rng.normal(size=12)[one["item"]]
    many = pd.concat(one.assign(run=n, y=one["y"] + rng.normal(0, 0.03, 24)) for n in range(5))
    means = many.groupby(["item", "f"], as_index=False)["y"].mean()
    assert_same(contrasts(many, "y", "f"), contrasts(means, "y", "f"), rel=0.05)


@pytest.mark.parametrize("noise", [1e-2, 1e-5, 0])
def test_runs_that_nearly_agree_leave_the_error_of_the_items(noise):
    one = simulated("w", 1).eval("y = y + item")
    many = pd.concat(one.assign(run=run) for run in range(6))
    many["y"] += np.random.default_rng(1).normal(0, noise, len(many))
    assert_same(contrasts(many, "y", "f"), contrasts(one, "y", "f"), rel=0.05)


@pytest.mark.parametrize(("runs", "gaps"), [(1, "none"), (1, "sentences"), (3, "values")])
def test_a_factor_is_tested_though_another_has_no_effect_at_all(runs, gaps):
    trials, rng = simulated("ww", runs, gaps, items=20), np.random.default_rng(1)
    values = rng.normal(size=(20, 2)) + 3 * rng.normal(size=(20, 1))
    trials["y"] = 0 * trials["y"] + values[trials["item"], trials["f"]] + trials["run"]
    found, alone = contrasts(trials, "y", ["f", "g"]), contrasts(trials, "y", "f")
    assert_same(found[1:2], alone[1:], rel=0.05)
    assert (found["p"][2:] > 0.99).all()


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_scale_and_offset_change_no_test(scale, offset):
    trials = simulated(gaps="sentences")
    found = contrasts(trials.assign(y=trials["y"] * scale + offset), "y", ["f", "g"])
    found[["estimate", "se"]] /= scale
    assert_same(found[1:], contrasts(trials, "y", ["f", "g"])[1:], rel=0.01)


@pytest.mark.parametrize("names", [("RT (ms)", "a + b", "1|run"), ("cell", "y", "größe:`")])
def test_any_names_and_levels(names):
    trials = simulated()
    odd = trials.assign(f=trials["f"].map({0: "x ~ (", 1: "'"}), item=trials["item"].astype(str))
    found = contrasts(odd.rename(columns=dict(zip("yfg", names, strict=True))), names[0], names[1:])
    assert found["term"][1] == f"{names[1]}: ' − x ~ ("
    assert_same(found, contrasts(trials, "y", ["f", "g"]))


def test_what_cannot_be_tested_says_why():
    trials = simulated("w")
    constant = contrasts(trials.assign(y=0.1 + trials["f"]), "y", "f")
    assert list(constant["estimate"]) == pytest.approx([0.6, 1]) and constant["p"].isna().all()
    assert "no variance" in constant["model"][0]
    for y in (np.nan, np.where(trials["f"], np.inf, trials["y"])):
        assert "no values" in contrasts(trials.assign(y=y), "y", "f")["model"][0]
    with pytest.raises(InputError, match="not fully crossed"):
        contrasts(trials.assign(g=trials["f"]), "y", ["f", "g"])
    with pytest.raises(InputError, match="need a column 'item'"):
        contrasts(trials.drop(columns="item"), "y", "f")


@pytest.mark.parametrize("seed", range(30))
def test_no_small_design_fails(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers([1, 1, 1, 1], [4, 5, 4, 3])
    trials = pd.DataFrame(product(*map(range, sizes)), columns=["run", "item", "condition", "g"])
    trials["y"] = rng.normal(size=len(trials)).round(rng.integers(3))
    trials.loc[rng.random(len(trials)) < rng.random() / 2, "y"] = np.nan
    found = contrasts(trials, "y", ["condition", "g"])
    assert len(found) == sizes[2] * sizes[3] and len(condition_means(trials, "y")) == sizes[2]
    assert (found["p"].between(0, 1) | found["model"].str.startswith("not tested")).all()


@pytest.mark.parametrize(("runs", "over"), [(5, "run"), (1, "item")])
def test_condition_intervals(runs, over):
    trials = simulated("w", runs).rename(columns={"f": "condition"})
    means = trials.query("condition == 0").groupby(over)["y"].mean()
    row = condition_means(trials, "y").iloc[0]
    assert (row["n"], row["over"]) == (len(means), f"{over}s")
    interval = stats.ttest_1samp(means, 0).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(interval)
