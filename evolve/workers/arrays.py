"""Passing large arrays between the processes of one machine as files, which is far quicker than through a pipe."""

import io
import pickle
import uuid
from pathlib import Path
from typing import Any

import numpy as np

from engine.files import MIB


class ArrayPickler(pickle.Pickler):
    _outbox: Path | None

    @classmethod
    def pack(cls, value: object, outbox: Path | None) -> bytes:
        """Pickle `value`, and leave its large arrays in `outbox`. Unpickling it removes them, so it works once."""
        content = io.BytesIO()
        pickler = cls(content, pickle.HIGHEST_PROTOCOL)
        pickler._outbox = outbox
        pickler.dump(value)
        return content.getvalue()

    def reducer_override(self, thing: object) -> Any:
        if type(thing) is not np.ndarray or thing.nbytes < MIB or not self._outbox:
            return NotImplemented
        path = self._outbox / f"{uuid.uuid4().hex}.npy"
        np.save(path, thing)
        return _collect, (path,)


def _collect(path: Path) -> Any:
    array = np.load(path)
    path.unlink()
    return array
