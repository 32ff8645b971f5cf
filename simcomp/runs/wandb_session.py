"""Talking to W&B, which lives in a process of its own (`wandb_process`).

There it starts up while the work goes on, and cannot hold that up or bring it down. It outlives a
job that is killed, to mark it as failed. And it shares nothing with any use of W&B by the caller.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

SCRIPT = Path(__file__).with_name("wandb_process.py")
PATIENCE = 600  # seconds to wait at the end; longer than W&B's own limits on opening and uploading

Process = subprocess.Popen[bytes]
_idle: dict[str, Process] = {}  # kept for the next run, under the surroundings it started in


def warm_up(wandb: Mapping[str, Any] | None) -> None:
    """Let W&B start in the background, if these `wandb` settings will need it."""
    if wandb and wandb.get("mode") != "disabled":
        with suppress(OSError):  # a session will meet this error again, and report it
            _idle[_surroundings()] = _take_process()


def plain_value(thing: Any) -> Any:
    """For a value that JSON has no form for: NumPy's are numbers, and any other is its text."""
    return thing.tolist() if hasattr(thing, "tolist") else str(thing)


class Session:
    """The requests for one W&B run. They are carried out in order, in the background.

    Args:
        on_failure: Gets the first error, as soon as there is one. Later requests are dropped.
    """

    def __init__(self, on_failure: Callable[[Exception], None]) -> None:
        self._on_failure = on_failure
        self._thread = ThreadPoolExecutor(1)
        self._process: Process | None = None
        self._failed = False

    def send(
        self, method: str, then: Callable[[Any], None] | None = None, **arguments: Any
    ) -> None:
        """Ask for a method of `wandb_process.Writer`, and return. `then` gets its result."""
        self._thread.submit(self._request, method, arguments, then)

    def fail(self, error: Exception) -> None:
        """Give up because of `error`, unless an earlier one has been reported."""
        if not self._failed:
            self._failed = True
            self._on_failure(error)

    def close(self, failed: bool = False) -> bool:
        """Finish the run, as `failed` or not, and wait. Returns whether all was logged."""
        try:
            self._thread.submit(self._request, "finish", {"failed": failed}).result(PATIENCE)
        except TimeoutError:
            self.fail(TimeoutError(f"it did not finish in {PATIENCE} s."))
        except BaseException:  # such as Ctrl-C, from a user who will not wait
            self._failed = True
            raise
        finally:
            if self._process and self._failed:
                self._process.kill()
                self._process.wait()
            elif self._process:
                _idle[_surroundings()] = self._process
            self._thread.shutdown(cancel_futures=True)
        return not self._failed

    def _request(
        self, method: str, arguments: dict[str, Any], then: Callable[[Any], None] | None = None
    ) -> None:
        if self._failed:
            return
        try:
            self._process = self._process or _take_process()
            result = _ask(self._process, json.dumps([method, arguments], default=plain_value))
            if then:
                then(result)
        except Exception as error:
            self.fail(error)


def _ask(process: Any, request: str) -> Any:
    with suppress(OSError):  # a process that has ended may have left its reason
        process.stdin.write(f"{request}\n".encode())
        process.stdin.flush()
    result, error = json.loads(process.stdout.readline() or '[null, "its process ended."]')
    if error:
        raise RuntimeError(error)
    return result


def _surroundings() -> str:
    """What W&B reads once, when it starts."""
    variables = sorted(item for item in os.environ.items() if item[0].startswith("WANDB_"))
    return repr((os.getpid(), Path.cwd(), variables))


def _take_process() -> Process:
    """The idle process if it still fits, and otherwise a new one."""
    process = _idle.pop(_surroundings(), None)
    if process and process.poll() is None:
        return process
    while _idle:
        _, unfit = _idle.popitem()
        with suppress(OSError):
            unfit.stdin.close()  # type: ignore[union-attr]  # with no more input, it ends
    environment = {"WANDB_ERROR_REPORTING": "false", **os.environ}
    environment.pop("WANDB_SERVICE", None)  # the caller's own, which may be reporting errors
    return subprocess.Popen(
        [sys.executable, "-P", str(SCRIPT)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,  # a signal to the job's group leaves it to close the run
    )
