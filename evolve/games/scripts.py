"""The files that a script in a program's command takes in as it runs."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from engine.files import MIB
from engine.imports import own_modules

_FAMILIES = (".js .mjs .cjs .ts", ".pl .pm", ".rb", ".lua", ".sh .bash", ".php", ".R .r", ".jl", ".tcl")
_SUFFIXES = {suffix: family.split() for family in _FAMILIES for suffix in family.split()}
_NAME = re.compile(rb"[\w./-]+(?:::\w+)*")
_MAX_BYTES = 4 * MIB


def is_script(file: Path) -> bool:
    return file.suffix in (".py", ".jar", *_SUFFIXES)


def with_imports(files: Iterable[Path]) -> list[Path]:
    """Return these files, and then the user's own that the scripts among them import, however indirectly."""
    named, found = list(files), dict[Path, None]()
    for script in named:
        with script.open("rb") as stream:
            first_line = stream.readline(200)
        interpreter = first_line if first_line.startswith(b"#!") else b""
        if script.suffix == ".py" or b"python" in interpreter:
            real = script.resolve()
            found |= dict.fromkeys(list(own_modules((), {"__main__": real}, script=real).values())[1:])
        elif suffixes := _SUFFIXES.get(script.suffix, _SUFFIXES if interpreter else ()):
            found |= dict.fromkeys(_mentioned(script, list(suffixes)))
    return named + [file for file in found if file not in named]


def _mentioned(script: Path, suffixes: list[str]) -> list[Path]:
    """Each language has its own way to import, but all name the file. So any script that one names counts."""
    found = [Path(os.path.abspath(script))]
    for file in found:
        with file.open("rb") as stream:
            words = {os.fsdecode(word).lstrip("/") for word in _NAME.findall(stream.read(_MAX_BYTES))}
        stems = {form for word in words for form in (word, word.replace("::", "/"), word.replace(".", "/").lstrip("/"))}
        names = {stem + suffix for stem in stems for suffix in ("", *suffixes)}
        for folder in dict.fromkeys([file.parent, found[0].parent, found[0].parent / "lib"]):
            paths = (os.path.normpath(f"{folder}/{name}") for name in sorted(names) if name.endswith(tuple(suffixes)))
            found += [path for path in map(Path, dict.fromkeys(filter(os.path.isfile, paths))) if path not in found]
    return found[1:]
