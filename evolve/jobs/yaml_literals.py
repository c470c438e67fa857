"""Where YAML would read a job otherwise than its author meant. In text, 1.10 and 007 must not become 1.1 and 7."""

import re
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
_PROGRAMS_TEXTS = [("options", key) for key in ("command", "startup", "settings", "book", "bot")]
_COUNTS = {"generations", "games", "population", "rounds", "pairs", "verdict_pairs", "playouts", "nodes"}


def keep_literal_text(document: Document) -> None:
    texts = _TEXTS + _PROGRAMS_TEXTS * runs_programs(str(document.data.get("game")))
    for key, spelling in document.spellings.items():
        in_stage = key[2:] if key[0] == "stages" else key
        if in_stage[:1] in texts or in_stage[:2] in texts or in_stage[::2] == ("genes", "group"):
            _respell(document, key, spelling)


def refuse_typos(document: Document) -> None:
    """Refuse what is valid YAML, and would silently give another value than it seems to."""
    for key in document.bare:
        if "settings" not in key[:-1]:  # An engine's button has no value.
            cure = f"Give one, as in {key[-1]}: {'true' if key[-1] == 'frozen' else 'VALUE'}, or remove it."
            raise document.error(key, f"has no value. {cure}")
    for key, spelling in document.spellings.items():
        if key[-1] in _COUNTS and re.fullmatch(r"[1-9]\d{0,2}\.000", spelling):
            small, large = spelling[:-4], spelling.replace(".", "")
            raise document.error(key, f"{spelling} could be {small} or {large}. Write one of those.")


def _respell(document: Document, key: Key, spelling: str) -> None:
    with suppress(LookupError, TypeError):  # An override may have put something else there.
        holder = document.data
        for part in key[:-1]:
            holder = holder[part]
        if isinstance(holder[key[-1]], int | float):
            holder[key[-1]] = spelling
