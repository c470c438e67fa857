"""What a run records of each constant, to tell later whether its numbers still fit the source."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.genes import Vector
from engine.weights import WeightsFile
from evolve.source.constants import Constant, shape_words


class Found(NamedTuple):
    file: str  # Relative to the root.
    shape: Sequence[int]
    kind: str  # "integer" or "real".
    keys: Sequence[str] = ()
    digest: str = ""  # Of its numbers when the run began.

    @classmethod
    def of(cls, constant: Constant, file: str) -> "Found":
        kind = "integer" if constant.is_whole else "real"
        return cls(file, list(constant.shape), kind, list(constant.keys), numbers_digest(constant.values))

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> "Found":
        keys, digest = list(data.get("keys") or ()), str(data.get("digest", ""))
        return cls(str(data["file"]), list(data["shape"]), str(data["kind"]), keys, digest)

    def plain(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value or key == "shape"}

    def check(self, constant: Constant) -> None:
        """Raise InputError unless each of the run's numbers still has its own place in the constant."""
        cure = "Put it back, or begin a new run."
        if list(constant.shape) != list(self.shape):
            now, then = shape_words(constant.shape), shape_words(self.shape)
            raise InputError(f"{constant.place}: {constant.name} is {now}, but in the run it was {then}. {cure}")
        if self.keys and list(constant.keys) != list(self.keys):
            keys = ", ".join(self.keys[:12]) + ", ..." * (len(self.keys) > 12)
            raise InputError(f"{constant.place}: in the run, {constant.name} had the keys {keys}, in order. {cure}")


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
    ordered = sorted(constants, key=lambda constant: (str(constant.file.path), constant.literals[0].start))
    for first, second in pairwise(ordered):
        if first.file is second.file and second.literals[0].start < first.literals[-1].end:
            raise InputError(f"{second.place}: {first.name} and {second.name} share numbers. Keep one of them.")
