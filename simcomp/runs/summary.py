"""summary.json: what a folder holds. Every command writes it last."""

from pathlib import Path
from typing import Any

from simcomp.core.files import read_json, write_json
from simcomp.errors import InputError
from simcomp.runs.claim import SUMMARY, outputs_in

FORMAT_VERSION = 1


def write_summary(folder: Path, command: str, unit: str | None, **facts: Any) -> None:
    head = {"format_version": FORMAT_VERSION, "command": command, "unit": unit}
    write_json(head | facts | {"files": outputs_in(folder, command)}, folder / SUMMARY)


def read_summary(folder: Path) -> dict[str, Any]:
    summary = read_json(folder / SUMMARY)
    if not isinstance(summary, dict) or not isinstance(summary.get("format_version"), int):
        raise InputError(f"{folder / SUMMARY} was not written by simcomp. Check the path.")
    if summary["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a later simcomp. Upgrade to open it.")
    return summary
