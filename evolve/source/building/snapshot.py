"""The engine's folder as it was when a command began. Every player is built from it, so the user may go on editing."""

import filecmp
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.genes import Vector
from evolve.source.building import object_cache
from evolve.source.building.compiling import rehearsal, run_build
from evolve.source.building.folders import (
    Redirection,
    age_files,
    copy_contents,
    engine_contents,
    is_binary,
    is_code,
    is_secret,
)
from evolve.source.building.mentions import mentioned
from evolve.source.cache import Cache
from evolve.source.constants import find_constant
from evolve.source.files import SourceFile
from evolve.source.found import Found
from evolve.source.names import Constant
from evolve.source.rewriting import rewritten_plainly, without_numbers

Numbers = Mapping[str, Vector]  # By gene.

KEPT_CACHES = "caches"  # Among a Method's tools: the build's own caches, such as Cargo's `target`.
_LARGE = 1 << 18  # Bytes.
_FIXED_DATE = {"SOURCE_DATE_EPOCH": "946684800"}  # Compilers then give __DATE__ and __TIME__ one value.


class Method(NamedTuple):
    """How to run a build."""

    is_shielded: bool = False  # The user's folder is read-only to it.
    tools: Path | None = None  # Stand-ins for the compilers, and earlier work, which make it incremental.
    variables: Mapping[str, str] = {}


class Snapshot:
    def __init__(self, source: Mapping[str, Any], cache: Cache) -> None:
        """Raises InputError."""
        self.source, self.root = source, Path(source["root"])
        self._entry = cache.entry(source["snapshot"], self._take)
        self.folder = self._entry.folder
        self.contents = engine_contents(self.folder, ())
        self.files = [path for path in self.contents if (self.folder / path).is_file() and not is_secret(path)]
        self._redirection = Redirection(self.root, self.contents)

    def _take(self, copy: Path) -> None:
        try:
            contents = engine_contents(self.root, self.source["exclude"])
            secrets = {path for path in contents if is_secret(path) and (self.root / path).is_file()}
            copy_contents(self.root, [path for path in contents if path not in secrets], copy)
            files = [path for path in contents if (copy / path).is_file()]
            age_files(copy, files)
            words = [word for command in self.source["build"] for word in command]
            used = mentioned(copy, filter(is_code, files), words, [*files, *secrets]) if secrets else set()
            for path in secrets & used:  # As by a Makefile's `include .env`.
                (copy / path).symlink_to((self.root / path).resolve())
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"{error.filename}: can't be copied ({error.strerror}). Put it back.") from None

    @cached_property
    def constants(self) -> list[Constant]:
        found = {name: Found.read(data) for name, data in self.source["found"].items()}
        files = {}
        for name in dict.fromkeys(one.file for one in found.values()):
            if not (self.folder / name).is_file():
                raise InputError(f"{self.root / name}: is gone, or is left out of the copies. Check `exclude`.")
            files[name] = SourceFile(self.folder / name)
            files[name].path = self.root / name  # Messages name the user's file.
        return [one.fit(find_constant([files[one.file]], name)) for name, one in found.items()]

    @cached_property
    def tuned(self) -> dict[Path, SourceFile]:
        """Links are copied as files, so one tuned file may have several copies."""
        by_target = {os.path.realpath(constant.file.path): constant.file for constant in self.constants}
        targets = {path: os.path.realpath(self.root / path) for path in self.files}
        return {path: by_target[target] for path, target in targets.items() if target in by_target}

    def without_numbers(self, file: SourceFile) -> bytes:
        return without_numbers(file, [constant for constant in self.constants if constant.file is file])

    def write(self, numbers: Numbers, copy: Path) -> None:
        """Make a copy that has these numbers, and in which no full path leads back to the user's folder."""
        copy_contents(self.folder, self.contents, copy)
        for path, file in self.tuned.items():
            values = {constant: numbers[constant.name] for constant in self.constants if constant.file is file}
            (copy / path).write_bytes(rewritten_plainly(file, values))
        for path in self.with_full_paths:
            status = (copy / path).stat()
            (copy / path).write_bytes(self._redirection.to(copy, (copy / path).read_bytes()))
            os.utime(copy / path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def build(self, copy: Path, method: Method) -> None:
        """Raises BuildFailed."""
        variables = self._variables(copy, method)
        if method.tools and (method.tools / KEPT_CACHES).exists():
            shutil.copytree(method.tools / KEPT_CACHES, copy, symlinks=True, dirs_exist_ok=True)
            copy.chmod(self.folder.stat().st_mode)
        if method.tools:
            variables |= {
                "PATH": os.pathsep.join([str(method.tools), *os.get_exec_path()]),
                object_cache.COPY: str(copy),
            }
        for command in self.source["build"]:
            run_build(command, copy, self.source["build_seconds"], variables, self.root if method.is_shielded else None)

    def share_large_files(self, copy: Path, method: Method) -> None:
        """Link those that the build left alone, such as books and libraries, so that many players fit on the disk."""
        for folder in (self.folder, *([method.tools / KEPT_CACHES] if method.tools else [])):
            for original in folder.rglob("*"):
                twin = copy / original.relative_to(folder)
                with suppress(OSError):  # Some file systems have no links.
                    if min(original.lstat().st_size, twin.lstat().st_size) >= _LARGE and filecmp.cmp(original, twin):
                        os.link(original, link := twin.with_name(f"{twin.name}.link"))
                        link.replace(twin)

    def stray_command(self, copy: Path) -> str | None:
        """Rehearse each `make` of the build, and return the first command with a path into the user's folder."""
        for command in self.source["build"]:
            if Path(command[0]).name in ("make", "gmake"):
                printed = rehearsal(command, copy, self.source["build_seconds"], self._variables(copy, Method()))
                for line in printed.replace(os.fsencode(copy), b".").splitlines():
                    if self._redirection.to(copy, line) != line:
                        return os.fsdecode(line)
        return None

    def _variables(self, copy: Path, method: Method) -> dict[str, str]:
        return {
            name: os.fsdecode(self._redirection.to(copy, os.fsencode(value))) if name not in ("HOME", "PATH") else value
            for name, value in (_FIXED_DATE | dict(os.environ) | dict(method.variables)).items()
        }

    @cached_property
    def with_full_paths(self) -> list[Path]:
        texts = (path for path in self.files if not is_binary(self.folder / path))
        return [path for path in texts if self._redirection.is_needed((self.folder / path).read_bytes())]
