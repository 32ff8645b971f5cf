"""How a command ends: tables, report, summary, and only then the terminal."""

from pathlib import Path
from typing import Any

import pandas as pd

from simcomp.analysis.display import say
from simcomp.analysis.page import Page
from simcomp.files import write_table
from simcomp.tracking.summary import write_summary


def deliver(
    folder: Path,
    command: str,
    unit: str | None,
    tables: dict[str, pd.DataFrame],
    page: Page,
    **facts: Any,
) -> None:
    for name, table in tables.items():
        if len(table):
            write_table(table, folder / f"{name}.csv")
    page.write(folder / "report.html", echo=False)
    write_summary(folder, command, unit, **facts)
    page.echo()
    say(f"\nResults: {folder}/report.html")
