"""What a built engine is, so that games and runs of one engine are never mixed with another's."""

import hashlib
import json
import os
import re
from collections.abc import Container, Sequence
from pathlib import Path

from evolve.games.digests import digest_of
from evolve.source.building.folders import is_binary, is_code, is_compiled, is_recipe
from evolve.source.building.mentions import mentioned
from evolve.source.building.snapshot import Snapshot
from evolve.source.building.trial import Trial, outside_reads
from evolve.text.outputs import is_exported_code

_LEFTOVERS = (".log", ".d")
_IMPORTED_BY_NAME = (".py", ".js", ".mjs", ".cjs", ".ts")
_TOOL_VARIABLE = re.compile(
    r"CC|CXX|[A-Z_]*FLAGS|CPATH|\w*(INCLUDE|LIBRARY)_PATH|LDLIBS|CARGO_PROFILE\w*|GO(AMD64|ARCH)"
)


def program_digest(snapshot: Snapshot, trial: Trial, folder: Path, command: Sequence[str]) -> str:
    """Return a digest of what the build makes from two sets of numbers, and of the files that this may open.

    So it covers whatever the build read: any file, in the folder or not, the environment and the compiler.
    `folder` is the trial's.
    """
    built, files = folder / "own", [Path(path) for path in trial.own]
    program, is_steady = os.path.normpath(command[0]), not set(trial.products) & set(trial.unsteady)
    first = [Path(program)]
    if not (is_steady and program in trial.products):
        code = [path for path in files if is_code(path) and not is_exported_code(built / path)]
        first = [*map(Path, trial.products), *(code if snapshot.source["build"] else _importable(built, code, command))]
    words = [word for words in (command, *snapshot.source["build"] * (not is_steady)) for word in words]
    counted = mentioned(built, first, words, [path for path in files if not _is_bystander(built, path, trial, command)])
    facts: list[object] = [
        hashlib.sha256(snapshot.without_numbers(file)).hexdigest()
        if (file := snapshot.tuned.get(path))
        else (str(path), trial.own[str(path)], trial.moved.get(str(path)))
        for path in sorted(counted)
        if str(path) not in trial.unsteady
    ]
    if not is_steady:  # Such as one that is stamped with the time. What went into it must stand for it.
        scripts = [built / path for path in counted if path.suffix in ("", ".mk", ".sh", ".txt", ".rs")]
        used = set(re.findall(rb"(?:\$[({]?|ENV\{|(?:var|env!)\(\")(\w+)", b" ".join(map(Path.read_bytes, scripts))))
        used -= {b"PATH", b"PWD", b"_"}
        variables = [
            item for item in os.environ.items() if _TOOL_VARIABLE.fullmatch(item[0]) or item[0].encode() in used
        ]
        facts += [sorted(variables), digest_of(sorted(set(outside_reads(folder))))]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def code_digest(snapshot: Snapshot, named: Container[Path]) -> str:
    """Return a digest of the code and the `named` files. Runs of release 5d118dd stored this, so it can't change."""
    folder, build = snapshot.folder, snapshot.source["build"]
    code = hashlib.sha256(json.dumps(build).encode())
    for path in snapshot.files:
        if file := snapshot.tuned.get(path):
            code.update(snapshot.without_numbers(file))
        elif _is_older_code(path) or (folder / path in named and not (build and is_binary(folder / path))):
            code.update(digest_of([folder / path]).encode())
    return code.hexdigest()


def recipe_digest(snapshot: Snapshot) -> str:
    """Return a digest of the rest of the code, and of the text files that the Makefile or its like names."""
    folder = snapshot.folder
    others = [path for path in snapshot.files if not (_is_older_code(path) or path in snapshot.tuned)]
    texts = [path for path in others if path.suffix not in _LEFTOVERS and not is_binary(folder / path)]
    named = mentioned(folder, filter(is_recipe, snapshot.files), (), texts)
    return digest_of(folder / path for path in sorted({*named, *filter(is_code, others)}))


def _importable(folder: Path, code: Sequence[Path], command: Sequence[str]) -> list[Path]:
    """Leave out a script at the top that nothing else names, such as a backup or one that draws plots."""
    if not any(Path(word) in code for word in command):  # As with `go run .`, which takes every file.
        return list(code)
    words = {path: set(re.findall(rb"[\w-]+", (folder / path).read_bytes())) for path in code}
    return [
        path
        for path in code
        if path.parent.name
        or path in map(Path, command)
        or path.suffix not in _IMPORTED_BY_NAME
        or any(os.fsencode(path.stem) in named for other, named in words.items() if other != path)
    ]


def _is_older_code(path: Path) -> bool:
    return is_code(path) and path.suffix.lower() not in (".cs", ".zig", ".ts", ".mts", ".cts")


def _is_bystander(built: Path, path: Path, trial: Trial, command: Sequence[str]) -> bool:
    """Logs, and what the user's own builds leave, come and go without changing the engine."""
    if str(path) in map(os.path.normpath, command) or str(path) in trial.products:
        return False
    is_library = ".so" in path.suffixes or path.suffix in (".dylib", ".dll", ".jar", ".wasm", ".node")
    return path.suffix in _LEFTOVERS or (is_compiled(built / path) and not is_library)
