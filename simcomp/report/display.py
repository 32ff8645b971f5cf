"""Values and tables as text, and on the terminal."""

import re

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

console = Console(markup=False, highlight=False, emoji=False)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
SMALLEST_P = 1e-300  # a smaller one is near the end of what a float holds, or was rounded to 0


def shortened(text: object, letters: int) -> str:
    """`text`, cut to so many `letters` if it has more."""
    text = str(text)
    return text if len(text) <= letters else text[: letters - 1] + "…"


def counted(count: int, one: str, several: str) -> str:
    """The `count` and the words that agree with it: "1 sentence is", "2,000 sentences are"."""
    return f"{count:,} {one if count == 1 else several}"


def p_text(p: float) -> str:
    """A p-value as a sentence gives it, such as "p = 0.012"."""
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.2g}"


def cell_text(value: object, column: str = "") -> str:
    """A value as a table shows it in the `column` of this name. An undefined one is empty."""
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, int | np.integer):
        return str(value) if column == "seed" else f"{value:,}"
    if not isinstance(value, float | np.floating):
        return str(value)
    if column == "p" or column.startswith(("p_", "p (")):
        return p_text(float(value)).removeprefix("p ").removeprefix("= ")
    return f"{value:z,.3f}"


def as_text(frame: pd.DataFrame) -> list[list[str]]:
    """The rows of a table, as `cell_text` gives their values."""
    names = [str(name) for name in frame.columns]
    return [list(map(cell_text, row, names)) for row in frame.itertuples(index=False, name=None)]


def say(text: str, style: str | None = None) -> None:
    """Print `text`, in which nothing can steer the terminal, in one of rich's styles."""
    console.print(_CONTROL.sub("?", text), style=style, soft_wrap=True)


def show(frame: pd.DataFrame, title: str = "") -> None:
    """Print a table under its title."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, column in frame.items():
        side = "right" if pd.api.types.is_numeric_dtype(column) else "left"
        table.add_column(_CONTROL.sub("?", str(name)), justify=side, overflow="fold")  # type: ignore[arg-type]
    for row in as_text(frame):
        table.add_row(*(_CONTROL.sub("?", cell) for cell in row))
    say(f"\n{title}" if title else "", style="bold")
    width = console.width if console.is_terminal else 200
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)
