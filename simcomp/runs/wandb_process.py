"""The process that logs to W&B. `wandb_session` starts it as a script, and says why.

It reads a line of JSON for each request, [method, arguments], calls that method of `Writer`, and
answers with a line, [result, error]. When its input ends, or W&B fails, a run that is still open
is marked as failed.
"""

import hashlib
import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

UPLOAD_SECONDS = 300  # at the end of an online run; `wandb sync` can send what is left
AXIS = "train/sentences"  # of the training curve
NO_CHECK = -1.0  # on that axis, before the first check
HEADER_BYTES = 7  # of a .wandb log that holds no record


class Writer:
    """Writes one W&B run after another."""

    def __init__(self) -> None:
        # W&B would import pandas, which is slow, only to find that nothing here is a DataFrame.
        sys.modules["pandas"] = None  # type: ignore[assignment]
        import wandb

        wandb.setup()
        self.wandb: Any = wandb
        self.run: Any = None
        self.bookmark: Path | None = None

    def start(self, options: dict[str, Any]) -> str | None:
        """Open a run with these arguments of `wandb.init`, and give its address if it is online."""
        settings = self.wandb.Settings(
            silent=True,
            console="off",
            symlink=False,
            disable_git=True,
            save_code=False,
            x_disable_stats=True,
            x_disable_meta=True,
            x_disable_machine_info=True,
            x_save_requirements=False,
            finish_timeout=UPLOAD_SECONDS,
            finish_timeout_raises=True,
        )
        own = {"id": _new_id(), "reinit": "create_new", "settings": settings}
        self.run = self.wandb.init(**own | options)
        return None if self.run.offline else self.run.url

    def start_training(self, options: dict[str, Any], bookmark: str, key: str | None) -> str | None:
        """Like `start`, but go on with the run that the file `bookmark` names, if it is this one.

        The bookmark has the run's `id` and `place`, the `key` of its training, and the `sentences`
        that its curve had reached when it was last closed.
        """
        path, place = Path(bookmark), [options["entity"], options["project"]]
        mark: dict[str, Any] = {"id": _new_id(), "place": place, "key": key, "sentences": NO_CHECK}
        if path.exists() and not _under_agent():
            earlier = json.loads(path.read_text(encoding="utf-8"))
            if earlier["place"] == place and earlier["key"] in (key, None):
                mark, options["resume"] = earlier | {"key": key}, "allow"
        if "resume" in options and options["mode"] != "online":
            mark["sentences"] = max(mark["sentences"], _reached_offline(path.parent, mark["id"]))
        address = self.start(options | {"id": mark["id"]})
        if "resume" in options and options["mode"] == "online":
            mark["sentences"] = self.run.summary.get(AXIS, NO_CHECK)
        self.run.define_metric("train/*", step_metric=AXIS)
        self.bookmark, self.mark = path, mark
        _write(mark, path)
        return address

    def log_checks(self, checks: list[dict[str, float]]) -> None:
        """Add those checks of the training curve that the run does not have yet."""
        for check in checks:
            if check["sentences"] > self.mark["sentences"]:
                self.run.log({f"train/{name}": value for name, value in check.items()})
                self.mark["sentences"] = check["sentences"]

    def log_results(
        self,
        numbers: dict[str, Any],
        tables: dict[str, dict[str, Any]],
        charts: dict[str, dict[str, Any]],
        images: dict[str, str],
    ) -> None:
        """Log all of these as one step, each under its name."""
        results = numbers | {name: self._table(name, **table) for name, table in tables.items()}
        for name, chart in charts.items():
            points = self.wandb.Table(columns=chart["columns"])
            points.data = chart["rows"]
            points.bind_to_run(self.run, "chart", self.run.step)  # a file, as in `_table`
            results[name] = self.wandb.plot.scatter(points, *chart["columns"], chart["title"])
        self.run.log(results | {name: self.wandb.Image(path) for name, path in images.items()})

    def summarise(self, numbers: dict[str, Any]) -> None:
        """Add to the run's summary. Unlike what is logged, these get no chart each."""
        self.run.summary.update(numbers)

    def save(self, paths: list[str], into: str) -> None:
        """Copy files into the folder of that name among the run's own."""
        (place := Path(self.run.dir, into)).mkdir()
        for path in paths:
            self._upload(Path(shutil.copy(path, place)))

    def finish(self, failed: bool) -> None:
        """Close the run, if one is open."""
        run, bookmark = self.run, self.bookmark
        self.run = self.bookmark = None
        if run:
            run.finish(exit_code=int(failed))
        if bookmark:
            _write(self.mark, bookmark)

    def _table(self, name: str, text: str, nrows: int, ncols: int) -> dict[str, Any]:
        """Write a table's JSON as a file of the run, and describe it as `wandb.Table` would.

        That class is several times as slow. It also makes an artifact, which is staged under an
        absolute path, so that an offline run would lose its tables on being moved.
        """
        content = text.encode()
        digest = hashlib.sha256(content).hexdigest()
        stem = re.sub(r"\W", "_", name)
        path = f"media/table/{stem}_{self.run.step}_{digest[:20]}.table.json"
        file = Path(self.run.dir, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        self._upload(file)
        sizes = {"size": len(content), "nrows": nrows, "ncols": ncols}
        kind = {"_type": "table-file", "log_mode": "IMMUTABLE"}
        return kind | {"path": path, "sha256": digest} | sizes

    def _upload(self, file: Path) -> None:
        self.run.save(str(file), base_path=self.run.dir, policy="now", glob=False)


def _reached_offline(folder: Path, run_id: str) -> float:
    """The sentences at the last check that the parts of an offline run hold, as W&B reads them.

    A part that was cut off by force lacks its last seconds, or is empty.
    """
    wandb = [sys.executable, "-P", "-m", "wandb"]
    leet = [*wandb, "leet", "runs", "--summary-keys", AXIS, str(folder)]
    answer = subprocess.run(leet, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    reached = NO_CHECK
    for part in json.loads(answer.stdout)["runs"]:
        log = Path(part["file"])
        if log.parent.name.startswith("offline-") and log.stem == f"run-{run_id}":
            reached = max(reached, (part["summary"] or {}).get(AXIS, NO_CHECK))
            if log.stat().st_size <= HEADER_BYTES:
                shutil.rmtree(log.parent)  # or `wandb sync` would refuse all the parts
    return reached


def _write(mark: dict[str, Any], bookmark: Path) -> None:
    scratch = bookmark.with_suffix(".partial")
    scratch.write_text(json.dumps(mark), encoding="utf-8")
    scratch.replace(bookmark)


def _under_agent() -> bool:
    return bool(os.environ.get("WANDB_SWEEP_ID"))


def _new_id() -> str | None:
    """Never the one in WANDB_RUN_ID, except that an agent's trial may have no other."""
    return None if _under_agent() else secrets.token_hex(6)


def serve() -> None:
    """Answer requests until there are no more, or one fails."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the job, which then says so
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what W&B prints is no answer
    writer, reason = None, None
    try:
        writer = Writer()
        for request in sys.stdin.buffer:
            method, arguments = json.loads(request)
            print(json.dumps([getattr(writer, method)(**arguments), None]), file=answers)
    except Exception as error:
        reason = str(error) or type(error).__name__
    with suppress(Exception):
        if writer:
            writer.finish(failed=True)
    print(json.dumps([None, reason]), file=answers)  # last, since the session then kills this


if __name__ == "__main__":
    serve()
