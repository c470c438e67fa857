"""A bot as one Python file: an importer, the source of each module that the bot needs, and the weights."""

import ast
import base64
import inspect
import json
import math
import zlib
from importlib import import_module
from importlib.metadata import packages_distributions

from engine import __version__
from engine.errors import InputError
from engine.weights import WeightsFile
from evolve.export import loader
from evolve.export.modules import Modules

TESTED_RANGES = {"numba": ">=0.62,<0.69", "numpy": ">=2.0"}  # As in pyproject.toml.
_RULE = "# " + "-" * 30
_BOT = """\
#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = {dependencies}
# ///
{docstring}

{loader}

BUNDLE = Bundle()

{modules}

{rule} the weights, and where they came from

{weights}

WEIGHTS = BUNDLE.load("engine.weights").parse_weights(WEIGHTS_JSON, Path(__file__))
{ending}

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
"""
_PACKED_WEIGHTS = """\
import base64
import zlib

# Packed, to keep within the contest's limit. Import this file and print WEIGHTS_JSON to read them.
WEIGHTS_JSON = zlib.decompress(base64.b85decode("{}")).decode()"""
_BUILT_IN_ENDING = """

def main(arguments):
    return BUNDLE.load("{entry}").main(arguments, WEIGHTS)
"""


def standalone_bot(file: WeightsFile) -> str:
    """Return a built-in game's bot. Its module `engine.GAME.bot` gives `main`, and may give `MAX_BOT_BYTES`."""
    entry = import_module(f"engine.{file.game.lower()}.bot")
    modules = Modules("engine")
    modules.add(entry.__name__)
    ending, limit = _BUILT_IN_ENDING.format(entry=entry.__name__), getattr(entry, "MAX_BOT_BYTES", math.inf)
    for packs in (False, True):  # The weights stay readable if they fit.
        text = bot_text(file, modules, entry.__doc__ or "", ending, packs)
        if (size := len(text.encode())) <= limit:
            return text
    raise InputError(
        f"{file.path}: the bot would take {size:,} bytes, and its limit is {limit:,}. "
        "Shorten the provenance, or use fewer weights."
    )


def bot_text(file: WeightsFile, modules: Modules, about: str, ending: str, packs: bool = False) -> str:
    """`ending` is source that defines `main(arguments)`, with the help of BUNDLE and WEIGHTS."""
    modules.add("engine.weights")
    needs = requirements(modules)
    about = f"{about.strip()}\n\nExported by Yenilmez {__version__}. It needs Python 3.11 or later, {', '.join(needs)}."
    return _BOT.format(
        dependencies=json.dumps(needs),
        docstring=literal(about + "\n"),
        loader=_without_docstring(inspect.getsource(loader)),
        modules="\n\n".join(
            f"{_RULE} {name}\n\nBUNDLE.module({json.dumps(name)}, {literal(source)})"
            for name, source in sorted(modules.sources.items())
        ),
        rule=_RULE,
        weights=_packed(file.as_json()) if packs else f"WEIGHTS_JSON = {literal(file.as_json())}",
        ending=ending,
    )


def _packed(text: str) -> str:
    return _PACKED_WEIGHTS.format(base64.b85encode(zlib.compress(text.encode(), 9)).decode())


def requirements(modules: Modules) -> list[str]:
    libraries = modules.libraries - {"llvmlite"}  # Numba picks its own.
    owners = packages_distributions() if libraries - set(TESTED_RANGES) else {}
    return sorted({owners.get(name, [name])[0] + TESTED_RANGES.get(name, "") for name in libraries})


def _without_docstring(source: str) -> str:
    return source.split("\n", ast.parse(source).body[1].lineno - 1)[-1]


def literal(text: str) -> str:
    """Quote text line for line, and letter for letter if a raw string can hold it."""
    if "'''" not in text and not text.endswith(("'", "\\")):
        return f"r'''\n{text}'''"
    return "'''\n" + text.replace("\\", "\\\\").replace("'", "\\'") + "'''"
