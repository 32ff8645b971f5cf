import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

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
    monkeypatch.setattr("simcomp.commands.regress.SHARED_FROM", 2)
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
