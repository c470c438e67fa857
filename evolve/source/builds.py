"""A built copy of the engine for each player, and the proof that a player's numbers reach the program that plays."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError, SettingError, shown
from engine.external.processes import ProgramFault
from engine.files import MIB, write_atomically
from engine.game import Game
from engine.genes import Gene, Weights
from engine.weights import read_weights
from evolve.games.digests import named_files
from evolve.source.building.compiling import BuildFailed
from evolve.source.building.identity import code_digest, program_digest, recipe_digest
from evolve.source.building.snapshot import Numbers, Snapshot
from evolve.source.building.trial import Trial, other_numbers, run_trial, state_of
from evolve.source.cache import Cache, Entry
from evolve.source.files import SourceFile

Play = Callable[[], object]  # Plays one fixed game and returns its outcome. Raises ProgramFault.

_SPOILT = b"(]\x01 spoilt on purpose, to see whether it is read\n"  # No language takes this.


class Builds:
    def __init__(self, source: Mapping[str, Any]) -> None:
        """`source` is the job's, resolved. Nothing is read until it is needed."""
        self._source, self._root = source, Path(source["root"])
        self._cache = Cache(int(source["cache_mb"] * MIB), source["snapshot"])
        self._program = ""  # Its path in a built copy, once `probe` has found it there.
        self._stand_in: Entry | None = None  # While there is one, it plays for every player.

    def of(self, weights: Weights | None) -> Entry:
        """Return the built copy of a player, or of the source as it is. Raises BuildFailed and InputError."""
        if self._stand_in:
            return self._stand_in
        numbers = {
            constant.name: np.asarray(constant.values if weights is None else weights[constant.name], np.float64) + 0.0
            for constant in self._snapshot.constants
        }
        key = hashlib.sha256(b"".join(values.tobytes() for values in numbers.values())).hexdigest()[:24]
        return self._cache.entry(f"{self._source['snapshot']}-{key}", partial(self._build, numbers))

    def files(self, command: Sequence[str]) -> list[Path]:
        """Return files that stand for the engine, and that neither new numbers nor the user's own builds change.

        The `.code` and `.recipe` files are alike on every machine. The `.build` file stands for what this one builds.
        """
        folder = self._snapshot.folder
        named = {Path(os.path.normpath(path)) for path in named_files(command, folder)}
        try:
            built = program_digest(self._snapshot, self._trial, self._trial_entry.folder, command)
        except BuildFailed as failure:
            raise InputError(f"{self._root}: {failure}") from None
        recipe = [self._summary(recipe_digest(self._snapshot), ".recipe")]
        outside = sorted(path for path in named if not path.is_relative_to(folder))
        return [
            self._summary(code_digest(self._snapshot, named), ".code"),
            *outside,
            *recipe,
            self._summary(built, ".build"),
        ]

    def probe(self, command: Sequence[str], start: Weights) -> list[SettingError]:
        """Build a player, and check that the command names what was built."""
        for word in command[len(command) > 1 and not self._source["build"] :]:  # An interpreter may be anywhere.
            if names_inside(word, self._root):
                return [SettingError(("options", "command"), full_path_problem(word))]
        try:
            build = self.of(start)
        except BuildFailed as failure:
            return [SettingError(("source", "build"), str(failure))]
        except InputError as error:
            return [SettingError(("source",), str(error))]
        program = Path(os.path.normpath(build.folder / os.path.expanduser(command[0])))
        unreached = "so no new number would reach it"
        if program.is_file() and program.is_relative_to(build.folder):
            self._program = str(program.relative_to(build.folder))
        elif len(command) == 1:
            problem = f"{shown(command[0])} is not in the engine's folder once that is built, {unreached}"
            return [SettingError(("options", "command"), f"{problem}. Give what the build makes, as in ./engine.")]
        return []

    def prove(self, genes: Sequence[Gene], play: Play) -> None:
        """After `probe`, prove for each file of these genes that its numbers reach the program. Raises SettingError."""
        by_name = {gene.name: gene for gene in genes}
        for file in dict.fromkeys(one.file for one in self._snapshot.constants if one.name in by_name):
            if not self._reaches(file, by_name, play):
                cure = "Check that `build` makes the program from this file, and that `command` runs that program"
                if self._program and self._program not in self._trial.products and not self._source["build"]:
                    cure = "If it is compiled, add the command that does so, as `build`"
                elif self._program and self._program not in self._trial.products:
                    cure = f"{cure}. If the build skips a program that is there already, list that in `exclude`"
                problem = f"other numbers in {file.path} give the same program, so no game could tune them"
                raise SettingError(("source", "files"), f"{problem}. {cure}.")

    def _reaches(self, file: SourceFile, genes: Mapping[str, Gene], play: Play) -> bool:
        """They do if they change the program itself, or a file without which it doesn't play as before."""
        trial, program, tried = self._trial, self._program, list[set[str]]()
        is_only_file = set(self._snapshot.tuned.values()) == {file}
        is_steady = not set(trial.products) & set(trial.unsteady)
        if is_only_file and is_steady and program in trial.products and trial.moved.get(program) != trial.own[program]:
            return True
        for numbers in self._variations(file, genes):
            with self._bench() as place:
                self._snapshot.write(numbers, place.folder)
                copies = {str(path) for path, tuned in self._snapshot.tuned.items() if tuned is file}
                _spoil(place.folder, set() if is_steady else copies)  # Any two such builds differ.
                try:
                    self._snapshot.build(place.folder, self._trial.method(self._trial_entry.folder))
                except BuildFailed:
                    return True
                changed = {path for path, digest in state_of(place.folder).items() if digest != trial.own.get(path)}
                changed -= set(trial.unsteady) - copies if not is_steady else set()
                if program in changed and program in trial.products:
                    return True
                if changed not in tried and self._is_needed(place, changed, play):
                    return True
                tried.append(changed)
        return False

    def _variations(self, file: SourceFile, genes: Mapping[str, Gene]) -> Iterator[Numbers]:
        """A compiler may fold some changes away, so each end of the ranges is tried too."""
        own = self._own_numbers
        constants = [one for one in self._snapshot.constants if one.file is file and one.name in genes]
        yield {**own, **{one.name: other_numbers(one, own[one.name]) for one in constants}}
        for end in ("low", "high"):
            yield {**own, **{one.name: np.full(one.shape, getattr(genes[one.name], end), float) for one in constants}}

    def _is_needed(self, place: Entry, paths: set[str], play: Play) -> bool:
        _spoil(place.folder, paths)
        try:
            self._stand_in = place
            spoilt = play()
            self._stand_in = None
            return spoilt != (sound := play()) and sound == play()  # A referee may score a crash as a loss.
        except ProgramFault:
            return True
        finally:
            self._stand_in = None

    @cached_property
    def _snapshot(self) -> Snapshot:
        self._cache.sweep()
        return Snapshot(self._source, self._cache)

    @cached_property
    def _own_numbers(self) -> Numbers:
        """Those with which the run began, since an export may have written others into the source."""
        numbers = {constant.name: constant.values for constant in self._snapshot.constants}
        if (kept := self._source.get("numbers")) and os.path.exists(
            kept
        ):  # A cluster's machines lack the run's folder.
            values = read_weights(Path(kept)).values
            return {name: np.asarray(values[name], np.float64).reshape(own.shape) for name, own in numbers.items()}
        return numbers

    @cached_property
    def _trial_entry(self) -> Entry:
        make = partial(run_trial, self._snapshot, self._own_numbers, self._bench)
        return self._cache.entry(f"{self._source['snapshot']}-trial", make)

    @cached_property
    def _trial(self) -> Trial:
        return Trial.read(self._trial_entry.folder)

    def _bench(self) -> AbstractContextManager[Entry]:
        engine = json.dumps([self._source["build"], sorted(self._source["found"])])
        return self._cache.bench(hashlib.sha256(engine.encode()).hexdigest()[:32])

    def _build(self, numbers: Numbers, copy: Path) -> None:
        method = self._trial.method(self._trial_entry.folder)
        self._snapshot.write(numbers, copy)
        self._snapshot.build(copy, method)
        self._snapshot.share_large_files(copy, method)

    def _summary(self, digest: str, suffix: str) -> Path:
        path = self._snapshot.folder.with_name(digest + suffix)
        if not path.exists():
            write_atomically(path, digest)
        return path


def is_built(game: Game) -> bool:
    """Has the game taken a job's `source`? It then keeps its Builds as `builds`."""
    return isinstance(getattr(game, "builds", None), Builds)


def names_inside(word: str, root: Path) -> bool:
    """Is this argument a full path into the user's folder, which would lead out of a player's copy?"""
    paths = (os.path.expanduser(part) for part in (word, word.partition("=")[2], word[2:] * word.startswith("-")))
    return any(os.path.isabs(path) and Path(path).resolve().is_relative_to(root.resolve()) for path in paths)


def full_path_problem(word: str) -> str:
    return f"{shown(word)} names your own files, not a player's copy of them. Write it relative to the engine's folder."


def _spoil(copy: Path, paths: set[str]) -> None:
    """Each is made anew, so that nothing is written through a link."""
    for path in paths:
        (copy / path).unlink()
        (copy / path).write_bytes(_SPOILT)
        (copy / path).chmod(0o700)
