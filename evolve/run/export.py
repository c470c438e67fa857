"""Freezing a champion into a file of its own."""

from pathlib import Path

from engine.errors import InputError
from engine.game import BUILT_IN_GAMES
from engine.weights import read_weights
from evolve.games import GameSpec, load_game
from evolve.outputs import writing


def export(source: Path, output: Path) -> None:
    """Write the champion of a run folder, or a weights file, with its provenance."""
    if output.suffix.lower() != ".json":
        raise InputError(f"{output}: this release exports weights as JSON. End the name in .json.")
    champion = read_weights(source)
    if champion.game.lower() in BUILT_IN_GAMES:
        game = load_game(GameSpec.of(champion.game, {}, Path()))
        champion.weights_for(game.name, game.genes)
    with writing(output):
        champion.write(output)
