"""Results enter a folder together: it holds the old ones or the new, whatever goes wrong."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from simcomp.core.files import read_json, write_json
from simcomp.errors import InputError
from simcomp.runs.claim import REMEDY, earlier_results
from simcomp.runs.migrations import FORMAT_VERSION
from simcomp.runs.names import SUMMARY
from simcomp.runs.summary import checksum

LOCK = ".lock"
STAGE = ".partial"  # the new results, until all of them are on disk
STALE = ".stale.json"  # in the stage, written last: the old results that no new one replaces


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keeps other processes out of `folder`, and removes it afterwards if it is empty."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK, timeout=0).acquire()
    except Timeout:
        raise InputError(f"{folder} is in use by another run. Wait, or choose another.") from None
    try:
        with held:
            _finish_delivery(folder)
            yield
    finally:
        with suppress(OSError):  # only now: Windows cannot remove a lock that is held
            if {path.name for path in folder.iterdir()} <= {LOCK}:
                (folder / LOCK).unlink(missing_ok=True)
                if folder.resolve() != Path.cwd():
                    folder.rmdir()


@contextmanager
def delivering(folder: Path, summary: dict[str, Any], kept: Sequence[str] = ()) -> Iterator[Path]:
    """Gives a place to write results, which then move into `folder`, with a summary.json.

    Args:
        folder: The caller is `holding` it.
        summary: The facts, from `command` on. They may be added to while the results are written.
        kept: Files that are in the folder already, and belong to the results.
    """
    stage = folder / STAGE
    stage.mkdir()
    try:
        yield stage
        new = {name: checksum(stage / name) for name in _files(stage)}
        old = earlier_results(folder, summary["command"])
        for name, digest in new.items():
            if name not in old and checksum(folder / name) not in ("", digest):
                raise InputError(
                    f"{folder / name} exists and would be overwritten. Move it. Or: {REMEDY}"
                )
        checksums = {name: checksum(folder / name) for name in kept} | new
        files = list(dict.fromkeys(name.partition("/")[0] for name in checksums))
        record = {"format_version": FORMAT_VERSION, **summary, "files": files}
        write_json(record | {"checksums": checksums}, stage / SUMMARY)
        write_json([name for name in old if name not in new], stage / STALE)
    finally:
        _finish_delivery(folder)


def _finish_delivery(folder: Path) -> None:
    """Move staged results in if they are complete, and otherwise drop them.

    It only renames and removes, which takes no room on the disk, and it can be done again.
    """
    stage = folder / STAGE
    if (stage / STALE).exists() and (stage / SUMMARY).exists():
        for name in [SUMMARY, *read_json(stage / STALE)]:
            (folder / name).unlink(missing_ok=True)
        for name in [*(name for name in _files(stage) if name not in (SUMMARY, STALE)), SUMMARY]:
            (folder / name).parent.mkdir(exist_ok=True)
            (stage / name).replace(folder / name)
    shutil.rmtree(stage, ignore_errors=True)


def _files(root: Path) -> list[str]:
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
