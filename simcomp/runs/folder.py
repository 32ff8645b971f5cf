"""Finding run folders, and telling what state they are in."""

import os
from pathlib import Path

from simcomp.core.files import read_text
from simcomp.runs.names import CONFIG, FAILED, INPUTS, SUMMARY


def find_folders(root: Path) -> list[Path]:
    """The folders at or below `root` that hold a table of words, or were meant to."""
    found = []
    for place, below, names in os.walk(root):
        finished = SUMMARY in names and "words.csv" in names
        if finished or FAILED in names or (CONFIG in names and INPUTS in below):
            found.append(Path(place))
            below.clear()
        below[:] = sorted((n for n in below if not n.startswith(".")), key=lambda n: (len(n), n))
    return found


def holds_runs(folder: Path) -> bool:
    """Whether `folder` is no run itself but has runs below it, as that of a sweep does."""
    return not (folder / CONFIG).exists() and find_folders(folder) not in ([], [folder])


def trouble(folder: Path) -> str:
    """Why a folder has no results; empty if it has."""
    if (folder / SUMMARY).exists():
        return ""
    failed = folder / FAILED
    return f"failed: {read_text(failed).strip()}" if failed.exists() else "unfinished"
