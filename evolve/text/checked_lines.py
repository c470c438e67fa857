"""Files that only grow: a JSON record a line, after its checksum, so that a crash spoils only the line that it cuts."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

Record = dict[str, Any]


def checked_line(record: Record) -> bytes:
    body = json.dumps(record, separators=(",", ":"), check_circular=False).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def sound_records(lines: Iterable[bytes]) -> Iterator[Record]:
    """Skip the lines that are damaged, or still being written."""
    for line in lines:
        checksum, _, body = line.strip().partition(b" ")
        if body and checksum == b"%08x" % zlib.crc32(body):
            yield json.loads(body)
