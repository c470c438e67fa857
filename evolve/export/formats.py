"""Writing a champion to a file of its own. `FORMATS`, at the end, lists the formats by their suffixes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import InputError, SettingError
from engine.game import BUILT_IN_GAMES, TurnGame
from engine.weights import WeightsFile, read_weights
from evolve.export.options_text import as_options, as_parameter_list
from evolve.export.standalone import standalone_bot
from evolve.export.tables import Tables, c_header, check_numbers, javascript, npz, rust_module, tables_of
from evolve.export.turn_bot import turn_game_bot
from evolve.games.loading import GameSpec, load_game
from evolve.jobs.job import find_job, load_job
from evolve.source.found import found_in_run
from evolve.source.syntax.tokens import LANGUAGES
from evolve.store.folder import JOB_FILE, is_run
from evolve.store.game_files import check_game_is_unchanged
from evolve.store.stored_job import job_in
from evolve.store.weights_files import REAL_TABLES
from evolve.text.outputs import CODE_MARK, has_mark, write_output

_VALUE = re.compile(rb"(?<= value )[^\r\n]*|(?<![\w.[])-?\d[\d.]*(e[-+]?\d+)?")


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
    is_earlier: Callable[[bytes, bytes], bool]  # Given an old file and the new one. No other file is replaced.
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
    if champion.trained_game() in BUILT_IN_GAMES and not job:
        _check_built_in(champion)
    try:
        check_numbers(champion)
        text = chosen.write(Export(champion, source, job, output))
    except SettingError as error:
        raise InputError(f"{champion.path}: {error}") from None
    new = text.encode() if isinstance(text, str) else text
    cure = "To rewrite the numbers in it, use --into." * (output.suffix.lower() in LANGUAGES)
    write_output(output, new, lambda old: chosen.is_earlier(old, new), cure)
    if chosen.is_executable:
        output.chmod(output.stat().st_mode | 0o111)


def _matches(pattern: bytes) -> Callable[[bytes, bytes], bool]:
    return lambda old, new: bool(re.match(pattern, old, re.DOTALL))


def _has_same_names(old: bytes, new: bytes) -> bool:
    """A list to paste has no room for a mark. An earlier one differs only in its values."""
    return _VALUE.sub(b"#", old).splitlines() == _VALUE.sub(b"#", new).splitlines()


def _real_genes(champion: WeightsFile) -> set[str]:
    """Return those that are known to be real, so that a type doesn't depend on whether a value happens to be whole."""
    if champion.trained_game() in BUILT_IN_GAMES:
        return {gene.name for gene in load_game(GameSpec.of(champion.game, {}, Path())).genes if gene.kind == "real"}
    rules = champion.trained_settings("genes")
    declared = {name for name, rule in rules.items() if isinstance(rule, dict) and rule.get("kind") == "real"}
    if "job" in champion.provenance:  # A run writes a point in each real number.
        declared |= {name for name, value in champion.values.items() if isinstance(value, float)}
    if isinstance(tables := champion.provenance.get(REAL_TABLES), list):
        declared |= set(map(str, tables))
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


_IS_CODE = _matches(re.escape(CODE_MARK.encode()))
_IS_WEIGHTS = _matches(rb'{\r?\n "format": \d+,\r?\n "game": .*\n "provenance": ')
_IS_BOT = _matches(rb"#!/usr/bin/env python3\r?\n.*\nBUNDLE = Bundle\(")
FORMATS = {
    ".json": Format("weights", lambda it: it.champion.as_json(), _IS_WEIGHTS),
    ".py": Format("a bot", _bot, _IS_BOT, is_executable=True),
    ".txt": Format("engine options", lambda it: as_options(it.champion), _has_same_names),
    ".csv": Format("OpenBench's list", lambda it: as_parameter_list(it.champion), _has_same_names),
    ".h": Format("C constants", lambda it: c_header(it.tables, it.champion.game), _IS_CODE),
    ".rs": Format("Rust constants", lambda it: rust_module(it.tables, it.champion.game), _IS_CODE),
    ".js": Format("JavaScript constants", lambda it: javascript(it.tables, it.champion.game), _IS_CODE),
    ".mjs": Format("an ES module", lambda it: javascript(it.tables, it.champion.game, is_module=True), _IS_CODE),
    ".npz": Format("NumPy arrays", lambda it: npz(it.tables, it.champion.game), lambda old, new: has_mark(old)),
}
