"""Telling the user's own edits of a source from the numbers that a run began with, or has exported."""

import hashlib
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.weights import WeightsFile, read_weights
from evolve.source.found import found_in_run, numbers_digest
from evolve.source.names import Constant
from evolve.text.run_files import EXPORTS_FOLDER, is_run

_CELLS_SHOWN = 8


class KnownNumbers:
    def __init__(self, champion: WeightsFile) -> None:
        """A weights file outside its run knows only a digest of each gene's first numbers. Raises InputError."""
        self._champion, self._found = champion, found_in_run(champion)
        self._run = next((folder for folder in champion.path.absolute().parents[:2] if is_run(folder)), None)
        self._original: dict[str, Any] = {}
        self._exported: list[dict[str, Any]] = []
        if self._run and self._found:
            with suppress(KeyError):
                self._original = read_weights(self._run / champion.provenance["job"]["source"]["numbers"]).values
            self._exported = [read_weights(path).values for path in self._run.glob(f"{EXPORTS_FOLDER}/*.json")]

    def with_edits_kept(self, constant: Constant, new: NDArray[Any]) -> NDArray[Any]:
        """Return what to write. An edit stays where the run changed nothing, and any other raises InputError."""
        now, name = constant.values, constant.name
        if (original := self._numbers(self._original, constant)) is None:
            digest = self._found[name].digest if name in self._found else ""
            if digest not in ("", numbers_digest(now)) and (now != new).any():
                raise InputError(
                    f"{constant.place}: {name} has changed since the run began, and this would overwrite that. "
                    "Export from the run's folder, which can tell your edits from its earlier exports."
                )
            return new
        earlier = [numbers for values in self._exported if (numbers := self._numbers(values, constant)) is not None]
        is_edited = np.all([now != numbers for numbers in (original, new, *earlier)], axis=0)
        nearby = (self._numbers(values, constant) for values in self._exported_nearby)
        if any(numbers is not None and (now == numbers).all() for numbers in nearby):
            return np.where(is_edited & (new == original), now, new)
        if lost := np.flatnonzero(is_edited & (new != original)).tolist():
            cells = [
                f"{name}{''.join(f'[{i}]' for i in np.unravel_index(cell, constant.shape))} is "
                f"{now.flat[cell]:.15g} and was {original.flat[cell]:.15g}"
                for cell in lost[:_CELLS_SHOWN]
            ]
            first = constant.literals[constant.cells.tolist().index(lost[0])]
            more = f", and {len(lost) - _CELLS_SHOWN:,} more" * (len(lost) > _CELLS_SHOWN)
            raise InputError(
                f"{constant.file.place_of(first.start)}: this would "
                f"overwrite edits made since the run began: {', '.join(cells)}{more}. Put those back to take the "
                "champion's numbers, or begin a new run from the source as it is."
            )
        return np.where(is_edited, now, new)

    def record(self) -> None:
        """Keep the champion's numbers in its run, so that a later export knows them."""
        if self._run and self._found:
            file = WeightsFile(self._champion.game, self._champion.values, {"role": "numbers that were exported"})
            with suppress(OSError):  # A read-only run can't go on, so it has no later champion.
                (self._run / EXPORTS_FOLDER).mkdir(exist_ok=True)
                file.write(
                    self._run / EXPORTS_FOLDER / f"{hashlib.sha256(file.as_json().encode()).hexdigest()[:16]}.json"
                )

    @cached_property
    def _exported_nearby(self) -> list[dict[str, Any]]:
        """What the runs beside this one have exported, as when a user tries each champion of a sweep."""
        exported = []
        for path in self._run.parent.glob(f"*/{EXPORTS_FOLDER}/*.json") if self._run else ():
            with suppress(InputError):
                exported += [read_weights(path).values] if is_run(path.parents[1]) else []
        return exported

    def _numbers(self, values: dict[str, Any], constant: Constant) -> NDArray[np.float64] | None:
        numbers = np.asarray(values.get(constant.name, ()), np.float64)
        return numbers.reshape(constant.shape) if numbers.size == constant.values.size else None
