"""What a trainer notes for `evolve status`, beside its checkpoint and history. No run depends on it."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB, read_bytes

FORMAT = 1
STATUS_FILE = "status.json"

_LONGEST_TEXT = 2000


@dataclass
class StatusData:
    phase: str = "training"  # Or playoff.
    generations: int | None = None  # That the stage will play, unless only the clock limits it.
    games: int = 0
    seconds: float = 0
    seconds_left: float | None = None
    games_retried: int = 0
    workers_lost: int = 0
    last_warning: str | None = None
    error: str | None = None  # That stopped the run.
    written_at: float = 0


def write_status_data(folder: Path, notes: StatusData) -> None:
    """They are written often, and are worth neither a wait for the disk nor a failed run."""
    notes.written_at = time.time()
    plain = {key: value[:_LONGEST_TEXT] if isinstance(value, str) else value for key, value in asdict(notes).items()}
    draft = folder / f".{STATUS_FILE}.tmp"
    with suppress(OSError):
        draft.write_text(json.dumps({"format": FORMAT, **plain}) + "\n")
        draft.replace(folder / STATUS_FILE)


def read_status_data(folder: Path) -> StatusData | None:
    """Return None if there are none, or they are damaged."""
    try:
        plain = json.loads(read_bytes(folder / STATUS_FILE, MIB))
        return StatusData(**{item.name: plain[item.name] for item in fields(StatusData)})
    except (InputError, ValueError, LookupError, TypeError):
        return None
