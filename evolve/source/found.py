"""What a run records of each constant, to tell later whether its numbers still fit the source."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.errors import InputError
from engine.genes import Vector
from engine.weights import WeightsFile
from evolve.source.names import Constant, shape_words
from evolve.source.syntax.literals import LARGEST_WHOLE


class Found(NamedTuple):
    file: str  # Relative to the root.
    shape: Sequence[int]
    kind: str  # "integer" or "real".
    keys: Sequence[str] = ()
    digest: str = ""  # Of its numbers when the run began.
    fixed: Sequence[int] = ()  # The flat places of the cells that are no literals.
    range: Sequence[float] = ()  # The `low`, `high` and `step` for a job that gives none.

    @classmethod
    def of(cls, constant: Constant, file: str) -> "Found":
        kind = "integer" if constant.is_whole else "real"
        values = constant.values
        fixed = np.setdiff1d(np.arange(values.size), constant.cells).tolist()
        return cls(
            file, list(constant.shape), kind, list(constant.keys), numbers_digest(values), fixed, _range(constant)
        )

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> "Found":
        keys, fixed, ends = (list(data.get(key) or ()) for key in ("keys", "fixed", "range"))
        return cls(
            str(data["file"]), list(data["shape"]), str(data["kind"]), keys, str(data.get("digest", "")), fixed, ends
        )

    def plain(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value or key == "shape"}

    def fit(self, constant: Constant) -> Constant:
        """Return the constant as the run had it. Raises InputError unless each number still has its own place."""
        written = constant.written
        if not self.digest and tuple(self.shape) != constant.shape and written and tuple(self.shape) == written.shape:
            return written  # Runs up to release 5d118dd read a C table's short rows without their zeros.
        cure = "Put it back, or begin a new run."
        if list(constant.shape) != list(self.shape):
            now, then = shape_words(constant.shape), shape_words(self.shape)
            raise InputError(f"{constant.place}: {constant.name} is {now}, but in the run it was {then}. {cure}")
        if self.keys and list(constant.keys) != list(self.keys):
            keys = ", ".join(self.keys[:12]) + ", ..." * (len(self.keys) > 12)
            raise InputError(f"{constant.place}: in the run, {constant.name} had the keys {keys}, in order. {cure}")
        if (self.digest and len(constant.cells) + len(self.fixed) != constant.values.size) or set(self.fixed) & set(
            constant.cells.tolist()
        ):
            raise InputError(f"{constant.place}: other cells of {constant.name} were plain numbers in the run. {cure}")
        return constant


def _range(constant: Constant) -> list[float]:
    """A step is a tenth of the usual number. One number keeps its sign, since it may be a divisor or a count."""
    values = np.array([literal.value for literal in constant.literals])
    unit, sizes = 20 if constant.is_whole else 0.25, np.abs(values[values != 0])
    step = max(float(np.median(sizes)) / 10, 0.5 * constant.is_whole) if sizes.size else unit / 5
    if constant.shape or not sizes.size:
        room = max(sizes.max(initial=0), 5 * unit if constant.is_whole or not sizes.size else 0)
        low, high = values.min() - room, values.max() + room
    else:
        size = sizes[0]
        ends = (1, max(4 * size, size + unit)) if constant.is_whole else (size / 16, 4 * size)
        low, high = sorted(np.sign(values[0]) * end for end in ends)
    least, most = constant.limits or ((-LARGEST_WHOLE, LARGEST_WHOLE) if constant.is_whole else (-1e300, 1e300))
    number = int if constant.is_whole else float
    return [number(max(low, least)), number(min(high, most)), float(f"{step:.3g}")]


def numbers_digest(numbers: Vector) -> str:
    return "sha256:" + hashlib.sha256((numbers + 0.0).astype("<f8").tobytes()).hexdigest()[:16]


def found_in_run(champion: WeightsFile) -> dict[str, Found]:
    """Return what the champion's run found in its source, if it had one."""
    try:
        return {name: Found.read(data) for name, data in champion.provenance["job"]["source"]["found"].items()}
    except (LookupError, TypeError, AttributeError):  # Provenance is free-form in a file made by hand.
        return {}


def check_no_overlap(constants: Sequence[Constant]) -> None:
    """Raise InputError if one constant is a part of another."""
    owners: dict[tuple[object, int], Constant] = {}
    for constant in constants:
        for literal in constant.literals:
            if (first := owners.setdefault((constant.file, literal.start), constant)) is not constant:
                raise InputError(f"{constant.place}: {first.name} and {constant.name} share numbers. Keep one of them.")
