"""The keys of a job that hold text, where 1.10, 007 and True must not become 1.1, 7 and true."""

from contextlib import suppress

from evolve.games.loading import runs_programs
from evolve.text.document import Document, Key

_TEXTS = [
    ("name",),
    ("start",),
    ("folder",),
    ("tournament", "opponents"),
    ("yardsticks", "players"),
    ("learning", "from"),
    *(("source", key) for key in ("files", "build", "root", "exclude")),
]
_PROGRAMS_TEXTS = [("options", key) for key in ("command", "startup", "settings", "book")]


def keep_text_as_typed(document: Document) -> None:
    texts = _TEXTS + _PROGRAMS_TEXTS * runs_programs(str(document.data.get("game")))
    for key, spelling in document.spellings.items():
        in_stage = key[2:] if key[0] == "stages" else key
        if in_stage[:1] in texts or in_stage[:2] in texts or in_stage[::2] == ("genes", "group"):
            _respell(document, key, spelling)


def _respell(document: Document, key: Key, spelling: str) -> None:
    with suppress(LookupError, TypeError):  # An override may have put something else there.
        holder = document.data
        for part in key[:-1]:
            holder = holder[part]
        if isinstance(holder[key[-1]], int | float):
            holder[key[-1]] = spelling
