"""Folders of earlier formats, as this release reads them. Their files are never rewritten.

A change to what config.yaml or summary.json holds takes a new step in each list below, and a small
run of the new format in tests/data/runs/. A new measure takes none: a run computes what it lacks.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from simcomp.errors import InputError
from simcomp.runs.names import INPUTS

Record = dict[str, Any]
Step = Callable[[Record, Path], Record]


def _config_1_to_2(config: Record, folder: Path) -> Record:
    """The output settled, by the paper's dynamics. There were no discourses or word vectors.

    Patience changes no run that converges, so these runs count as having had the usual one.
    """
    if config.get("language", {}).get("kind") == "table":
        config = config | {"language": config["language"] | {"context": None}}
    paper = {"_target_": "simcomp.network.dynamics.LinearDynamics"}
    settling = {"layer": "output", "dynamics": paper, "path": None}
    train = config.get("train", {}) | {"patience": 1_000_000}
    if train.get("rule") == "bptt":
        train["loss"] = "squared"
    config = config | {"word_vectors": {"kind": "none"}, "train": train}
    return config | {"settling": config.get("settling", {}) | settling}


def _summary_1_to_2(summary: Record, folder: Path) -> Record:
    """Only the copies of inputs had a checksum: its first digits, at the end of their names."""
    if "converged" in summary:  # a run, which only its limit could stop short
        summary = summary | {
            "stopped": "converged" if summary["converged"] else "limit",
            "stages": [],
        }
    copies = sorted(folder.glob(f"{INPUTS}/*-{'[0-9a-f]' * 8}*"))
    return summary | {"checksums": {f"{INPUTS}/{copy.name}": copy.stem[-8:] for copy in copies}}


CONFIG_STEPS: list[Step] = [_config_1_to_2]
SUMMARY_STEPS: list[Step] = [_summary_1_to_2]
FORMAT_VERSION = len(SUMMARY_STEPS) + 1


def migrated(record: Record, steps: list[Step], folder: Path) -> Record:
    """`record` after the `steps` that are later than its `format_version`."""
    version = record.get("format_version", 1)  # a config of format 1 does not state it
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a later simcomp. Upgrade to open it.")
    for step in steps[version - 1 :]:
        record = step(record, folder)
    return record | {"format_version": FORMAT_VERSION}
