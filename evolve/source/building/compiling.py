"""Running the user's build commands in a player's copy."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from engine.external.processes import ProgramFault, guarded_group

_LINES_SHOWN = 40  # From each end of the output.
_BYTES_READ = 16_000


class BuildFailed(ProgramFault):
    """The message ends with what the build printed."""


def run_build(
    command: Sequence[str], folder: Path, seconds: float, environment: Mapping[str, str], read_only: Path | None
) -> None:
    """It ends with all its children. Raises BuildFailed."""
    subject = f"the build `{shlex.join(command)}`"
    on_path = None if "/" in command[0] else shutil.which(command[0], path=environment.get("PATH"))
    if not (program := on_path or shutil.which(str(folder / os.path.expanduser(command[0])))):
        raise BuildFailed(f"{subject} needs the program {command[0]!r}, which is not found. Install it.")
    with tempfile.TemporaryFile() as output:
        with guarded_group() as guard:
            try:
                status = subprocess.run(
                    [*_shield(read_only), program, *command[1:]],
                    cwd=folder,
                    env={**environment, "PWD": str(folder)},  # Makefiles read this for the folder that they are in.
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    timeout=seconds,
                    process_group=guard.pid,
                ).returncode
                problem = f"failed with status {status}" * bool(status)
            except subprocess.TimeoutExpired:
                problem = f"took longer than the {seconds:g} s that `build_seconds` allows"
            except OSError as error:
                problem = f"can't be started ({error.strerror})"
        if problem:
            size = output.tell()
            head, tail = (os.pread(output.fileno(), _BYTES_READ, place) for place in (0, max(size - _BYTES_READ, 0)))
            raise BuildFailed(f"{subject} {problem}." + _quoted(head, tail, size <= _BYTES_READ))


def rehearsal(make: Sequence[str], folder: Path, seconds: float, environment: Mapping[str, str]) -> bytes:
    """Return the commands that `make` would run. If it fails, the build itself will say why."""
    with tempfile.TemporaryFile() as output:
        with guarded_group() as guard, suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                [*make, "--dry-run"],
                cwd=folder,
                env={**environment, "PWD": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=seconds,
                process_group=guard.pid,
            )
        output.seek(0)
        return output.read()


def _shield(folder: Path | None) -> list[str]:
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name("read_only.py")), str(folder)] if folder else []


@functools.cache
def can_be_read_only(folder: Path) -> bool:
    """Does this system let a build see the folder as read-only?"""
    return not subprocess.run([*_shield(folder), "true"], capture_output=True).returncode


def _quoted(head: bytes, tail: bytes, is_whole: bool) -> str:
    """A compiler's first errors tell most, and `make` prints them last."""
    first, last = (data.decode(errors="replace").splitlines() for data in (head, tail))
    is_short = is_whole and len(first) <= 2 * _LINES_SHOWN
    lines = first if is_short else [*first[:_LINES_SHOWN], "...", *last[-_LINES_SHOWN:]]
    return "".join([" Its output:" * bool(lines), *(f"\n  {line}" for line in lines)])
