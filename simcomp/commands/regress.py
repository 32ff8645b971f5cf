"""`python -m simcomp.regress`: stepwise regression on logged data, pooled over runs."""

from pathlib import Path
from typing import Any

import simcomp
from simcomp.commands.output import deliver
from simcomp.core.settings import Names, Settings
from simcomp.report.regression import regression_page
from simcomp.runs.settings import WandbSettings

OUTPUTS = ("regression.csv", "runs.csv", "pooled.csv", "effects.csv")


class RegressSettings(Settings):
    """The keys of conf/regress.yaml."""

    runs: Names
    outcomes: Names
    predictors: Names
    shared_rows: bool
    wandb: WandbSettings


def main(config: dict[str, Any], folder: Path) -> None:
    """Fit what `config` names, and write the tables and the report to `folder`."""
    result = simcomp.regress_runs(**RegressSettings.parse(config).model_dump(exclude={"wandb"}))
    tables = {"regression": result.regression}
    if len(result.runs) > 1:
        tables |= {"runs": result.runs, "pooled": result.pooled, "effects": result.effects}
    facts: dict[str, Any] = {"runs": list(result.words), "left_out": result.left_out}
    deliver(
        folder,
        "regress",
        result.unit,
        tables,
        regression_page(result, folder),
        config=config,
        **facts,
    )
