"""A built copy of the engine for each player.

A command copies the user's folder once, as its snapshot, and makes every player from that. So the user may go on
editing while it runs.
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError, SettingError, shown
from engine.files import MIB, write_atomically
from engine.game import Game
from engine.genes import Weights
from evolve.games.digests import digest_of, named_files
from evolve.source.cache import Cache, Entry
from evolve.source.compiling import BuildFailed, build_program, run_build
from evolve.source.constants import Constant, SourceFile, find_constant
from evolve.source.folders import copy_contents, engine_contents, is_code
from evolve.source.found import Found
from evolve.source.rewriting import rewritten, without_numbers


class Builds:
    def __init__(self, source: Mapping[str, Any]) -> None:
        """`source` is the job's, resolved. Nothing is read until it is needed."""
        self._source, self._root = source, Path(source["root"])
        self._cache = Cache(int(source["cache_mb"] * MIB))
        self._found = {name: Found.read(found) for name, found in source["found"].items()}

    def of(self, weights: Weights | None) -> Entry:
        """Return the built copy of a player, or of the source as it is. Raises BuildFailed and InputError."""
        values = {
            constant: np.asarray(constant.values if weights is None else weights[constant.name], np.float64) + 0.0
            for constant in self._constants
        }
        key = hashlib.sha256(self._snapshot_digest + b"".join(numbers.tobytes() for numbers in values.values()))
        return self._cache.entry(key.hexdigest()[:32], partial(self._build, values))

    def files(self, command: Sequence[str]) -> list[Path]:
        """Return a file that stands for the engine's code, and that neither new numbers nor new products change."""
        folder = self._snapshot.folder
        named = {Path(os.path.normpath(path)) for path in named_files(command, folder)}
        digest = hashlib.sha256(json.dumps(self._source["build"]).encode())
        for path in self._contents:
            if file := self._tuned_copies.get(path):
                digest.update(without_numbers(file, [found for found in self._constants if found.file is file]))
            elif is_code(path) or (folder / path in named and not self._is_product(folder / path)):
                digest.update(digest_of([folder / path]).encode())
        summary = self._snapshot.path / digest.hexdigest()
        if not summary.exists():
            write_atomically(summary, digest.hexdigest())
        return [summary, *sorted(path for path in named if not path.is_relative_to(folder))]

    def probe(self, command: Sequence[str], start: Weights) -> list[SettingError]:
        """Build a player, and check that the command would run what was built."""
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
        if not (program.is_file() and program.is_relative_to(build.folder)):
            if len(command) > 1:
                return []
            problem = f"{shown(command[0])} is not in the engine's folder once that is built, {unreached}"
            return [SettingError(("options", "command"), f"{problem}. Give what the build makes, as in ./engine.")]
        written = min((build.folder / path).stat().st_mtime for path in self._tuned_copies)
        if _is_binary(program) and program.stat().st_mtime < written - 2:
            cure = "Check what `build` makes" if self._source["build"] else "Add the command that does, as `build`"
            problem = f"nothing makes {shown(command[0])} afresh from the source, {unreached}"
            return [SettingError(("source", "build"), f"{problem}. {cure}.")]
        return []

    def _is_product(self, path: Path) -> bool:
        return bool(self._source["build"]) and _is_binary(path)

    @cached_property
    def _snapshot(self) -> Entry:
        def make(copy: Path) -> None:
            try:
                copy_contents(self._root, engine_contents(self._root, self._source["exclude"]), copy)
            except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
                raise InputError(f"{error.filename}: can't be copied ({error.strerror}). Put it back.") from None

        return self._cache.entry(f"snapshot-{self._source['snapshot']}", make)

    @cached_property
    def _contents(self) -> list[Path]:
        return engine_contents(self._snapshot.folder, ())

    @cached_property
    def _snapshot_digest(self) -> bytes:
        """Of all that decides a build but its numbers. A build program's own file stands for the toolchain."""
        folder = self._snapshot.folder
        paths = [path for path in self._contents if (folder / path).is_file()]
        programs = [build_program(command, self._root) for command in self._source["build"]]
        tools = [(os.path.realpath(program), os.path.getmtime(program)) for program in programs if program]
        modes = [(str(path), os.access(folder / path, os.X_OK)) for path in paths]
        facts = [self._source["build"], tools, list(self._found), modes, digest_of(folder / path for path in paths)]
        return json.dumps(facts).encode()

    @cached_property
    def _files(self) -> dict[str, SourceFile]:
        files = {}
        for name in dict.fromkeys(found.file for found in self._found.values()):
            if not (self._snapshot.folder / name).is_file():
                raise InputError(f"{self._root / name}: is gone, or is left out of the copies. Check `exclude`.")
            files[name] = SourceFile(self._snapshot.folder / name)
            files[name].path = self._root / name  # Messages name the user's file.
        return files

    @cached_property
    def _constants(self) -> list[Constant]:
        constants = [find_constant([self._files[found.file]], name) for name, found in self._found.items()]
        for constant in constants:
            self._found[constant.name].check(constant)
        return constants

    @cached_property
    def _tuned_copies(self) -> dict[Path, SourceFile]:
        """Links are copied as files, so one tuned file may have several copies."""
        by_target = {os.path.realpath(file.path): file for file in self._files.values()}
        targets = {path: os.path.realpath(self._root / path) for path in self._contents}
        return {path: by_target[target] for path, target in targets.items() if target in by_target}

    def _build(self, values: Mapping[Constant, Any], copy: Path) -> None:
        copy_contents(self._snapshot.folder, self._contents, copy)
        for path, file in self._tuned_copies.items():
            in_file = {constant: numbers for constant, numbers in values.items() if constant.file is file}
            (copy / path).write_bytes(rewritten(file, in_file))
        for command in self._source["build"]:
            run_build(command, copy, self._source["build_seconds"])


def is_built(game: Game) -> bool:
    """Has the game taken a job's `source`? It then keeps its Builds as `builds`."""
    return isinstance(getattr(game, "builds", None), Builds)


def names_inside(word: str, root: Path) -> bool:
    """Is this argument a full path into the user's folder, which would lead out of a player's copy?"""
    paths = (os.path.expanduser(part) for part in (word, word.partition("=")[2], word[2:] * word.startswith("-")))
    return any(os.path.isabs(path) and Path(path).resolve().is_relative_to(root.resolve()) for path in paths)


def full_path_problem(word: str) -> str:
    return f"{shown(word)} names your own files, not a player's copy of them. Write it relative to the engine's folder."


def _is_binary(program: Path) -> bool:
    with program.open("rb") as stream:
        return b"\0" in stream.read(1024)
