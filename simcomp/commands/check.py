"""`python -m simcomp.check`: what a world and a language are like, before any training."""

from pathlib import Path
from typing import Any

import simcomp
from simcomp.commands.output import deliver
from simcomp.report.check_report import check_report
from simcomp.runs.config import scientific
from simcomp.runs.description import describe

TABLES = ("priors", "beliefs", "queries", "sentences", "ambiguous")
OUTPUTS = tuple(f"{name}.csv" for name in TABLES)


def main(config: dict[str, Any], folder: Path) -> None:
    """Diagnose what `config` names, and write the findings to `folder`."""
    found = simcomp.diagnose(config)
    tables = {name: getattr(found, name) for name in TABLES}
    design = {key: value for key, value in config.items() if key not in ("query", "queries")}
    page = check_report(found.facts, tables, describe([scientific(design)], [config["seed"]]))
    deliver(folder, "check", None, tables, page, **found.facts)
