"""The files and variables that a game or a program may read as it plays, by the names that its code spells."""

import ast
import functools
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from engine.files import MIB
from engine.imports import live_code
from evolve.games.digests import digest_of, file_digest
from evolve.games.scripts import is_script, with_imports

_MAX_BYTES = 16 * MIB  # Of a file that is searched for names.
_SYSTEM = ("/bin", "/dev", "/etc", "/proc", "/sys", "/usr/bin", "/usr/games", "/usr/lib", "/usr/local/bin")
_PATH = re.compile(r"[\w.][\w ./+-]{0,250}|/[\w ./+-]{1,250}")
_QUOTED = re.compile(r"""["'`](?:\$?\{\w+\}|\$\w+)?([^"'`\n]*)(?=["'`])""")  # As in "a.txt" and f"{HERE}/a.txt".
_IN_BINARY = re.compile(rb"\0([\w./-]{1,250}\.(?!(?:c|cc|cpp|cxx|h|hpp|rs|go|zig|o)\0)\w+)(?=\0)")
_WRITES = re.compile(r"""(?i)["'](?:[wax]b?\+?|>>?)["']|write|save|dump|debug|\blog|\bout(?:put)?(?:\b|_)""")
_VARIABLE = re.compile(r"(?:environ(?:\.get)?|[gG]etenv|ENV|process\.env)\W{1,2}(\w+)")


class _Spelled(NamedTuple):
    names: frozenset[str]
    variables: frozenset[str]


class NamedData(NamedTuple):
    files: dict[Path, str]  # With the digest that each had when it was found.
    variables: dict[str, str]  # Those that are set.

    def facts(self) -> list[object]:
        return [*self.files.values(), *sorted(self.variables.items())]


def named_data(code: Sequence[Path], words: Iterable[str], folder: Path, modules: Sequence[Path] = ()) -> NamedData:
    """Return what some programs, imported `modules` and the words of a command name, and so on, but not themselves."""
    words = list(words)
    known, variables = dict.fromkeys([*modules, *code]), set[str]()
    first = dict.fromkeys(with_imports([*_files(words, [folder]), *_modules(words, folder)]))
    waiting = [*known, *(file for file in first if file not in known)]
    for file in waiting:
        if file in modules or is_script(file) or (os.access(file, os.X_OK) and not _is_installed(file)):
            spelled = _spelled(file, file in modules, file_digest(file))
            variables |= spelled.variables
            named = with_imports(_files(sorted(spelled.names), [folder, file.parent]))
            waiting += [path for path in named if path not in waiting]
    files = {file: digest_of([file]) for file in waiting[len(known) :]}
    return NamedData(files, {name: os.environ[name] for name in variables if name in os.environ})


def option_words(options: Any) -> Iterator[str]:
    """Yield the text among a game's or a player's options, but not where it names something to write."""
    if isinstance(options, str):
        yield options
    elif isinstance(options, Mapping):
        yield from option_words([value for key, value in options.items() if not _WRITES.search(str(key))])
    elif isinstance(options, list | tuple):
        for item in options:
            yield from option_words(item)


def _files(names: Sequence[str], folders: Sequence[Path]) -> list[Path]:
    """A path may be put together from a folder's name and a file's. A plain word names only a program."""
    names = [form for name in names if _PATH.fullmatch(name) for form in dict.fromkeys([name, name.lstrip("/")])]
    inner = (folder / name for folder in folders for name in names if name.strip("./") and not os.path.isabs(name))
    places = dict.fromkeys([*folders, *filter(os.path.isdir, inner)])
    paths = dict.fromkeys(Path(os.path.normpath(place / name)) for place in places for name in names)
    found = (path for path in paths if path.suffix != ".log" and os.path.isfile(path) and os.access(path, os.R_OK))
    return [path for path in found if (path.suffix or os.access(path, os.X_OK)) and not _is_installed(path)]


def _modules(words: Sequence[str], folder: Path) -> Iterator[Path]:
    """Those of `python -m game` and of `java -cp classes Game`."""
    for before, word in pairwise(words):
        if before == "-m" and (top := word.partition(".")[0]).isidentifier():
            yield from sorted([*folder.glob(f"{top}.py"), *folder.glob(f"{top}/**/*.py")])
        elif before in ("-cp", "-classpath", "--class-path"):
            for place in (folder / part for part in word.split(os.pathsep)):
                yield from [place] if place.is_file() else sorted(place.rglob("*.class"))


def _is_installed(path: Path) -> bool:
    return any(map(path.is_relative_to, _SYSTEM))


@functools.lru_cache(maxsize=256)
def _spelled(file: Path, is_imported: bool, digest: bytes) -> _Spelled:
    with file.open("rb") as stream:
        data = stream.read(_MAX_BYTES)
    if b"\0" in data:
        return _Spelled(frozenset(map(os.fsdecode, _IN_BINARY.findall(data))), frozenset())
    text = data.decode(errors="replace")
    if is_imported:
        with suppress(SyntaxError, ValueError, RecursionError):
            text = ast.unparse(live_code(data))
    lines = [line for line in text.splitlines() if not (line.lstrip().startswith(("#", "//")) or _WRITES.search(line))]
    is_shell = file.suffix in (".sh", ".bash") or re.match(r"#!.*sh\b", text)
    text = "\n".join(lines)
    names = re.findall(r"(?<![\w./>-])(?<!> )[\w./-]+", text) if is_shell else _QUOTED.findall(text)
    return _Spelled(frozenset(names), frozenset(_VARIABLE.findall(text)))
