"""How a command ends: tables, report, summary, and only then the terminal and W&B."""

from pathlib import Path
from typing import Any

import pandas as pd

import simcomp
from simcomp.core.files import write_table, write_text
from simcomp.report.display import say
from simcomp.report.page import Page
from simcomp.runs.delivery import delivering, holding
from simcomp.runs.names import REPORT


def deliver(
    folder: Path,
    command: str,
    unit: str | None,
    tables: dict[str, pd.DataFrame],
    page: Page,
    texts: dict[str, str] | None = None,
    config: dict[str, Any] | None = None,
    **facts: Any,
) -> None:
    """Replace the results of `command` in `folder`, all at once, and show the page's main parts.

    Each table that has rows becomes NAME.csv, and each text a file of its name. The `facts` go to
    summary.json. Given the command's `config`, the tables are logged as its `wandb` group says.
    """
    tables = {name: table for name, table in tables.items() if len(table)}
    with holding(folder), delivering(folder, {"command": command, "unit": unit, **facts}) as stage:
        for name, text in (texts or {}).items():
            write_text(text, stage / name)
        for name, table in tables.items():
            write_table(table, stage / f"{name}.csv")
        page.write(stage / REPORT)
    page.echo()
    say(f"\nResults: {folder / REPORT}")
    if config:
        simcomp.log_tables(folder, command, tables, config, **config["wandb"])
