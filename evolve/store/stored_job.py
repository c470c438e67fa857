"""Writing and reading back the job that a run folder keeps."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB, write_atomically
from evolve.jobs.job import Job, build_job, read_job
from evolve.jobs.overrides import assign, parse_assignment
from evolve.jobs.resolve import ResolvedJob
from evolve.jobs.whereabouts import write_whereabouts
from evolve.store.folder import JOB_FILE, check_is_free
from evolve.store.history import History
from evolve.text.run_files import STARTED_MARK

_MAX_RESOLVED_BYTES = 64 * MIB  # Written out in full, a job is longer than its source.


def fill(folder: Path, job: ResolvedJob) -> None:
    """Write the job and its inputs into a held folder. Once the job is there, the run can be resumed."""
    check_is_free(folder)
    (folder / STARTED_MARK).touch()
    write_job(folder, job)
    History(folder).replace((), (), ())
    (folder / STARTED_MARK).unlink()


def write_job(folder: Path, job: ResolvedJob) -> None:
    for name, text in job.inputs.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_atomically(folder / name, text)
    write_atomically(folder / JOB_FILE, job.to_yaml())
    write_whereabouts(folder, job.folder)


def job_in(folder: Path, overrides: Sequence[str] = ()) -> Job:
    document = read_job(folder / JOB_FILE, _MAX_RESOLVED_BYTES)
    for key, value in map(parse_assignment, overrides):
        if key != ("generations",):
            problem = "a run that has begun can change only `generations`. For more, begin a new run with `start:`."
            raise InputError(f"--set {'.'.join(map(str, key))}: {problem}")
        stages = document.data.get("stages")
        assign(document, ("stages", len(stages) - 1, *key) if stages else key, value)
    return build_job(document, folder / JOB_FILE)
