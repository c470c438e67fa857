"""A TurnGame's bot as one file. It is tried on its own before it is handed over."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.game import Pairing, Player
from engine.turns import bot
from engine.turns.game import TurnGame, play_pairing
from engine.turns.playing import steps_of
from engine.user_code import import_source
from engine.weights import WeightsFile
from evolve.export.modules import Modules
from evolve.export.standalone import bot_text
from evolve.games.errors import describe_error
from evolve.games.loading import GameSpec

_GAME_MODULE = "__game__"  # A game's file may have any name, even a library's.
_TRIAL_POSITIONS = 30
_IMPORT_HELP = """
Imported, it offers move(names), which returns the name of its move after the moves with those names, and
best_move(state), for a state of GAME. Both take a `depth` too."""
_ENDING = """\
OPTIONS = {options!r}

GAME = BUNDLE.load({module!r}).{factory}(BUNDLE.load("engine.game").Setup(OPTIONS, Path(__file__).parent))
BOT = BUNDLE.load("engine.turns.bot").Bot(GAME, WEIGHTS)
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
    module = import_source(spec.module, Path(spec.folder))
    if spec.module.endswith(".py"):
        name, modules = _GAME_MODULE, Modules("engine")
        modules.add_file(name, Path(str(module.__file__)))
    else:
        name, modules = spec.module, Modules("engine", spec.module.partition(".")[0])
        modules.add(name)
    modules.add(bot.__name__)
    if os.path.exists(output) and any(map(output.samefile, modules.paths)):
        raise InputError(f"{output}: is a part of the game's own code. Give the bot another name.")
    ending = _ENDING.format(options=json.loads(spec.options_json), module=name, factory=spec.reference.split(":")[-1])
    text = bot_text(file, modules, f"A bot for {game.name}. {bot.__doc__}{_IMPORT_HELP}", ending)
    if problem := _trial_problem(text, bot.Bot(game, file), modules):
        raise InputError(f"{spec.reference}: {problem}")
    return text


def _trial_problem(text: str, trained: bot.Bot[Any, Any], modules: Modules) -> str | None:
    game = trained.game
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
