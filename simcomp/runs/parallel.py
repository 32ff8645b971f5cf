"""The jobs of a sweep, on all the cores of this machine."""

from simcomp.core.explain import explain
from simcomp.errors import InputError
from simcomp.runs.claim import mark_failed
from simcomp.runs.config import flat
from simcomp.runs.folder import find_folders
from simcomp.runs.job import Job, carry_out
from simcomp.runs.names import CONFIG

LISTED = 10  # failures in a message


def carry_out_all(jobs: list[Job], workers: int) -> None:
    """Carry out every job, `workers` at a time (−1: one on each core). If any fails, the others
    finish, and then an error lists the failures."""
    from joblib import Parallel, delayed
    from joblib.externals.loky import get_reusable_executor

    from simcomp.core.progress import counting

    targets = [str(v) for job in jobs for k, v in flat(job.config).items() if "_target_" in k]
    if len(jobs) == 1 or any(target.startswith("__main__.") for target in targets):
        workers = 1  # another process cannot import a class from a notebook
    reasons = []
    try:
        done = Parallel(workers, return_as="generator", batch_size=1)(map(delayed(_try), jobs))
        with counting("Runs", len(jobs)) as advance:
            for reason in done:
                reasons.append(reason)
                advance(1)
    finally:
        if workers != 1:  # idle workers would keep their memory, and code that is then edited
            get_reusable_executor(reuse=True).shutdown(wait=True, kill_workers=True)
    if failures := [f"{job.folder}: {why}" for job, why in zip(jobs, reasons, strict=True) if why]:
        head = f"{len(failures)} of {len(jobs)} runs failed, and any others are finished."
        raise InputError("\n  ".join([head, *failures[:LISTED]]))


def resume_sweep(job: Job) -> None:
    """Finish every run in the folder of a job that `resumes_sweep`, on all cores."""
    runs = [folder for folder in find_folders(job.folder) if (folder / CONFIG).exists()]
    carry_out_all([Job(job.config, folder, launch="resumed") for folder in runs], workers=-1)


def _try(job: Job) -> str:
    """Why the job failed; empty if it did not."""
    try:
        carry_out(job)
    except Exception as error:
        mark_failed(job.folder, explain(error))
        return explain(error)
    return ""
