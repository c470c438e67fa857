"""The first builds of a command, which find out what the build makes and whether it may be incremental.

Nothing that an earlier command built is trusted, since a build may read any file or variable of the machine.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from engine.genes import Vector
from evolve.source.building import object_cache
from evolve.source.building.compiling import BuildFailed, can_be_read_only
from evolve.source.building.folders import is_code, is_compiled
from evolve.source.building.snapshot import KEPT_CACHES, Method, Numbers, Snapshot
from evolve.source.cache import Entry
from evolve.source.names import Constant

State = dict[str, str]  # A digest of each file of a built copy, by its path.
Bench = Callable[[], AbstractContextManager[Entry]]  # Programs may hold their path, so all trials build at one.

_INTERMEDIATE = re.compile(r"\.(o|obj|lo|a|d|gch|pch|rlib|rmeta|pyc)$|(^|/)CMakeFiles/")
_READ_ONLY = "Read-only file system"
_ZONES = ({"TZ": "EAST-12"}, {"TZ": "WEST+12"})  # Their dates always differ, which shows up a build that stamps one.


@dataclass
class Trial:
    own: State  # With the source's own numbers.
    moved: State  # With other numbers. Empty if those don't build.
    products: list[str]  # The programs and libraries that the build makes.
    unsteady: list[str]  # The files that differ between two builds of the same numbers.
    is_shielded: bool
    is_incremental: bool

    @classmethod
    def read(cls, folder: Path) -> "Trial":
        return cls(**json.loads((folder / "trial.json").read_text()))

    def method(self, folder: Path) -> Method:
        return Method(self.is_shielded, folder / "tools" if self.is_incremental else None, _ZONES[0])


def run_trial(snapshot: Snapshot, own: Numbers, bench: Bench, folder: Path) -> None:
    """Leave the Trial in `folder`, with the copy that has its own numbers as `own`. Raises BuildFailed.

    Builds are incremental only if one, made after other numbers, gives the full build's programs byte for byte.
    """
    moved = {constant.name: other_numbers(constant, own[constant.name]) for constant in snapshot.constants}

    def built(numbers: Numbers, method: Method) -> State:
        with bench() as place, suppress(BuildFailed):
            snapshot.write(numbers, place.folder)
            snapshot.build(place.folder, method)
            state = state_of(place.folder)
            if method.tools and numbers is moved and not snapshot.with_full_paths:
                _keep_caches(place.folder, state, method.tools / KEPT_CACHES)
            return state
        return {}

    folder.mkdir()
    with bench() as place:
        began, full = time.time(), _first_build(snapshot, own, place.folder)
        first = state_of(place.folder)
        place.folder.rename(folder / "own")
    ended = time.time()
    written = [path for path in first if (folder / "own" / path).stat().st_mtime > began - 2]
    products = [path for path in written if is_compiled(folder / "own" / path) and not _INTERMEDIATE.search(path)]
    quick = Method(full.is_shielded, _install_tools(folder / "tools"), {**_ZONES[0], object_cache.KEEP: "1"})
    other = built(moved, quick)
    if _may_read_clock(snapshot):
        time.sleep(max(0, ended + 1 - time.time()))
    again = (
        built(own, quick._replace(variables={**quick.variables, **_ZONES[1]})) if snapshot.source["build"] else first
    )
    is_incremental = bool(products) and all(again.get(path) == first[path] for path in products)
    if not is_incremental and (any(path.is_dir() for path in (folder / "tools").iterdir()) or not again):
        other, again = built(moved, full), built(own, full._replace(variables=_ZONES[1]))
    unsteady = [path for path in first if again.get(path) != first[path]]
    trial = Trial(first, other, products, unsteady, full.is_shielded, is_incremental)
    (folder / "trial.json").write_text(json.dumps(asdict(trial)))


def other_numbers(constant: Constant, numbers: Vector) -> Vector:
    """Return numbers well away from these, in the type's range."""
    low, high = constant.limits or (-(2**31), 2**31 - 1)
    larger = 2 * numbers + np.where(numbers < 0, -17, 17)
    return np.where((low <= larger) & (larger <= high), larger, np.trunc(numbers / 2))


def state_of(copy: Path) -> State:
    paths = (Path(parent, name) for parent, _, names in os.walk(copy) for name in names)
    return {str(path.relative_to(copy)): _digest(path) for path in paths if path.is_file()}


def outside_reads(folder: Path) -> Iterator[Path]:
    """Yield the files outside the copy that the trial's C and C++ compilers read."""
    for command in (folder / "tools/objects").glob("*"):
        for reads, _ in object_cache.kept_objects(str(command)):
            yield from (Path(path) for path in reads if not path.startswith("\0"))


def _digest(path: Path) -> str:
    if path.suffix == ".jar":  # It records when it was made.
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as jar:
            return hashlib.sha256(ascii(sorted((one.filename, one.CRC) for one in jar.infolist())).encode()).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _first_build(snapshot: Snapshot, numbers: Numbers, copy: Path) -> Method:
    """Some tools, such as snaps, don't work behind the shield."""
    may_shield = snapshot.source["build"] and not copy.is_relative_to(snapshot.root.resolve())
    if may_shield and can_be_read_only(snapshot.root):
        try:
            snapshot.write(numbers, copy)
            snapshot.build(copy, Method(True, None, {**_ZONES[0], "LANGUAGE": "C"}))
            return Method(True, None, _ZONES[0])
        except BuildFailed as failure:
            if _READ_ONLY.lower() in str(failure).lower():
                raise _strays(snapshot, "writes", failure) from None
            if "/snap/" not in os.environ.get("PATH", ""):
                raise
        shutil.rmtree(copy)
    snapshot.write(numbers, copy)
    if line := snapshot.stray_command(copy):
        raise _strays(snapshot, "works", line)
    shutil.rmtree(copy)  # Even a rehearsal makes the files that a Makefile includes.
    snapshot.write(numbers, copy)
    snapshot.build(copy, full := Method(False, None, _ZONES[0]))
    return full


def _strays(snapshot: Snapshot, verb: str, evidence: object) -> BuildFailed:
    cure = "Make it work in the folder that it is run in, by relative paths"
    return BuildFailed(f"it {verb} in {snapshot.root}, not in a player's copy. {cure}: {evidence}")


def _keep_caches(copy: Path, state: State, kept: Path) -> None:
    for cache in sorted(Path(path).parent for path in state if Path(path).name == "CACHEDIR.TAG"):
        if cache.name and (copy / cache).exists():  # It may have gone with one that holds it.
            os.renames(copy / cache, kept / cache)


def _may_read_clock(snapshot: Snapshot) -> bool:
    scripts = [path for path in snapshot.files if path.suffix in (".mk", ".sh") or (is_code(path) and not path.suffix)]
    texts = [
        json.dumps(snapshot.source["build"]).encode(),
        *((snapshot.folder / path).read_bytes() for path in scripts),
    ]
    return any(re.search(rb"\bdate\b", text) for text in texts)


def _install_tools(tools: Path) -> Path:
    tools.mkdir()
    names = {path.name for folder in os.get_exec_path() for path in Path(folder).glob("[gc][c+l]*")}
    for name in names:
        if re.fullmatch(object_cache.COMPILERS, name) and (compiler := shutil.which(name)):
            command = [sys.executable, "-I", "-S", object_cache.__file__, str(tools), os.path.abspath(compiler)]
            (tools / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            (tools / name).chmod(0o700)
    return tools
