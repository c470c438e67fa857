"""Players as people name them: a weights file, a run folder or a built-in name, then any `,key=value`."""

import os
import re
import shlex
import shutil
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.errors import InputError, SettingError, shown, suggest
from engine.game import Game, Player, Program, RecordingGame
from engine.genes import Gene, Weights
from engine.weights import WeightsFile, read_weights, shipped_weights
from evolve.external.programs import installed
from evolve.games.digests import named_files
from evolve.source.builds import is_built
from evolve.text.document import parse_yaml

DEFAULT_GAME = "go"  # Whose `champion` is meant, where nothing else tells.
_CHAMPION, _ZERO = "champion", "zero"

_RUN_BESIDE_JOB = ("bot",)  # As their referee does.
_TAKE_OPTIONS = ("uci",)  # Other protocols' programs have arguments such as threads=1,pondering=0.
_NEXT_OPTION = r",(?=\s*\w(?:(?! -)[^,=])*=)"
_COMMAND = re.compile(rf"""(?:\\.|'[^']*'|"[^"]*"|(?!{_NEXT_OPTION}).)*""", re.DOTALL)


@dataclass(frozen=True)
class Entrant:
    """A player, with the file that it came from, if any."""

    player: Player
    file: WeightsFile | None = None


def split_options(text: str) -> tuple[str, str]:
    """Split `champion,playouts=0` into the name and the options, which keep their first comma."""
    found = re.search(r"(,\s*\w[\w ]*=(\d+/[\d.:+]+|[^,/\\]*))*$", text)
    assert found
    return text[: found.start()].strip(), found[0]


def player_file(text: str, folder: Path, fixed_players: Container[str] = ()) -> Path | None:
    """Return the weights file or run folder that a player's name means, if any. No file hides a built-in player."""
    name = split_options(text)[0]
    if not name or name.lower() in (_CHAMPION, _ZERO) or name.lower() in fixed_players:
        return None
    path = folder / os.path.expanduser(name)
    return path if os.path.exists(path) else None


def find_player(text: str, game: Game, genes: Sequence[Gene], folder: Path) -> Entrant:
    """Return the player that `text` names. Paths are relative to `folder`. Raises InputError."""
    name, suffix = split_options(text)
    options: dict[str, Any] = {}
    for option in suffix.split(",")[1:]:
        key, _, value = option.partition("=")
        options[key.strip()] = parse_yaml(value, text).data
    file, label = None, name.lower()
    if label in game.fixed_players and is_built(game):  # The source as the run found it, whatever it holds by now.
        player = Player(Weights.of(genes, {}))
    elif label in game.fixed_players:
        player = Player(fixed=label)
    elif label == _ZERO:
        player = Player(Weights.of(genes, {gene.name: 0 for gene in genes if gene.problem(0) is None}))
    else:
        file = read_weights(_weights_path(name, game, folder))
        player, label = Player(file.weights_for(game.name, genes)), Path(name).name.removesuffix(".json") or "weights"
    return Entrant(_checked(replace(player, options=options, name=label + suffix), game), file)


def protocol_of(text: str) -> str | None:
    """Return the protocol of a `protocol:COMMAND`, or None for any other player."""
    protocol, colon, _ = text.partition(":")
    return protocol.lower() if colon and protocol.isalpha() and len(protocol) > 1 and not os.path.exists(text) else None


def find_program(text: str, game: Game, beside: Path = Path()) -> Player:
    """Return the player that a `protocol:COMMAND` names. Raises InputError.

    It runs in the current folder, unless its program's path, or else its arguments, lead from the folder `beside`.
    """
    protocol, known = str(protocol_of(text)), game.protocols if isinstance(game, RecordingGame) else ()
    if protocol not in known:
        raise InputError(f"{shown(text)}: {game.name} has no protocol {protocol!r}. {suggest(protocol, known)}")
    line, options = _command_and_options(text) if protocol in _TAKE_OPTIONS else (text.partition(":")[2], {})
    try:
        command = shlex.split(line)
    except ValueError as error:
        raise InputError(f"{shown(text)}: {error}. Check the quotes.") from None
    folder, command = Path.cwd(), [*map(os.path.expanduser, command[:1]), *command[1:]]
    is_relative = bool(command) and "/" in command[0] and not os.path.isabs(command[0])
    if is_relative and beside.absolute() != folder and shutil.which(path := os.path.abspath(beside / command[0])):
        folder, command[0] = beside.absolute(), path
    elif not is_relative:
        here, there = (len(named_files(command[1:], place)) for place in (folder, beside))
        if there > here or (there == here and protocol in _RUN_BESIDE_JOB):
            folder = beside.absolute()
    if not command or not (found := installed(command[0])):
        raise InputError(f"{shown(text)}: no program that can run. Check its path, and that it is executable.")
    if os.name != "posix":
        raise InputError(f"{shown(text)}: external programs need Linux or macOS. On Windows, use WSL.")
    if not shutil.which(command[0]):
        command[0] = found
    return _checked(Player(program=Program(protocol, tuple(command), folder), options=options, name=text), game)


def probe_players(players: Sequence[Player], game: Game) -> None:
    """Raises InputError."""
    for player in players:
        try:
            game.probe_player(player)
        except InputError as error:
            raise InputError(f"{player.name}: {error}") from None


def _command_and_options(text: str) -> tuple[str, dict[str, Any]]:
    """Split `uci:./engine,depth=3,Skill Level=5`. A value stays as typed, unless it is a plain whole number."""
    line = text.partition(":")[2]
    command = _COMMAND.match(line)
    assert command
    options: dict[str, Any] = {}
    for option in re.split(_NEXT_OPTION, line[command.end() :])[1:]:
        key, _, value = (part.strip() for part in option.partition("="))
        if key in options:
            raise InputError(f"{shown(text)}: gives {key} twice. Keep one of them.")
        options[key] = int(value) if re.fullmatch(r"[1-9][0-9]{0,17}", value) else value
    return command[0], options


def _checked(player: Player, game: Game) -> Player:
    try:
        game.check_player(player)
    except SettingError as error:
        raise InputError(f"{player.name}: {error}") from None
    return player


def _weights_path(name: str, game: Game, folder: Path) -> Path:
    shipped = shipped_weights(game.name)
    if path := player_file(name, folder, game.fixed_players) or shipped.get(name.lower()):
        return path
    if name.lower() == _CHAMPION:
        raise InputError(f"{game.name} has no shipped champion. Name a run folder or a weights file in its place.")
    hint = suggest(name, [*shipped, _ZERO, *game.fixed_players])
    raise InputError(f"{shown(name)} is not a built-in player, and there is no file {folder / name}. {hint}")
