import json
import shutil
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.runs.records import short_names
from tests.helpers import command, summary, table

COLUMNS = ["run", "subset", "outcome", "step", "predictor", "coefficient", "r2_added", "p", "n"]


def edit_summary(folder, **changes):
    Path(folder, "summary.json").write_text(json.dumps(summary(Path(folder)) | changes))


@pytest.mark.parametrize("inside", ["", "words.csv"])
def test_it_repeats_a_runs_regression_from_the_logged_data(pets_run, inside):
    command("regress", f"runs={pets_run / inside}", into="again")
    again, first = table("again/regression.csv"), table(pets_run / "regression.csv")
    assert list(again.columns[:9]) == COLUMNS
    pd.testing.assert_frame_equal(again.drop(columns="run"), first.drop(columns="run"))


def test_any_table_outcome_and_predictors():
    x = np.random.default_rng(0).random((2, 30))
    pd.DataFrame({"RT": 3 * x[0] - x[1], "Length": x[0], "no": x[1]}).to_csv(
        "é (1).csv", sep=";", decimal=","
    )
    command("regress", "runs=é (1).csv", "outcomes=rt", "predictors=[no,length]", into="out")
    fit = table("out/regression.csv").set_index("predictor")["coefficient"]
    assert fit.to_dict() == pytest.approx({"length": 3, "no": -1})


def test_pooling_groups_by_setting_and_leaves_out_what_it_should(pets_sweep, monkeypatch):
    monkeypatch.setattr("simcomp.interface.regression.PARALLEL_FROM", 2)
    shutil.copytree(pets_sweep, "runs")
    for name in ("twin", "slow", "cut"):
        shutil.copytree("runs/0", f"runs/{name}")
    edit_summary("runs/slow", converged=False)
    Path("runs/cut/summary.json").unlink()
    command("regress", "runs=runs", into="runs/pooled")
    command("regress", "runs=runs", "shared_rows=true", into="runs/pooled")
    assert summary(Path("runs/pooled"))["left_out"] == {
        "cut": "unfinished",
        "slow": "did not converge",
        "twin": "same settings and seed as 0",
    }
    chosen = "subset == 'all' and outcome == 'time'"
    totals = [table(f"runs/{n}/regression.csv").query(chosen)["r2_added"].sum() for n in (1, 3, 5)]
    pooled = table("runs/pooled/pooled.csv").query(f"{chosen} and predictor == 'total'")
    assert list(pooled["setting"]) == ["settling.threshold=0.1", "settling.threshold=0.2"]
    assert (pooled["runs"].iloc[1], pooled["share"].iloc[1]) == (
        3,
        pytest.approx(np.median(totals)),
    )


@pytest.mark.parametrize("change", [{"unit": "bits"}, {"command": "parse"}, {"format_version": 99}])
def test_pooling_refuses_a_mix(pets_sweep, change):
    shutil.copytree(pets_sweep, "runs")
    edit_summary("runs/2", **change)
    error = command("regress", "runs=runs", fails=True).error
    assert (
        "later simcomp" if "format_version" in change else f"differ in {next(iter(change))}"
    ) in error


def read_by(runs, seed=0):
    """A table as `read` gives it, in which run n has a slope of n."""
    x = np.random.default_rng(seed).random(12)
    own = {"sentence": [f"s{n}" for n in range(12)], "position": 1, "x": x, "unit": "bits"}
    return pd.concat(
        pd.DataFrame(own | {"y": n * x + n, "run": f"r{n}", "seed": n, "setting": "base"})
        for n in runs
    )


def test_a_table_that_several_runs_read_is_fitted_run_by_run():
    words = read_by([1, 2, 3, 4, 9])
    words.to_csv("words.csv", index=False)
    command("regress", "runs=words.csv", "outcomes=y", "predictors=x", into="out")
    fits, pooled = table("out/regression.csv"), table("out/pooled.csv").iloc[0]
    assert list(fits["n"]) == [12] * 5
    assert list(fits["coefficient"]) == pytest.approx(list(fits["seed"]))
    ranged = ["runs", "coefficient_low", "coefficient", "coefficient_high"]
    assert list(pooled[ranged]) == pytest.approx([5, 1, 3, 9])
    result = simcomp.regress_runs(words, "y", "x")
    pd.testing.assert_frame_equal(result.pooled, table("out/pooled.csv"), check_dtype=False)
    assert result.unit == summary(Path("out"))["unit"] == "bits"


def test_two_tables_are_one_study_only_if_their_runs_differ():
    together = simcomp.regress_runs([read_by([1, 2]), read_by([3])], "y", "x")
    apart = simcomp.regress_runs([read_by([1, 2]), read_by([1, 2], seed=1)], "y", "x")
    assert list(together.pooled["runs"]) == [3, 3]
    assert list(apart.pooled["runs"]) == [2] * 4


def test_a_users_own_columns_run_and_unit_mean_nothing():
    words = read_by([1, 2]).drop(columns=["seed", "setting"]).assign(unit=["ms", "s"] * 12)
    result = simcomp.regress_runs(words, "y", "x")
    assert (list(result.regression["n"]), result.unit) == ([24], None)


def test_shared_rows_of_a_table_that_several_runs_read():
    words = read_by([1, 2]).reset_index(drop=True)
    words.loc[[0, 13], "y"] = np.nan, np.inf
    assert list(simcomp.regress_runs(words, "y", "x").regression["n"]) == [11, 11]
    assert list(simcomp.regress_runs(words, "y", "x", shared_rows=True).regression["n"]) == [10, 10]


def test_tables_in_different_units_are_refused(pets_sweep):
    shutil.copytree(pets_sweep, "runs")
    edit_summary("runs/2", unit="bits")
    with pytest.raises(InputError, match=r"differ in unit: nats .* and bits"):
        simcomp.regress_runs(["runs/0/words.csv", "runs/2/words.csv"])
    bits, nats = read_by([1]), read_by([2]).assign(unit="nats")
    nats.to_csv("nats.csv")
    for mix in ([bits, "nats.csv"], pd.concat([bits, nats]), [bits, nats.drop(columns="unit")]):
        with pytest.raises(InputError, match="differ in unit"):
            simcomp.regress_runs(mix, "y", "x")


def test_the_tables_of_two_grammars_are_two_settings():
    for name in ("big", "small"):
        Path(name).mkdir()
        read_by([1]).drop(columns=["run", "seed", "setting"]).to_csv(f"{name}/words.csv")
        facts = {"format_version": 1, "command": "read", "unit": "bits", "grammar": name}
        Path(name, "summary.json").write_text(json.dumps(facts))
    command("regress", "runs=[big,small]", "outcomes=y", "predictors=x", into="out")
    assert list(table("out/runs.csv")["setting"]) == ["grammar=big", "grammar=small"]


def test_runs_on_two_drives_have_names():
    here, there = PureWindowsPath("C:/lab/runs/0"), PureWindowsPath("D:/runs/0")
    assert short_names([here, there]) == ["C:/lab/runs/0", "D:/runs/0"]
    assert short_names([here, here.parent.with_name("more") / "0"]) == ["runs/0", "more/0"]


def test_shared_rows_names_a_column_that_is_missing():
    with pytest.raises(InputError, match="needs a column 'z'"):
        simcomp.regress_runs(read_by([1, 2]), "y", "z", shared_rows=True)


def test_a_predictor_is_not_pooled_with_the_total_of_the_same_name():
    with pytest.raises(InputError, match="'total' stands for all predictors"):
        simcomp.regress_runs(read_by([1, 2]).rename(columns={"x": "total"}), "y", "total")
