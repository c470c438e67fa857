"""Writing and reading back the job that a run folder keeps."""

from pathlib import Path

from engine.files import MIB, write_atomically
from evolve.jobs.job import Job, build_job, read_job
from evolve.jobs.overrides import merge
from evolve.jobs.relocation import write_relative_path
from evolve.jobs.resolve import ResolvedJob
from evolve.store.folder import JOB_FILE, check_is_free
from evolve.store.history import History
from evolve.text.document import Document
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
    write_relative_path(folder, job.folder)


def job_in(folder: Path, same: Job | None = None) -> Job:
    """The `same` job, if this command has loaded it already, lends its builds."""
    return build_job(read_stored(folder), folder / JOB_FILE, same=same)


def read_stored(folder: Path) -> Document:
    return restore_asked(read_job(folder / JOB_FILE, _MAX_RESOLVED_BYTES))


def restore_asked(document: Document) -> Document:
    """A run with a budget ends by writing its job as it was played. Put back the keys that it was given."""
    if isinstance(asked := document.data.pop("asked", None), dict):
        stages, asked_stages = document.data.get("stages"), asked.pop("stages", None)
        if isinstance(stages, list) and isinstance(asked_stages, list):
            stages[: len(asked_stages)] = map(merge, stages, asked_stages)
        elif isinstance(stages, list) and stages:  # The user has since added stages.
            stages[0], asked = merge(stages[0], asked), {}
        document.data = merge(document.data, asked)
    return document
