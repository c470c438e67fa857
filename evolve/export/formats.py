"""Freezing a champion into a file of its own: weights, a standalone bot, an engine's options, or constants."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from engine.errors import InputError, SettingError
from engine.files import write_atomically
from engine.game import BUILT_IN_GAMES, TurnGame
from engine.weights import WeightsFile, read_weights
from evolve.export.into import found_in_run
from evolve.export.options_text import as_options, as_parameter_list
from evolve.export.standalone import standalone_bot
from evolve.export.tables import MARK, TABLE_FORMATS, tables_of
from evolve.export.turn_bot import turn_game_bot
from evolve.games.loading import GameSpec, load_game
from evolve.jobs.job import find_job, load_job
from evolve.source.tokens import LANGUAGES
from evolve.store.folder import JOB_FILE
from evolve.store.stored_job import job_in
from evolve.text.outputs import writing


def export(source: Path, output: Path, job: str | None = None) -> None:
    """`source` is a run folder or a weights file, and the suffix of `output` picks the form."""
    form = output.suffix.lower()
    if form not in (".json", ".py", ".txt", ".csv", *TABLE_FORMATS):
        raise InputError(
            f"{output}: end the name in .json for weights, .py for a bot, .txt for engine options, .csv for "
            f"OpenBench's list, or one of {', '.join(TABLE_FORMATS)} for constants. "
            "To rewrite the numbers in a file of your own, use --into."
        )
    champion = read_weights(source)
    _check_is_not_users_code(output, champion)
    if champion.trained_game() in BUILT_IN_GAMES and not job:
        _check_built_in(champion)
    forms: dict[str, Callable[[WeightsFile], str | bytes]] = {
        ".json": WeightsFile.as_json,
        ".py": partial(_bot, source=source, job=job),
        ".txt": as_options,
        ".csv": as_parameter_list,
        **dict.fromkeys(TABLE_FORMATS, partial(_constants, form=form)),
    }
    try:
        text = forms[form](champion)
    except SettingError as error:
        raise InputError(f"{champion.path}: {error}") from None
    with writing(output):
        write_atomically(output, text)
        if form == ".py":
            output.chmod(output.stat().st_mode | 0o111)


def _check_is_not_users_code(output: Path, champion: WeightsFile) -> None:
    """--output is easily typed for --into, and would replace the whole file."""
    form = output.suffix.lower()
    if not os.path.isfile(output) or form not in LANGUAGES:
        return
    if form in TABLE_FORMATS:
        with writing(output), output.open("rb") as stream:
            is_users = stream.read(len(MARK)) not in (MARK.encode(), b"")
    else:
        is_users = any(PurePosixPath(found.file).name == output.name for found in found_in_run(champion).values())
    if is_users:
        raise InputError(f"{output}: is not an earlier export. To rewrite its numbers, use --into. Or else delete it.")


def _constants(champion: WeightsFile, form: str) -> str | bytes:
    return TABLE_FORMATS[form](tables_of(champion, _real_genes(champion)), champion.game)


def _real_genes(champion: WeightsFile) -> set[str]:
    """Return those that are known to be real, so that a type doesn't depend on whether a value happens to be whole."""
    if champion.trained_game() in BUILT_IN_GAMES:
        return {gene.name for gene in load_game(GameSpec.of(champion.game, {}, Path())).genes if gene.kind == "real"}
    rules = champion.trained_settings("genes")
    declared = {name for name, rule in rules.items() if isinstance(rule, dict) and rule.get("kind") == "real"}
    return declared | {name for name, found in found_in_run(champion).items() if found.kind == "real"}


def _check_built_in(champion: WeightsFile) -> None:
    game = load_game(GameSpec.of(champion.game, {}, Path()))
    champion.weights_for(game.name, game.genes)


def _bot(champion: WeightsFile, source: Path, job: str | None) -> str:
    """A weights file never chooses code to run, so a user's game comes from `job` or from the run's folder."""
    if job or (champion.trained_game() not in BUILT_IN_GAMES and (source / JOB_FILE).exists()):
        stage = (load_job(find_job(job)) if job else job_in(source)).stages[-1]
        weights = champion.weights_for(stage.game.name, stage.genes)
        if isinstance(stage.game, TurnGame):
            return turn_game_bot(replace(champion, values=dict(weights)), stage.spec, stage.game)
    if champion.game.lower() not in BUILT_IN_GAMES:
        raise InputError(
            f"{source}: only the built-in games and a TurnGame have bots. If {champion.game} is a TurnGame, "
            "give its run folder, or name its job with --job. Otherwise use .json or .txt."
        )
    _check_built_in(champion)
    return standalone_bot(champion)
