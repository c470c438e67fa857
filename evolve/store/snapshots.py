"""A run's snapshots: ordinary weights files in a folder of their own, so that no checkpoint grows with them."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.genes import Weights
from engine.weights import read_weights
from evolve.jobs.stage import Stage
from evolve.store.history import Place
from evolve.store.weights_files import write_weights
from evolve.training.snapshots import START_SNAPSHOT
from evolve.training.state import StageState

_log = logging.getLogger(__name__)

SNAPSHOTS_FOLDER = "snapshots"

_NAME = re.compile(r"stage-(\d+)-(?:start|generation-(\d+))\.json")


def snapshot_file(run: Path, stage: int, generation: int) -> Path:
    when = "start" if generation == START_SNAPSHOT else f"generation-{generation}"
    return run / SNAPSHOTS_FOLDER / f"stage-{stage}-{when}.json"


def snapshot_files(run: Path) -> dict[Place, Path]:
    """Return those that a run has now, oldest first."""
    found = {path: _NAME.fullmatch(path.name) for path in (run / SNAPSHOTS_FOLDER).glob("*.json")}
    return dict(sorted(((int(name[1]), int(name[2] or START_SNAPSHOT)), path) for path, name in found.items() if name))


class SnapshotFolder:
    """The snapshots of one stage. They reach the disk only when a checkpoint is about to count on them."""

    def __init__(self, run: Path, number: int, stage: Stage, state: StageState) -> None:
        self._run, self._number, self._stage, self._record = run, number, stage, state.progress
        self._held: dict[int, Weights | None] = {}
        self._unsaved: set[int] = set()
        self._checkpointed = set(self._record.kept)

    def add(self, generation: int, weights: Weights) -> None:
        self._held = {kept: self._held[kept] for kept in self._record.kept if kept in self._held}
        self._held[generation] = weights
        self._unsaved.add(generation)

    def get(self, generation: int) -> Weights | None:
        if generation not in self._held:
            self._held[generation] = self._read(generation)
        return self._held[generation]

    def save(self, provenance: Mapping[str, Any]) -> None:
        """Write the new ones, and delete those that neither the coming checkpoint nor the last one needs."""
        (self._run / SNAPSHOTS_FOLDER).mkdir(exist_ok=True)
        for generation, weights in self._held.items():
            path = snapshot_file(self._run, self._number, generation)
            if weights is not None and (generation in self._unsaved or not path.exists()):
                when = "the start" if generation == START_SNAPSHOT else f"generation {generation}"
                role = {"role": f"a snapshot of {when} of stage {self._number}"}
                write_weights(path, self._stage, weights, role | dict(provenance))
        for (number, generation), path in snapshot_files(self._run).items():
            if number == self._number and generation not in self._checkpointed.union(self._record.kept):
                path.unlink()
        for draft in (self._run / SNAPSHOTS_FOLDER).glob(".*.tmp"):
            draft.unlink()
        self._unsaved, self._checkpointed = set(), set(self._record.kept)

    def _read(self, generation: int) -> Weights | None:
        try:
            file = read_weights(snapshot_file(self._run, self._number, generation))
            return file.weights_for(self._stage.game.name, self._stage.genes)
        except InputError as error:
            _log.warning(f"a snapshot is lost, so later ones are rated without it: {error}")
            return None
