"""The game and the players of a match or a round robin, from the command line's words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.errors import InputError, SettingError
from engine.game import BUILT_IN_GAMES, Player
from engine.weights import WeightsFile, read_weights
from evolve.games.loading import GameSpec
from evolve.jobs.job import Job, build_job, find_job, load_job
from evolve.jobs.overrides import apply_overrides, without_defaults
from evolve.jobs.players import DEFAULT_GAME, find_player, find_program, player_file, probe_players, protocol_of
from evolve.jobs.stage import Stage
from evolve.store.folder import JOB_FILE
from evolve.text.document import Document

_GAMES_OF_PROTOCOLS = {"uci": "uci"}
_USUAL_FIXED_PLAYERS = ("random",)  # Until a file has told which game it is.
_CONTEST = "options.rules=contest"


@dataclass(frozen=True)
class Lineup:
    stage: Stage
    seed: int
    players: Sequence[Player]  # Each named as it was typed.
    scheduler: str | None


def line_up(names: Sequence[str], job_name: str | None, overrides: Sequence[str]) -> Lineup:
    """The game is the last stage of the job, or else what the first player with a file trained on, or a program's."""
    if any(protocol_of(name) == "contest" for name in names):
        overrides = [_CONTEST, "options.komi=null", *overrides]
    if not job_name and _CONTEST in map(str.lower, overrides):  # Whatever board an entry was trained on.
        overrides = ["options.size=null", *overrides]
    job = _load(find_job(job_name), overrides) if job_name else _job_of_players(names, overrides)
    stage = job.stages[-1]
    players = [
        find_program(name, stage.game)
        if protocol_of(name)
        else replace(find_player(name, stage.game, stage.genes, Path()).player, name=name)
        for name in names
    ]
    probe_players(players, stage.game)
    return Lineup(stage, job.settings.seed, players, job.settings.scheduler if job_name else None)


def _load(path: Path, overrides: Sequence[str]) -> Job:
    return load_job(path, overrides, probe=True, trains=False)


def _job_of_players(names: Sequence[str], overrides: Sequence[str]) -> Job:
    paths = [path for name in names if (path := player_file(name, Path(), _USUAL_FIXED_PLAYERS))]
    games = [_GAMES_OF_PROTOCOLS[protocol] for name in names if (protocol := protocol_of(name)) in _GAMES_OF_PROTOCOLS]
    document = Document("the command line", {"game": games[0] if games else DEFAULT_GAME})
    if paths:
        file = read_weights(paths[0])
        has_own_game = file.trained_game() not in BUILT_IN_GAMES and (paths[0] / JOB_FILE).exists()
        if file.game.lower() in BUILT_IN_GAMES and not has_own_game:
            document = Document(str(file.path), {"game": file.game, "options": _chosen_options(file)})
        elif (paths[0] / JOB_FILE).exists():
            return _load(paths[0] / JOB_FILE, overrides)
        else:  # A weights file never chooses code to run.
            raise InputError(f"{file.path}: {file.game} is not a built-in game. Name its job with --job.")
    apply_overrides(document, overrides)
    if not paths and document.data["game"] == DEFAULT_GAME and "bot" in map(protocol_of, names):
        raise InputError("a bot: player needs a referee. Name a job of `game: referee` with --job.")
    return build_job(document, Path(JOB_FILE), probe=True, trains=False)


def _chosen_options(file: WeightsFile) -> dict[str, Any]:
    """Leave out the defaults of its training, so that they follow what `--set` changes."""
    with suppress(SettingError):  # `--set` may yet mend them.
        return without_defaults(GameSpec.of(file.game, file.trained_options(), Path()))
    return file.trained_options()
