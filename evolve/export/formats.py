"""Writing a champion to a file of its own. `FORMATS`, at the end, lists the formats by their suffixes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from engine.errors import InputError, SettingError
from engine.files import write_atomically
from engine.game import BUILT_IN_GAMES, TurnGame
from engine.weights import WeightsFile, read_weights
from evolve.export.options_text import as_options, as_parameter_list
from evolve.export.standalone import standalone_bot
from evolve.export.tables import MARK, Tables, c_header, javascript, npz, rust_module, tables_of
from evolve.export.turn_bot import turn_game_bot
from evolve.games.loading import GameSpec, load_game
from evolve.jobs.job import find_job, load_job
from evolve.source.found import found_in_run
from evolve.source.tokens import LANGUAGES
from evolve.store.folder import JOB_FILE, is_run
from evolve.store.game_files import check_game_is_unchanged
from evolve.store.stored_job import job_in
from evolve.text.outputs import writing


@dataclass(frozen=True)
class Export:
    """What a format's writer is given."""

    champion: WeightsFile
    origin: Path  # The run folder or the weights file that the user named.
    job: str | None  # The user's --job.
    output: Path

    @property
    def tables(self) -> Tables:
        """Each gene's values as an array of integers or of reals."""
        return tables_of(self.champion, _real_genes(self.champion))


@dataclass(frozen=True)
class Format:
    contents: str  # What such a file holds, for messages.
    write: Callable[[Export], str | bytes]  # Raises SettingError for a value that the format can't hold.
    mark: str | None = None  # How its files begin. If given, a file that begins otherwise is never replaced.
    is_executable: bool = False


def export(source: Path, output: Path, job: str | None = None) -> None:
    """`source` is a run folder or a weights file, and the suffix of `output` picks the format."""
    chosen = FORMATS.get(output.suffix.lower())
    if chosen is None:
        known = ", ".join(f"{suffix} for {each.contents}" for suffix, each in FORMATS.items())
        raise InputError(
            f"{output}: end the name in {known}. To rewrite the numbers in a file of your own, use --into."
        )
    champion = read_weights(source)
    _check_is_not_users_code(output, chosen, champion)
    if champion.trained_game() in BUILT_IN_GAMES and not job:
        _check_built_in(champion)
    try:
        text = chosen.write(Export(champion, source, job, output))
    except SettingError as error:
        raise InputError(f"{champion.path}: {error}") from None
    with writing(output):
        write_atomically(output, text)
        if chosen.is_executable:
            output.chmod(output.stat().st_mode | 0o111)


def _check_is_not_users_code(output: Path, chosen: Format, champion: WeightsFile) -> None:
    """--output is easily typed for --into, and would replace the whole file."""
    if not os.path.isfile(output):
        return
    if chosen.mark:
        mark = chosen.mark.encode()
        with writing(output), output.open("rb") as stream:
            is_users = stream.read(len(mark)) not in (mark, b"")
    else:
        is_users = output.suffix.lower() in LANGUAGES and any(
            PurePosixPath(found.file).name == output.name for found in found_in_run(champion).values()
        )
    if is_users:
        raise InputError(f"{output}: is not an earlier export. To rewrite its numbers, use --into. Or else delete it.")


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


def _bot(it: Export) -> str:
    """A weights file never chooses code to run, so a user's game comes from `job` or from the run's folder."""
    champion, source, job = it.champion, it.origin, it.job
    if job or (champion.trained_game() not in BUILT_IN_GAMES and (source / JOB_FILE).exists()):
        loaded = load_job(find_job(job)) if job else job_in(source)
        if is_run(run := source if source.is_dir() else source.parent):
            check_game_is_unchanged(run, loaded, "export the weights as .json, and make a bot of those with --job")
        stage = loaded.stages[-1]
        weights = champion.weights_for(stage.game.name, stage.genes)
        if isinstance(stage.game, TurnGame):
            return turn_game_bot(replace(champion, values=dict(weights)), stage.spec, stage.game, it.output)
    if champion.game.lower() not in BUILT_IN_GAMES:
        raise InputError(
            f"{source}: only the built-in games and a TurnGame have bots. If {champion.game} is a TurnGame, "
            "give its run folder, or name its job with --job. Otherwise use .json or .txt."
        )
    _check_built_in(champion)
    return standalone_bot(champion)


FORMATS = {
    ".json": Format("weights", lambda it: it.champion.as_json()),
    ".py": Format("a bot", _bot, is_executable=True),
    ".txt": Format("engine options", lambda it: as_options(it.champion)),
    ".csv": Format("OpenBench's list", lambda it: as_parameter_list(it.champion)),
    ".h": Format("C constants", lambda it: c_header(it.tables, it.champion.game), MARK),
    ".rs": Format("Rust constants", lambda it: rust_module(it.tables, it.champion.game), MARK),
    ".js": Format("JavaScript constants", lambda it: javascript(it.tables, it.champion.game), MARK),
    ".mjs": Format("an ES module", lambda it: javascript(it.tables, it.champion.game, is_module=True), MARK),
    ".npz": Format("NumPy arrays", lambda it: npz(it.tables, it.champion.game)),
}
