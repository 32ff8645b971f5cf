"""Whose a folder is. Nothing is ever overwritten that is finished, edited, or an input."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from simcomp.errors import InputError
from simcomp.runs.names import CONFIG, FAILED, INPUTS, REPORT, SUMMARY
from simcomp.runs.summary import checksum, read_summary

REMEDY = "Choose another folder (hydra.run.dir)."


def named_files(settings: object) -> list[Path]:
    """The files that any of the settings name."""
    if isinstance(settings, dict | list):
        values = settings.values() if isinstance(settings, dict) else settings
        return [path for value in values for path in named_files(value)]
    is_file = isinstance(settings, str) and os.path.isfile(settings)  # noqa: PTH113  (never raises)
    return [Path(str(settings))] if is_file else []


def earlier_results(folder: Path, command: str) -> list[str]:
    """The files that `command` wrote to `folder` before, and that it may now replace.

    Results of another command or of a run, and a result that has been edited, raise an error.
    """
    if not (folder / SUMMARY).exists():
        return []
    try:
        summary = read_summary(folder)
    except InputError:
        raise InputError(f"{folder / SUMMARY} exists and would be overwritten. {REMEDY}") from None
    if summary.get("command") != command or command == "run":
        raise InputError(f"{folder} holds a finished '{summary.get('command')}'. {REMEDY}")
    recorded = dict.fromkeys(summary["files"]) | summary["checksums"]
    present = [name for name in recorded if (folder / name).is_file()]
    for name in present:
        if checksum(folder / name) != recorded[name]:
            raise InputError(
                f"{folder / name} is not known to be as simcomp wrote it, and would be "
                f"overwritten. {REMEDY}"
            )
    return present


def refuse_to_overwrite(
    folder: Path, command: str, outputs: Iterable[str], inputs: Iterable[Path] = ()
) -> None:
    """Raise an error unless `command` can write its `outputs` to `folder` with nothing lost."""
    own = earlier_results(folder, command)
    if (folder / CONFIG).exists() and (folder / INPUTS).is_dir():
        raise InputError(f"{folder} holds an unfinished run; resume={folder} ends it. {REMEDY}")
    for name in [REPORT, *outputs]:
        if (folder / name).is_file() and name not in own:
            raise InputError(f"{folder / name} exists and would be overwritten. {REMEDY}")
    for path in inputs:
        if any(path.samefile(folder / name) for name in own):
            raise InputError(f"{path} is an input, and would be overwritten. {REMEDY}")


def mark_failed(folder: Path, reason: str) -> None:
    """Leave the reason why a job of a sweep has no results."""
    if not (folder / SUMMARY).exists():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / FAILED).write_text(reason + "\n", encoding="utf-8")
