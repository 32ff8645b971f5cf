"""Tables as text, and on the terminal."""

import re

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

console = Console(markup=False, highlight=False, emoji=False)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def cell_text(value: object, column: str = "") -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return str(value) if column == "seed" else f"{value:,}"
    if not isinstance(value, float | np.floating):
        return str(value)
    if column == "p" or column.startswith("p_"):
        return "< 1e-300" if value < 1e-300 else f"{value:.2g}"
    return f"{value:z,.3f}"


def as_text(frame: pd.DataFrame) -> list[list[str]]:
    names = [str(name) for name in frame.columns]
    return [list(map(cell_text, row, names)) for row in frame.itertuples(index=False, name=None)]


def say(text: str, style: str | None = None) -> None:
    console.print(_CONTROL.sub("?", text), style=style, soft_wrap=True)


def show(frame: pd.DataFrame, title: str = "") -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, column in frame.items():
        side = "right" if pd.api.types.is_numeric_dtype(column) else "left"
        table.add_column(str(name), justify=side, overflow="fold")  # type: ignore[arg-type]
    for row in as_text(frame):
        table.add_row(*(_CONTROL.sub("?", cell) for cell in row))
    say(f"\n{title}" if title else "", style="bold")
    width = console.width if console.is_terminal else 200
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)
