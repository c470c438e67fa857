"""Loading a job. Whatever can be wrong with it is found here, before any work."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.errors import InputError, SettingError, shown, suggest
from engine.files import read_text, shipped_folder
from engine.game import Game
from engine.genes import Gene, Weights
from engine.weights import WeightsFile
from evolve.chess.migrations import migrated
from evolve.games.loading import GameSpec, load_game
from evolve.jobs.genes.rules import apply_rules, declared_genes, first_values, with_tables_frozen, with_untuned_defaults
from evolve.jobs.genes.ties import opposed_genes, source_ties, with_ties
from evolve.jobs.learning_rules import check_something_learns, check_stage_keys, plan_learning, probe_records
from evolve.jobs.overrides import apply_overrides, merge, with_command_line_paths, without_defaults
from evolve.jobs.parameter_lists import expand_gene_list
from evolve.jobs.players import Entrant, find_player, find_program, player_file, probe_players, protocol_of
from evolve.jobs.relocation import game_folder
from evolve.jobs.schema import FORMAT, MAX_GENERATIONS, SELF_PLAY, JobSettings, StageSettings, validate
from evolve.jobs.sizing import open_keys, sized_for, with_usual_sizes
from evolve.jobs.source_genes import Source, prove_source, read_source
from evolve.jobs.stage import Stage
from evolve.jobs.stage_checks import check_follows, check_seats, check_size
from evolve.jobs.yaml_literals import keep_literal_text, refuse_typos
from evolve.source.builds import is_built
from evolve.text.document import MAX_BYTES, Document, Key, parse_yaml

_USUAL_PAIRINGS = 50_000


@dataclass(frozen=True)
class Job:
    name: str
    settings: JobSettings
    stages: Sequence[Stage]
    start: Weights
    start_file: WeightsFile | None
    document: Document
    source: Source | None = None


def find_job(name: str) -> Path:
    """Return the job file at a path, or else the shipped config of that name."""
    if os.path.exists(name) and not os.path.isdir(name):
        return Path(name)
    shipped = {path.stem: path for path in sorted(shipped_folder("configs").glob("*.yaml"))}
    if path := shipped.get(name.lower().removesuffix(".yaml")):
        return path
    hint = suggest(name, [*shipped, *map(str, Path().glob("*.y*ml"))])
    raise InputError(f"{name}: no such job file or shipped config. {hint}")


def read_job(path: Path, limit: int = MAX_BYTES) -> Document:
    document = parse_yaml(read_text(path, limit), str(path), limit)
    if not isinstance(document.data, dict):
        raise document.error((), "a job is a mapping of keys. The least is 'game: go'.")
    version = document.data.get("format", FORMAT)
    if version != FORMAT:
        raise document.error(
            ("format",), f"this release reads format {FORMAT}, not {shown(version)}. Upgrade Yenilmez."
        )
    expand_gene_list(document, path.parent)
    return document


def load_job(path: Path, overrides: Sequence[str] = (), probe: bool = False, trains: bool = True) -> Job:
    """`probe` also tries any external program, for a job that is about to play. Raises InputError.

    A job that `trains` nothing, and only sets up a match, needs no genes.
    """
    document = read_job(path)
    if _is_stored(document) and any("options" in override for override in overrides):
        stages = build_job(read_job(path), path, trains=trains).stages
        for keys, stage in zip(document.data.get("stages") or [document.data], stages, strict=True):
            keys["options"] = without_defaults(stage.spec)
    apply_overrides(document, overrides)
    return build_job(document, path, probe, trains)


def build_job(document: Document, path: Path, probe: bool = False, trains: bool = True, same: Job | None = None) -> Job:
    document.data = migrated(document.data)
    expand_gene_list(document, path.parent)
    keep_literal_text(document)
    with _Place(document, path.parent, ()).locate_errors():
        settings = validate(JobSettings, document.data)
    defaults = {key: value for key, value in document.data.items() if key in StageSettings.model_fields}
    if settings.stages:
        defaults.pop("budget", None)
    folder = game_folder(path, settings)
    if document.is_overridden(("game",)) and os.path.exists(settings.game.rpartition(":")[0]):
        folder = Path()
    stages: list[Stage] = []
    source = None
    for number, stage_keys in enumerate(settings.stages or [{}]):
        place = _Place(document, path.parent, ("stages", number) if settings.stages else ())
        with place.locate_errors():
            stage_settings = place.with_typed_records(_stage_settings(merge(defaults, stage_keys), settings))
            for name in (name for name, rule in stage_settings.genes.items() if rule.words and settings.source):
                raise SettingError(("genes", name, "choices"), "a gene in the source is a number. List numbers.")
            if settings.source and not source:
                source = read_source(
                    settings.source, stage_settings.genes, folder, path.parent, same.source if same else None
                )
            options = with_command_line_paths(stage_settings.options, document, folder)
            spec = GameSpec.of(settings.game, options, folder, source.for_games if source else None)
            stages.append(_build_stage(stage_settings, spec, source, place, trains))
            if number:
                check_follows(stages[-1].genes, stages[-2].genes)
            if probe:
                _probe(stages[-1], place)
            if probe and not source and not _is_stored(document):
                genes = [configured.gene for configured in stages[-1].configured_genes]
                rules = with_untuned_defaults(stage_settings.genes, stages[-1].game, genes)
                if rules != stage_settings.genes:
                    stage_settings = stage_settings.model_copy(update={"genes": rules})
                    stages[-1] = _build_stage(stage_settings, spec, None, place, trains)
    start, start_file = _find_start(settings.start, stages[0], _Place(document, path.parent, ()))
    if source and stages[0].genes:
        first = Weights(start.layout, first_values(stages[0].configured_genes, start))
        stages[0] = replace(stages[0], starts_as_source=first == Weights.of(stages[0].genes, {}))
    for number, stage in enumerate(stages if probe and trains else ()):
        with _Place(document, path.parent, ("stages", number) if settings.stages else ()).locate_errors():
            if stage.learning:
                probe_records(stage.learning, start)
    refuse_typos(document)
    return Job(settings.name or path.stem, settings, stages, start, start_file, document, source)


def _is_stored(document: Document) -> bool:
    """Is it a run's own job?"""
    return bool({"format", "folder"} <= document.data.keys())


def _stage_settings(keys: dict[str, Any], job: JobSettings) -> StageSettings:
    settings = check_stage_keys(keys)
    is_endless = (settings.budget or job.budget) and keys.get("generations") is None
    return settings.model_copy(update={"generations": MAX_GENERATIONS}) if is_endless else settings


@dataclass(frozen=True)
class _Place:
    """A stage's place in a job file, or the top level."""

    document: Document
    folder: Path
    prefix: Key

    def full_key(self, key: Key) -> Key:
        """Return where a stage's key was given: in the stage, or among the defaults."""
        in_stage, inherited = _depth_in(self.document.data, (*self.prefix, *key)), _depth_in(self.document.data, key)
        return (*self.prefix, *key) if in_stage - len(self.prefix) >= inherited else key

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        try:
            yield
        except SettingError as error:
            raise self.document.error(self.full_key(error.key), error.problem) from None

    def with_typed_records(self, settings: StageSettings) -> StageSettings:
        """Records that are named on the command line are looked for in the current folder first."""
        if not settings.learning or not self.document.is_overridden(self.full_key(("learning", "from"))):
            return settings
        sources = [
            os.path.abspath(name) if name != SELF_PLAY and os.path.exists(name) else name
            for name in settings.learning.sources
        ]
        return settings.model_copy(update={"learning": settings.learning.model_copy(update={"sources": sources})})

    def player(self, key: Key, text: str, game: Game, genes: Sequence[Gene], games_folder: str = ".") -> Entrant:
        typed_here = self.document.is_overridden(self.full_key(key)) and player_file(text, Path(), game.fixed_players)
        try:
            if protocol_of(text):
                is_typed = self.document.is_overridden(self.full_key(key))
                return Entrant(find_program(text, game, Path() if is_typed else Path(games_folder)))
            return find_player(text, game, genes, Path() if typed_here else self.folder)
        except InputError as error:
            raise self.document.error(self.full_key(key), str(error)) from None


def _depth_in(data: Any, key: Key) -> int:
    for depth, part in enumerate(key):
        try:
            data = data[part]
        except (LookupError, TypeError):
            return depth
    return len(key)


def _build_stage(settings: StageSettings, spec: GameSpec, source: Source | None, place: _Place, trains: bool) -> Stage:
    game = load_game(spec)
    if source and not is_built(game):
        raise SettingError(
            ("source",), f"{game.name} runs no program of yours. Use uci, gtp, referee or script, or remove it."
        )
    if not (trains or game.genes or settings.genes):
        return Stage(settings, spec, game, (), (), (), ())
    rules = source.rules(settings.genes) if source else settings.genes
    genes = declared_genes(game, rules)
    learning = plan_learning(settings, game, genes, Path(spec.folder))
    freed = learning.genes if learning and learning.plan.frees else ()
    if freed and not source and not _is_stored(place.document):
        settings = settings.model_copy(update={"genes": (rules := with_tables_frozen(rules, genes, freed))})
    configured = with_ties(apply_rules(game, rules, freed), rules)
    if learning:
        learning = replace(learning, genes=learning.genes - opposed_genes(configured))
        check_something_learns(learning, configured)
    genes = source.with_own_numbers(genes) if source else genes
    check_seats(settings, game)

    def players(key: Key, texts: Sequence[str]) -> list[Entrant]:
        return [place.player((*key, number), text, game, genes, spec.folder) for number, text in enumerate(texts)]

    yardsticks = game.fixed_players if settings.yardsticks.players is None else settings.yardsticks.players
    opponents = players(("tournament", "opponents"), settings.tournament.opponents)
    measured_against = players(("yardsticks", "players"), yardsticks)
    stage = with_usual_sizes(Stage(settings, spec, game, genes, configured, opponents, measured_against, learning))
    if source and source.keeps_ties:
        stage = replace(stage, source_ties=source_ties(genes, rules)).with_learning(learning)
    # A run's own job leaves open what its budget decided, even if `resume` has since lifted that.
    if settings.budget or any((place.document.data.get("budget") or {}).values()) or _is_stored(place.document):
        stage = replace(stage, open_keys=open_keys(settings))
    if settings.generations == MAX_GENERATIONS:
        stage = sized_for(stage, _USUAL_PAIRINGS)
    if trains:
        check_size(stage)
    return stage


def _probe(stage: Stage, place: _Place) -> None:
    if faults := stage.game.probe([configured.gene for configured in stage.configured_genes]):
        raise InputError("\n".join(str(place.document.error(place.full_key(f.key), f.problem)) for f in faults))
    if is_built(stage.game):
        prove_source(stage.game, stage.configured_genes)
    for key, entrants in (("tournament", stage.opponents), ("yardsticks", stage.yardsticks)):
        try:
            probe_players([entrant.player for entrant in entrants], stage.game)
        except InputError as error:
            raise SettingError((key,), str(error)) from None


def _find_start(text: str | None, stage: Stage, place: _Place) -> tuple[Weights, WeightsFile | None]:
    genes = [configured.gene for configured in stage.configured_genes]
    if text is None:
        return Weights.of(genes, {}), None
    entrant = place.player(("start",), text, stage.game, stage.genes)
    if entrant.player.weights is None or entrant.player.options:
        raise place.document.error(("start",), "a job starts from weights alone. Give a weights file or a run folder.")
    if entrant.file is None:
        return entrant.player.weights, None
    jobs_defaults = [replace(declared, default=gene.default) for declared, gene in zip(stage.genes, genes, strict=True)]
    return Weights.of(jobs_defaults, entrant.file.values), entrant.file
