"""Freezing a champion into a file of its own: weights, a standalone bot, or an engine's options."""

from pathlib import Path

from engine.errors import InputError, SettingError
from engine.files import write_atomically
from engine.game import BUILT_IN_GAMES
from engine.weights import WeightsFile, read_weights
from evolve.export.options_text import as_options
from evolve.export.standalone import standalone_bot
from evolve.games.loading import GameSpec, load_game
from evolve.text.outputs import writing


def export(source: Path, output: Path) -> None:
    """`source` is a run folder or a weights file, and the suffix of `output` picks the form."""
    form = output.suffix.lower()
    if form not in (".json", ".py", ".txt"):
        raise InputError(f"{output}: end the name in .json for weights, .py for a bot, or .txt for engine options.")
    champion = read_weights(source)
    if champion.game.lower() in BUILT_IN_GAMES:
        game = load_game(GameSpec.of(champion.game, {}, Path()))
        champion.weights_for(game.name, game.genes)
    elif form == ".py":
        raise InputError(
            f"{output}: only the built-in games have bots, and {champion.game} is none. Use .json or .txt."
        )
    try:
        text = {".json": WeightsFile.as_json, ".py": standalone_bot, ".txt": as_options}[form](champion)
    except SettingError as error:
        raise InputError(f"{champion.path}: {error}") from None
    with writing(output):
        write_atomically(output, text)
        if form == ".py":
            output.chmod(output.stat().st_mode | 0o111)
