"""How a command ends: tables, report, summary, and only then the terminal."""

from pathlib import Path
from typing import Any

import pandas as pd

from simcomp.core.files import write_table, write_text
from simcomp.report.display import say
from simcomp.report.page import Page
from simcomp.runs.claim import clear_outputs
from simcomp.runs.summary import write_summary


def deliver(
    folder: Path,
    command: str,
    unit: str | None,
    tables: dict[str, pd.DataFrame],
    page: Page,
    texts: dict[str, str] | None = None,
    **facts: Any,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    clear_outputs(folder, command)
    for name, text in (texts or {}).items():
        write_text(text, folder / name)
    for name, table in tables.items():
        if len(table):
            write_table(table, folder / f"{name}.csv")
    page.write(folder / "report.html")
    write_summary(folder, command, unit, **facts)
    page.echo()
    say(f"\nResults: {folder}/report.html")
