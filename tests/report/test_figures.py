"""The figures that Python users get: they show the tables' values."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy import stats as distributions

import simcomp
from simcomp import report, stats
from simcomp.errors import InputError
from simcomp.report.drawing import draw
from simcomp.report.experiment_figures import profile_means


def items(runs):
    """Items of unequal length, and a filler. The value peaks at the critical word if it is hard."""
    rng, rows = np.random.default_rng(0), []
    sentences = [(item, kind, 2 + item % 3) for item in range(5) for kind in ("hard", "easy")]
    for run in range(runs):
        for number, (item, kind, critical) in enumerate([*sentences, (9, "filler", None)], 1):
            for position in range(1, 5 + item % 2):
                value = rng.normal() + 10 * (position == critical and kind == "hard")
                rows.append(
                    (f"s{number} w w w", position, "w", value, number, item, kind, critical, run)
                )
    names = "sentence position word surprisal sentence_id item condition critical_position run"
    return pd.DataFrame(rows, columns=names.split()).assign(unit="bits")


@pytest.mark.parametrize("runs, over", [(1, "item"), (3, "run")])
def test_the_profile_is_aligned_at_the_critical_word(runs, over):
    words = items(runs)
    means = profile_means(words, "surprisal", window=2)
    assert list(means["offset"]) == 2 * [-2, -1, 0, 1, 2]
    for row in means.itertuples():
        at = words["position"] - words["critical_position"] == row.offset
        values = words[at & (words["condition"] == row.condition)].groupby(over)["surprisal"].mean()
        interval = distributions.t.interval(0.95, len(values) - 1, values.mean(), values.sem())
        assert (row.mean, row.low, row.high) == pytest.approx((values.mean(), *interval))
    conditions = stats.experiment(words, "surprisal").conditions
    assert list(means.query("offset == 0")["low"]) == pytest.approx(list(conditions["low"]))

    figure = report.condition_profile(words, "surprisal", window=2)
    lines = [bars.lines[0].get_ydata() for bars in figure.axes[0].containers]
    assert list(np.concatenate(lines)) == list(means["mean"])
    assert [text.get_text() for text in figure.legends[0].texts] == ["hard", "easy"]
    assert figure.axes[0].get_ylabel() == "Surprisal (bits)"


def test_a_users_own_column_named_setting_splits_nothing():
    words = items(1).drop(columns="run")
    own = words.assign(setting=words["item"] % 2)
    assert profile_means(own, "surprisal").equals(profile_means(words, "surprisal"))
    result = stats.experiment(own, "surprisal")
    ticks = report.condition_plot(result.conditions, result.items).axes[0].get_yticklabels()
    assert [tick.get_text() for tick in ticks] == ["hard", "easy"]


def test_a_word_profile_never_averages_different_sentences():
    words = items(1)
    figure = report.word_profile(words.query("sentence_id < 3"), "surprisal")
    for number, axes in enumerate(figure.axes, 1):
        own = words[words["sentence_id"] == number]
        assert list(axes.lines[0].get_ydata()) == list(own["surprisal"])
    with pytest.raises(InputError, match="these are 11"):
        report.word_profile(words, "surprisal")
    with pytest.raises(InputError, match="Did you mean 'surprisal'"):
        report.word_profile(words, "suprisal")


def test_a_crowd_of_dots_keeps_its_outliers():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 2)), columns=["x", "time"])
    table.loc[29_999] = 50, -50
    (axes,) = report.outcomes_against_predictors(table, "time", "x", labels={"time": "RT"}).axes
    dots = axes.lines[-1].get_xydata().tolist()
    assert [50, -50] in dots and len(dots) < 3000 and axes.get_ylabel() == "RT"


def test_shares_have_one_scale_and_a_users_time_is_not_the_networks():
    rng = np.random.default_rng(0)
    tables = [pd.DataFrame(rng.normal(size=(50, 2)), columns=["a", "b"]) for _ in range(3)]
    tables = [table.assign(time=table["a"] + rng.normal(size=50)) for table in tables]
    result = simcomp.regress_runs(tables, "time", ["b", "a"])
    total, a, b = report.shares_by_setting(result.regression, "time").axes
    assert total.get_xlim() == a.get_xlim() == b.get_xlim()
    assert list(b.lines[0].get_xdata()) == list(
        result.regression.query("predictor == 'b'")["share"]
    )
    assert "variance in time," in report.regression_page(result).findings[0]

    fit = stats.stepwise(tables[0], "time", ["b", "a"])
    gains, shares = report.stepwise_plot(fit).axes[0].containers
    assert (list(gains.datavalues), list(shares.datavalues)) == (
        list(fit["r2_added"]),
        list(fit["share"]),
    )
    with pytest.raises(InputError, match="several runs"):
        report.stepwise_plot(result.regression)


def test_a_panel_above_an_empty_place_has_its_numbers():
    fit = stats.stepwise(items(1), "surprisal", "position")
    figure = report.stepwise_plot(pd.concat(fit.assign(outcome=name) for name in "abc"))
    shown = [axes for axes in figure.axes if axes.get_visible()]
    assert [bool(axes.get_xticklabels()) for axes in shown] == [False, True, True]
    assert [axes.get_xlabel() for axes in shown] == ["", "R²", "R²"]


def test_a_runs_tables_give_figures_and_the_callers_settings_stay(pets_run):
    run, before = simcomp.load(pets_run), matplotlib.rcParams.copy()
    sentence = run.table("sentences")["sentence"].iloc[0]
    scores, curve = run.infer(sentence), run.table("curve")
    cells = report.heat_map(scores).axes[0].collections[0].get_array()
    assert np.allclose(cells, scores[run.atoms].T, equal_nan=True)
    with pytest.raises(InputError, match="no scores"):
        report.heat_map(scores[["position", "word"]])
    line = report.training_curve(curve, run.summary).axes[0].lines[0]
    assert list(line.get_ydata()) == list(curve["error"])
    assert len(report.believed_against_exact(run.table("beliefs"), run.words).axes) == 3
    assert report.settling_trajectory(run.trajectory(sentence)).axes[1].get_xlabel() == "Time"
    assert matplotlib.rcParams.copy() == before


@pytest.mark.parametrize("value", [0.0, np.nan])
def test_figures_of_constant_or_undefined_values_can_be_drawn(value):
    words = items(2).assign(surprisal=value, kind="atom", exact=value, believed=value)
    result = stats.experiment(words, "surprisal")
    fit = simcomp.regress_runs(words, "surprisal", "position")
    criterion = {"gap_closed": 0.9, "error_share": None}
    summary = {"error_baseline": 0, "error_floor": 0, "criterion": criterion}
    figures = [
        report.condition_plot(result.conditions, result.items),
        report.condition_profile(words, "surprisal", window=0),
        report.word_profile(words.query("sentence_id == 1"), "surprisal"),
        report.outcomes_against_predictors(words, "surprisal", "position"),
        report.believed_against_exact(words),
        report.stepwise_plot(fit.regression),
        report.shares_by_setting(fit.regression, "surprisal"),
        report.training_curve(pd.DataFrame({"sentences": [0], "error": [value]}), summary),
    ]
    for figure in figures:
        assert b"nan" not in draw(figure)["svg"]
