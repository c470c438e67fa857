"""A TurnGame's bot as one file. It is tried on its own before it is handed over.

Most games get by with `engine.turns.bare`, and their bots are small. One that uses more of `engine` gets all of it.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from engine import __version__
from engine.errors import InputError
from engine.game import Pairing, Player
from engine.turns import bare, bot, cli
from engine.turns.game import TurnGame, play_pairing
from engine.turns.playing import steps_of
from engine.user_code import import_source
from engine.weights import WeightsFile
from evolve.export import loader
from evolve.export.excerpts import excerpt
from evolve.export.modules import Modules
from evolve.export.standalone import bot_text, literal, requirements
from evolve.games.errors import describe_error
from evolve.games.loading import GameSpec

_GAME_MODULE = "__game__"  # A game's file may have any name, even a library's.
_TRIAL_POSITIONS = 30
_ABOUT = """A bot for {name}. It reads the moves so far, and prints its own. See --help.

Imported, it offers move(names), and best_move(state) for a state of GAME."""
_SMALL_BOT = """\
#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = {dependencies}
# ///
{about}
import binascii, zlib
{loader}
BUNDLE = Bundle()
{modules}
ENGINE = BUNDLE.load("engine.game")
{game}
def table(shape, packed):
    return {table}(memoryview(zlib.decompress(binascii.a2b_base64(packed))).cast("d", shape).tolist())
PLAYER = {{{weights}}}
BOT = ENGINE.Bot(GAME, PLAYER, ENGINE.{limits})
move, best_move = BOT.move, BOT.best_move

if __name__ == "__main__":
    sys.exit(ENGINE.main(sys.argv[1:], BOT))
"""
_GAME = 'GAME = BUNDLE.load({module!r}).{factory}(BUNDLE.load("engine.game").Setup({options!r}, Path(__file__).parent))'
_FULL_ENDING = """\
{game}
BOT = BUNDLE.load("engine.turns.cli").bot_of(GAME, WEIGHTS)
move, best_move = BOT.move, BOT.best_move


def main(arguments):
    return BUNDLE.load("engine.turns.bot").main(arguments, BOT)
"""
# Runs beside the bot, where neither Yenilmez nor the originals of the bundled modules can be imported.
_TRIAL = """\
import json, runpy, sys
hidden, games = json.load(sys.stdin)
sys.modules.update(dict.fromkeys(hidden))
move = runpy.run_path("bot.py")["move"]
print("\\n" + json.dumps([move(names) for names in games]))
"""


def turn_game_bot(file: WeightsFile, spec: GameSpec, game: TurnGame[Any, Any], output: Path) -> str:
    """Raises InputError if the bot would not play on its own as the trained player does, or would replace its game."""
    if files := game.files():
        raise InputError(f"{spec.reference}: it reads {files[0]}, which one file can't hold. Put the data in a module.")
    trained, about = cli.bot_of(game, file), _ABOUT.format(name=game.name)
    name = _GAME_MODULE if spec.module.endswith(".py") else spec.module
    making = _GAME.format(module=name, factory=spec.reference.split(":")[-1], options=json.loads(spec.options_json))
    modules = _game_modules(spec, {"engine": "", "engine.game": ""})
    if os.path.exists(output) and any(map(output.samefile, modules.paths)):
        raise InputError(f"{output}: is a part of the game's own code. Give the bot another name.")
    if sum(name.startswith("engine.") for name in modules.sources) == 1:
        text = _small_bot(trained, modules, about, making)
        if not _trial_problem(text, trained, modules):
            return text
    modules = _game_modules(spec, {})
    modules.add(cli.__name__)
    text = bot_text(file, modules, about, _FULL_ENDING.format(game=making))
    if problem := _trial_problem(text, trained, modules):
        raise InputError(f"{spec.reference}: {problem}")
    return text


def _game_modules(spec: GameSpec, stand_ins: dict[str, str]) -> Modules:
    module, is_file = import_source(spec.module, Path(spec.folder)), spec.module.endswith(".py")
    modules = Modules("engine") if is_file else Modules("engine", spec.module.partition(".")[0])
    modules.sources |= stand_ins
    if is_file:
        modules.add_file(_GAME_MODULE, Path(str(module.__file__)))
    else:
        modules.add(spec.module)
    return modules


def _small_bot(trained: bot.Bot[Any, Any], modules: Modules, about: str, making: str) -> str:
    words = set(re.findall(r"\w+", " ".join(modules.sources.values())))
    names = ["Setup", "Rows", *(name for name in bare.__all__ if name in words)]
    engine = excerpt([*(f"{bare.__name__}.{name}" for name in names), f"{bot.__name__}.main", f"{bot.__name__}.Bot"])
    sources, has_numpy = modules.sources | {"engine.game": engine}, "numpy" in modules.libraries
    return _SMALL_BOT.format(
        dependencies=json.dumps(requirements(modules)),
        about=literal(f"{about}\nExported by Yenilmez {__version__}.\n"),
        loader=excerpt([f"{loader.__name__}.Bundle"]),
        modules="\n".join(f"BUNDLE.module({name!r}, {literal(source)})" for name, source in sources.items()),
        weights=", ".join(f"{name!r}: {_weight_source(value)}" for name, value in trained.player.weights.items()),
        game=making,
        table='__import__("numpy").array' if has_numpy else "ENGINE.Rows",
        limits=trained.limits,
    )


def _weight_source(value: Any) -> str:
    """Packed, a table takes half the characters that its exact decimals would."""
    if not np.ndim(value):
        return repr(value)
    return f"table({value.shape}, {base64.b64encode(zlib.compress(value.tobytes())).decode()!r})"


def _trial_problem(text: str, trained: bot.Bot[Any, Any], modules: Modules) -> str | None:
    game = trained.game
    assert isinstance(game, TurnGame)
    try:
        steps = list(steps_of(game, play_pairing(game, Pairing((Player(fixed="random"),) * 2, 0)).choices))
        names = [game.move_name(move) for _, move, _ in steps]
        counts = range(len(steps) - 1, -1, -(len(steps) // _TRIAL_POSITIONS + 1))
        expected = [game.move_name(trained.best_move(steps[count][0])) for count in counts]
    except Exception as error:
        return f"a trial game failed: {describe_error(error)} Run `evolve check` on its job."
    hidden = ["evolve", *(name for name in modules.sources if "." not in name)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bot.py").write_text(text, encoding="utf-8")
        request = json.dumps([hidden, [names[:count] for count in counts]]).encode()
        done = subprocess.run([sys.executable, "-c", _TRIAL], cwd=folder, input=request, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return (
            f"its bot fails on its own, with {cause.rstrip('.')}. A bot takes in only the modules that `import` "
            "statements name, and no other file. Put any data in such a module."
        )
    if json.loads(done.stdout.splitlines()[-1]) != expected:
        return "on its own, its bot makes other moves than the trained player. Run `evolve check` on its job."
    return None
