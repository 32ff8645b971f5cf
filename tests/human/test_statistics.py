"""The numbers of a comparison, against statsmodels, lme4, brute force and a true null."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from statsmodels.formula.api import ols

import simcomp
from simcomp.errors import InputError
from simcomp.stats import compare
from simcomp.stats.comparison import outcome
from simcomp.stats.comparison.fitting import Groups, fit, log_densities
from simcomp.stats.comparison.held_out import paired_tests
from tests.human.readers import PLAIN, crossed, lumpy, participants, texts

# The gain, slope, se and anova's p of x in lme4's
# lmer(rt ~ position + x + (1 | participant) + (1 | token), REML = FALSE).
LME4 = {
    "unbalanced": (4.22366, 2.785097, 0.926961, 0.0036558),
    "more people than words": (2.17709, 2.967248, 1.338651, 0.036918),
    "words alike": (7.75586, 3.212103, 0.803068, 8.1995e-05),
    "people alike": (3.74807, 2.668225, 0.946442, 0.0061831),
    "people nested in sentences": (2.71033, 3.468071, 1.450590, 0.0199),
}


@pytest.fixture
def means():
    rng = np.random.default_rng(0)
    words = texts(rng)
    return words.assign(rt=300 + 2 * words["x"] + 4 * lumpy(rng, words))


def test_word_means_get_least_squares(means):
    rows = means.assign(length=means["word"].str.len())
    rows = rows.join(rows.groupby("number")[["length", "x"]].shift().add_suffix("_1")).dropna()
    small = ols("rt ~ length + length_1 + position", rows).fit()
    large = ols("rt ~ length + length_1 + position + x + x_1", rows).fit()
    result = simcomp.compare_models(means, outcomes="rt", predictors="x", **PLAIN)
    [found] = result.table.itertuples()
    assert found.n == len(rows)
    assert found.delta_loglik == pytest.approx(large.llf - small.llf)
    assert found.p_model == pytest.approx(large.compare_f_test(small)[1])
    assert list(result.slopes["slope"]) == pytest.approx(list(large.params[["x", "x_1"]]))
    assert list(result.slopes["se"]) == pytest.approx(list(large.bse[["x", "x_1"]]))
    assert list(result.profiles["predicted"]) == pytest.approx(list(large.fittedvalues))
    assert list(result.profiles["baseline"]) == pytest.approx(list(small.fittedvalues))


def test_the_held_out_gain_of_ten_sentences_leaves_each_out(means):
    rows, gain = means[means["number"] < 10], 0
    for number, (sign, formula) in product(range(10), [(-1, "rt ~ 1"), (1, "rt ~ x")]):
        fitted, unseen = (
            ols(formula, rows[rows["number"] != number]).fit(),
            rows["number"] == number,
        )
        errors = rows["rt"][unseen] - fitted.predict(rows[unseen])
        gain += sign * multivariate_normal(0, fitted.ssr / fitted.nobs).logpdf(errors).sum()
    assert compare(rows, "rt", "x", [], 0)["delta_loglik_cv"][0] == pytest.approx(gain)


def test_the_robust_error_is_the_clustered_one_where_no_word_recurs():
    rng = np.random.default_rng(0)
    words = texts(rng, 300, vocabulary=10).assign(word=lambda table: "w" + table.index.astype(str))
    words["sentence"] = words.groupby("number")["word"].transform(" ".join)
    words["rt"] = lumpy(rng, words, ["number"])
    theirs = ols("rt ~ x", words).fit(cov_type="cluster", cov_kwds={"groups": words["number"]})
    [found] = compare(words, "rt", "x", [], 0).itertuples()
    assert found.se_robust == pytest.approx(theirs.bse["x"], rel=0.02)
    assert found.se_robust > 1.3 * found.se


@pytest.mark.parametrize("case", LME4)
def test_mixed_fits_are_lme4s(case):
    found = compare(crossed(case), "rt", "x", "position", 0)
    assert list(found.loc[0, ["delta_loglik", "slope", "se", "p_model"]]) == pytest.approx(
        LME4[case], rel=2e-4
    )


def test_new_words_of_new_people_have_their_joint_normal_density():
    rows = crossed("unbalanced")
    columns = np.c_[np.ones(len(rows)), rows["x"], rows["rt"] / 100]
    fitted = fit(
        columns, Groups([rows["token"].to_numpy(), rows["participant"].to_numpy()], [60, 11])
    )
    word, new = np.array([0, 0, 0, 1]), columns[:4]
    covariance = (1 + fitted.ratios[1]) * np.eye(4) + fitted.ratios[0] * (word == word[:, None])
    normal = multivariate_normal(new[:, :2] @ fitted.slopes, fitted.variance * covariance)
    found = log_densities(fitted, new, Groups([word, np.arange(7, 11)], [2, 11]))
    assert found.sum() == pytest.approx(normal.logpdf(new[:, 2]))


@pytest.mark.parametrize("readers", ["means", "participants with their own slopes"])
def test_a_true_null_is_rarely_rejected_where_the_usual_test_often_is(readers, monkeypatch):
    monkeypatch.setattr(outcome, "held_out", lambda design, *_: np.zeros(2))  # for speed
    found = []
    for seed in range(80):
        rng = np.random.default_rng(seed)
        words = texts(rng, 25)
        if readers == "means":
            rows = words.assign(rt=lumpy(rng, words))
        else:
            rows = participants(rng, words, spread=1.0)
        found.append(compare(rows, "rt", "x", "position", 0))
    rejected = (pd.concat(found)[["p", "p_model"]] < 0.05).sum()
    assert rejected["p"] <= 9 < rejected["p_model"]  # size 0.05 gives over 9 once in 100 times


def test_a_true_effect_is_found_and_beats_noise():
    rng = np.random.default_rng(0)
    rows = participants(rng, texts(rng), slope=1.0, spread=0.2)
    result = simcomp.compare_models(rows, outcomes="rt", predictors=["x", "z"], **PLAIN)
    x, z = result.table.itertuples()
    assert x.slope == pytest.approx(1, abs=3 * x.se_robust) and x.p < 1e-4
    assert x.cv_low > 0 and x.cv_low > z.cv_high
    assert result.pairs["p"][0] < 0.001
    assert result.pairs["difference"][0] == pytest.approx(x.delta_loglik_cv - z.delta_loglik_cv)


@pytest.mark.parametrize("units", [6, 15])
def test_the_paired_test_counts_the_permutations(units):
    a, b = np.random.default_rng(0).normal([[0.5], [0]], 1, (2, units))
    every = np.array(list(product([1, -1], repeat=units))) @ (a - b)
    exact = np.mean(abs(every) >= abs(every[0]) - 1e-12)
    found = paired_tests({"a": a, "b": b, "same": a})["p"]
    assert found[0] == pytest.approx(exact, abs=0.02 if units > 13 else 1e-12)
    assert found[1] == 1


def test_shapes_show_a_bend(means):
    bent = means.assign(rt=(means["x"] - means["x"].median()) ** 2)
    shapes = simcomp.compare_models(
        bent, outcomes="rt", predictors="x", baseline=[], spillover=0
    ).shapes
    assert shapes["words"].sum() == len(bent) and np.ptp(shapes["words"]) <= 1
    assert min(shapes["effect"].iloc[[0, -1]]) > 0 > shapes["effect"][4]


def test_row_order_and_units_of_measurement_change_nothing(means):
    other = means.sample(frac=1, random_state=0).assign(x=lambda table: 1e6 + table["x"] / 1000)
    ours, theirs = (compare(rows, "rt", "x", **PLAIN) for rows in (means, other))
    theirs[["slope", "se", "se_robust"]] /= 1000
    pd.testing.assert_frame_equal(ours, theirs, rtol=1e-4)


def test_degenerate_predictors(means):
    rows = means.assign(flat=0.1, twin=2 * means["position"] + 1, exact=means["rt"], once=0)
    rows.loc[7, "once"] = 1
    result = simcomp.compare_models(
        rows, outcomes="rt", predictors=["flat", "twin", "exact", "once"], spillover=0, **PLAIN
    )
    flat, twin, exact, once = result.table.itertuples()
    for idle in (flat, twin):
        assert idle.delta_loglik == idle.delta_loglik_cv == 0
        assert np.isnan([idle.slope, idle.se, idle.p]).all()
    assert "untested: flat, twin" in result.caveats[0]
    assert exact.slope == pytest.approx(1) and np.isfinite(exact.delta_loglik) and exact.p < 1e-10
    assert once.p > 0.5 and np.isfinite(once.delta_loglik_cv)  # one word is no evidence


def test_one_sentence_has_a_gain_but_no_test(means):
    result = simcomp.compare_models(
        means[means["number"] == 0], outcomes="rt", predictors=["x", "z"], baseline=[], spillover=0
    )
    assert (result.table["delta_loglik"] > 0).all() and "only 1 sentence" in result.caveats[0]
    assert result.table[["p", "delta_loglik_cv"]].isna().all(axis=None)
    assert result.pairs["p"].isna().all()


@pytest.mark.parametrize("regions", [[3], [3, 4]])
def test_a_condition_mean_counts_once_however_many_sentences_share_it(means, regions):
    rows = means[means["position"].isin(regions)].assign(condition=lambda t: t["number"] % 5)
    assert compare(rows, "rt", "x", [], 0)["n"][0] == len(rows)  # item means stay apart
    cells = rows.groupby(["condition", "position"])
    expected = ols("rt ~ x", cells[["rt", "x"]].mean()).fit()
    shared = rows.assign(rt=cells["rt"].transform("mean"))
    result = simcomp.compare_models(shared, outcomes="rt", predictors="x", baseline=[], spillover=0)
    assert list(result.table.loc[0, ["n", "slope", "se", "p_model"]]) == pytest.approx(
        [5 * len(regions), expected.params["x"], expected.bse["x"], expected.pvalues["x"]]
    )
    assert "each such mean counts once" in result.caveats[0]


def test_a_predictor_that_marks_punctuation_is_pointed_out_unless_that_is_controlled(means):
    last = means["position"].shift(-1, fill_value=1).eq(1)
    rows = means.drop(columns="word").assign(
        sentence=means["sentence"] + ".", x=means["x"] + 9 * last
    )

    def caveats(**options):
        return simcomp.compare_models(rows, outcomes="rt", predictors=["x", "z"], **options).caveats

    assert "pause anyway: x." in caveats(baseline="position")[0]
    assert caveats(baseline="sentence_end") == caveats(baseline=[], exclude="punctuation") == []


def test_a_predictor_may_share_its_name_with_a_column_of_the_results(means):
    names = ["outcome", "people", "baseline", "position"]
    rows = means.assign(**dict.fromkeys(names, means["position"]))
    result = simcomp.compare_models(rows, outcomes="rt", predictors=names, baseline=[], spillover=0)
    assert result.table["delta_loglik"].nunique() == 1
    assert list(result.profiles["people"]) == pytest.approx([*rows["rt"]] * 4)
    with pytest.raises(InputError, match="copy it"):
        compare(rows.assign(sentence_id=1), "rt", "sentence_id")


def test_one_participant_is_least_squares(means):
    alone = compare(means.assign(participant="me"), "rt", "x", **PLAIN)
    pd.testing.assert_frame_equal(alone, compare(means, "rt", "x", **PLAIN))


@pytest.mark.parametrize(
    ("columns", "context", "expected"),
    [
        (lambda n: {}, None, ("sentence", 40)),
        (lambda n: {"item": n // 2}, None, ("item", 20)),
        (lambda n: {"item": n.index}, None, ("sentence", 40)),
        (lambda n: {"story": n // 4}, "story", ("text", 10)),
        (lambda n: {"story": n // 20}, "story", ("sentence", 40)),
    ],
)
def test_the_largest_units_that_are_enough_are_held_out(means, columns, context, expected):
    rows = means.assign(**columns(means["number"]))
    result = simcomp.compare_models(rows, outcomes="rt", predictors="x", context=context, **PLAIN)
    assert tuple(result.methods.loc[0, ["held_out_by", "units"]]) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda rows: pd.concat([rows.assign(seed=0), rows.assign(seed=1)]),
            "the same word as row",
        ),
        (lambda rows: rows.assign(rt=0.3), "'rt' never varies"),
        (lambda rows: rows.assign(x=np.nan), r"0 words.*rows: no value of x"),
        (lambda rows: rows[:4], "3 words, too few"),
        (lambda rows: rows.assign(x="slow"), "row 1 of the table: 'slow' in column 'x'"),
        (lambda rows: rows.drop(columns="x"), "no column 'x'"),
        (lambda rows: rows[[*rows, "x"]], "two columns 'x'"),
        (lambda rows: rows[:0], "no rows"),
    ],
)
def test_refusals(means, change, message):
    with pytest.raises(InputError, match=message):
        compare(change(means), "rt", "x", **PLAIN)
