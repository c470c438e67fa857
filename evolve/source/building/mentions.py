"""Telling the files that a program may open from those that merely lie beside it, by the names that it spells."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from evolve.source.building.folders import is_binary, is_compiled

_WORD = re.compile(rb"[\w.-]+")
_QUOTED_STEM = re.compile(rb"""["'/]([\w-]+)["']""")  # As in require("./weights").
_FOLDER = re.compile(rb"""["'/\0]([\w.-]+)(?=["'/\0])|(?<![\w.-])([\w.-]+)/""")
_SUFFIX = re.compile(rb"""(?:%\d*[a-z]|[*}"'\0])(\.\w+)["'\0`\s)]""")  # As in "%d.bin" and *.json.


def mentioned(folder: Path, first: Iterable[Path], words: Iterable[str], files: Iterable[Path]) -> set[Path]:
    """Return the `first` files, and those that they or the words name, and so on.

    A file is named by its name, its stem in quotes, a folder that it is in, or a pattern of its suffix.
    """
    found, others = set(first), set(files)
    names, stems, folders, suffixes = (set[bytes]() for _ in range(4))
    texts, new = [b"\0%s\0" % os.fsencode(word) for word in words], set(found)
    while new or texts:
        readable = (folder / path for path in new if (folder / path).is_file())
        texts += [path.read_bytes() for path in readable if not is_binary(path) or is_compiled(path)]
        for text in texts:
            names.update(_WORD.findall(text))
            stems.update(_QUOTED_STEM.findall(text))
            folders.update(map(b"".join, _FOLDER.findall(text)))
            suffixes.update(_SUFFIX.findall(text))
        texts, others = [], others - found
        new = {path for path in others if any(os.fsencode(part) in folders for part in path.parent.parts)}
        places = {Path(), *(path.parent for path in found)}
        new |= {
            path
            for path in others
            if path.parent in places or os.fsencode(path.parent.name) in names
            if names.issuperset(_WORD.findall(os.fsencode(path.name)))
            or os.fsencode(path.stem) in stems
            or os.fsencode(path.suffix) in suffixes
        }
        found |= new
    return found
