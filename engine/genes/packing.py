"""Tables as JSON holds them: a small one as nested lists, and a large one packed into text."""

import base64
import math
import zlib
from typing import Any

import numpy as np

from engine.errors import SettingError
from engine.genes.gene import MAX_WEIGHTS, Vector
from engine.genes.values import narrowest

_MOST_LISTED_CELLS = 4096
_TYPES = {"int16": "<i2", "int32": "<i4", "float64": "<f8"}


def pack_table(table: Vector) -> Any:
    """The cells' first bytes go together, then their second bytes and so on, which compresses far better."""
    cells = narrowest(table)
    if cells.size <= _MOST_LISTED_CELLS:
        return cells.tolist()
    planes = cells.astype(_TYPES[cells.dtype.name]).reshape(-1, 1).view(np.uint8).T
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)  # Weights are noise: a search for repeats finds only runs.
    packed = compressor.compress(planes.tobytes()) + compressor.flush()
    return {"shape": list(cells.shape), "type": cells.dtype.name, "packed": base64.b64encode(packed).decode()}


def unpack_tables(values: dict[str, Any]) -> dict[str, Any]:
    """Return a file's values with each table as an array. Raises SettingError."""
    unpacked, room = dict(values), MAX_WEIGHTS
    for name, value in values.items():
        if isinstance(value, list | dict):
            unpacked[name] = _listed(name, value) if isinstance(value, list) else _packed(name, value, room)
            room -= unpacked[name].size
            if room < 0:
                raise _too_many(name)
    return unpacked


def _listed(name: str, rows: list[Any]) -> Vector:
    cells = np.array(rows, dtype=object)
    if not cells.size or not set(map(type, cells.ravel())) <= {int, float}:
        raise SettingError(
            (name,), "a table holds only numbers, in rows of equal length. Check its brackets and commas."
        )
    try:
        return cells.astype(np.float64)
    except OverflowError:
        raise SettingError((name,), "the table holds a huge number. Give one in the gene's range.") from None


def _packed(name: str, table: dict[str, Any], room: int) -> Vector:
    try:
        shape, kind = [int(length) for length in table["shape"]], np.dtype(_TYPES[table["type"]])
        if (size := math.prod(shape)) > room:
            raise _too_many(name)
        decompressor = zlib.decompressobj()
        planes = decompressor.decompress(base64.b64decode(table["packed"]), max(size, 0) * kind.itemsize + 1)
        cells = np.frombuffer(planes, np.uint8).reshape(kind.itemsize, size).T.copy().view(kind)
        if decompressor.eof and min(shape) > 0 and np.isfinite(cells).all():
            return cells.reshape(shape).astype(np.float64)
    except SettingError:
        raise
    except (KeyError, TypeError, ValueError, zlib.error):
        pass
    raise SettingError((name,), "the packed table is damaged. Copy or export the file again.")


def _too_many(name: str) -> SettingError:
    return SettingError((name,), f"more than the limit of {MAX_WEIGHTS:,} weights.")
