"""Whose a folder is: nothing finished, and nothing of the user's, is overwritten."""

import json
from contextlib import suppress
from pathlib import Path

from simcomp.errors import InputError

SUMMARY = "summary.json"  # written last: a folder that has it is finished
CONFIG = "config.yaml"  # written first by `run`: a folder that has it can be resumed
WEIGHTS = "weights.safetensors"
FAILED = "failed.txt"
OUTPUTS = {
    "run": "words.csv regression.csv sentences.csv vectors.csv curve.csv beliefs.csv "
    "systematicity.csv weights.safetensors inputs figures",
    "read": "words.csv inferences.csv items.csv conditions.csv contrasts.csv",
    "regress": "regression.csv pooled.csv effects.csv runs.csv",
    "check": "priors.csv beliefs.csv queries.csv sentences.csv",
    "parse": "words.csv categories.csv next_words.csv derived.pcfg",
    "export": "sentences.set sentences.csv space.vectors world.observations network.weights",
}


def outputs_in(folder: Path, command: str) -> list[str]:
    """The names that `command` may write and that exist."""
    return [name for name in ["report.html", *OUTPUTS[command].split()] if (folder / name).exists()]


def _owner(folder: Path) -> tuple[str | None, list[str]]:
    """The command that finished in this folder, and what it wrote."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        summary = json.loads((folder / SUMMARY).read_text(encoding="utf-8"))
        return summary["command"], [SUMMARY, *summary["files"]]
    return None, []


def refuse_to_overwrite(folder: Path, command: str) -> None:
    """A command writes to a folder with no results in it, or (but for `run`) over its own."""
    (owner, own), remedy = _owner(folder), "Choose another hydra.run.dir."
    if owner and (owner != command or command == "run"):
        raise InputError(f"{folder} holds a finished '{owner}'. {remedy}")
    if (folder / CONFIG).exists() and (folder / "inputs").is_dir():
        raise InputError(f"{folder} holds an unfinished run; resume={folder} ends it. {remedy}")
    for name in (SUMMARY, CONFIG, *outputs_in(folder, command)):
        if (folder / name).exists() and name not in own:
            raise InputError(f"{folder / name} exists and would be overwritten. {remedy}")


def clear_outputs(folder: Path, command: str) -> None:
    """The files of the same command's earlier call must not pass for this one's."""
    for name in set(outputs_in(folder, command)) & set(_owner(folder)[1]):
        (folder / name).unlink()


def mark_failed(folder: Path, reason: str) -> None:
    if not (folder / SUMMARY).exists():
        with suppress(OSError):
            (folder / FAILED).write_text(reason + "\n", encoding="utf-8")
