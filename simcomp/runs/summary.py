"""summary.json: what a folder holds. Every command writes it last."""

import hashlib
from pathlib import Path
from typing import Any

from simcomp.core.files import read_json
from simcomp.errors import InputError
from simcomp.runs.migrations import SUMMARY_STEPS, migrated
from simcomp.runs.names import SUMMARY


def checksum(path: Path) -> str:
    """A digest of a file, whichever line ends it has since been given; empty if there is none."""
    if not path.is_file():
        return ""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while lines := file.read(2**20) + file.readline():
            if b"\r" in lines:  # far quicker to rule out than the pair is
                lines = lines.replace(b"\r\n", b"\n")
            digest.update(lines)
    return digest.hexdigest()


def read_summary(folder: Path) -> dict[str, Any]:
    """A folder's summary, in today's format."""
    summary = read_json(folder / SUMMARY)
    if not isinstance(summary, dict) or not isinstance(summary.get("format_version"), int):
        raise InputError(f"{folder / SUMMARY} was not written by simcomp. Check the path.")
    return migrated(summary, SUMMARY_STEPS, folder)
