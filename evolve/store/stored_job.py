"""Reading back the job that a run folder keeps."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB
from evolve.jobs.job import Job, build_job, read_job
from evolve.jobs.overrides import assign, parse_assignment
from evolve.store.folder import JOB_FILE

_MAX_RESOLVED_BYTES = 64 * MIB  # Written out in full, a job is longer than its source.


def job_in(folder: Path, overrides: Sequence[str] = ()) -> Job:
    document = read_job(folder / JOB_FILE, _MAX_RESOLVED_BYTES)
    for key, value in map(parse_assignment, overrides):
        if key != ("generations",):
            problem = "a run that has begun can change only `generations`. For more, begin a new run with `start:`."
            raise InputError(f"--set {'.'.join(map(str, key))}: {problem}")
        stages = document.data.get("stages")
        assign(document, ("stages", len(stages) - 1, *key) if stages else key, value)
    return build_job(document, folder / JOB_FILE)
