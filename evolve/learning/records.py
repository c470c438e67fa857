"""Reading a user's game records into transcripts, and setting some games aside."""

import logging
import zlib
from collections.abc import Sequence

from engine.errors import InputError
from engine.files import MIB
from engine.genes import Weights
from engine.learning import Bundle
from evolve.jobs.learning_rules import Learning, records_in

_log = logging.getLogger(__name__)

MAX_RECORDS, MAX_BYTES = 20_000_000, 1024 * MIB


def read_records(learning: Learning, start: Weights) -> tuple[list[bytes], dict[str, int]]:
    """Return the transcripts, and the counts of records for the provenance. Raises InputError."""
    transcripts, size, first_error = [], 0, None
    sound = used = held_out = skipped = 0
    for record in records_in(learning, start):
        if isinstance(record, InputError):
            skipped, first_error = skipped + 1, first_error or record
            continue
        records, usable = (record.records, record.used) if isinstance(record, Bundle) else (1, 1)
        sound, used, size = sound + records, used + usable, size + len(record)
        held_out += usable * is_held_out(record, learning.settings.held_out)
        transcripts += [bytes(record)] * bool(usable)
        if len(transcripts) > MAX_RECORDS or size > MAX_BYTES:
            limit = f"{MAX_RECORDS:,} records, or {MAX_BYTES // MIB:,} MiB once read"
            raise InputError(f"learning.from: passes the limit of {limit}. Name fewer files.")
    if skipped:
        quiet = f" Of the others, {used:,} were quiet enough to use." * (used < sound)
        _log.warning(
            f"skipped {skipped:,} damaged of {skipped + sound:,} records.{quiet} The first fault: {first_error}"
        )
    counts = {"records": sound, "records_held_out": held_out if held_out < used else 0, "records_skipped": skipped}
    return transcripts, counts | ({"records_used": used} if used < sound else {})


def is_held_out(transcript: bytes, share: float) -> bool:
    """A game's own content decides, so it is on the same side in every generation and run, and so are its copies."""
    return zlib.crc32(transcript) < share * 2**32


def split(transcripts: Sequence[bytes], share: float) -> tuple[list[bytes], list[bytes]]:
    """Return the games to learn from and those that are held out, unless that would be all of them."""
    parts: tuple[list[bytes], list[bytes]] = ([], [])
    for transcript in transcripts:
        parts[is_held_out(transcript, share)].append(transcript)
    return parts if parts[0] else (parts[1], [])
