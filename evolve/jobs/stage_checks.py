"""Checking that a stage's settings suit its game's seats, memory and the stage before. All raise SettingError."""

from collections.abc import Sequence

from engine.errors import SettingError
from engine.game import Game
from engine.genes import Gene, Layout, Table
from engine.genes.values import LARGE
from evolve.jobs.schema import CmaSettings, StageSettings
from evolve.jobs.stage import Stage

MAX_CMA_GENES = 5_000
_MAX_GAMES_A_GENERATION = 20_000_000
_MAX_POPULATION_VALUES = 200_000_000


def check_seats(settings: StageSettings, game: Game) -> None:
    tournament = settings.tournament
    key: tuple[str, ...]
    if game.seats == 1:
        if tournament.opponents:
            raise SettingError(("tournament", "opponents"), f"{game.name} has one seat, so no opponents. Remove them.")
        if settings.seat == 2:
            raise SettingError(("seat",), f"{game.name} has one seat. Remove it.")
    elif game.seats > 2 and (settings.seat or settings.learning):
        key = ("seat",) if settings.seat else ("learning",)
        raise SettingError(key, f"needs a game of two seats, and {game.name} has {game.seats}. Remove it.")
    elif (settings.seat or tournament.pairing == "none") and not tournament.opponents:
        key = ("seat",) if settings.seat else ("tournament", "pairing")
        example = next(iter(game.fixed_players), "zero")
        raise SettingError(
            key, f"this leaves out self-play. Add opponents, as in tournament: {{opponents: [{example}]}}."
        )
    if tournament.past_champions and (game.seats == 1 or settings.seat):
        raise SettingError(("tournament", "past_champions"), "needs a game in which both seats evolve. Remove it.")


def check_follows(genes: Sequence[Gene], earlier: Sequence[Gene]) -> None:
    """A stage starts from the champion of the stage before, so its genes must be able to hold that."""
    if Layout.of(genes) != Layout.of(earlier):
        raise SettingError(("genes",), "all stages must have the same genes. Declare them at the top level.")
    for gene, before in zip(genes, earlier, strict=True):
        if not isinstance(gene, Table) or not isinstance(before, Table) or gene.symmetry is None:
            continue
        if (before.representatives[gene.representatives] != before.representatives).any():
            problem = "ties cells that the stage before lets differ. A later stage may only loosen a symmetry."
            raise SettingError(("genes", gene.name, "symmetry"), problem)


def check_size(stage: Stage) -> None:
    settings, population, games = stage.settings, stage.settings.optimizer.population, stage.generation_pairings()
    free, size = stage.free_count, sum(gene.size for gene in stage.genes)
    if isinstance(settings.optimizer, CmaSettings) and free > MAX_CMA_GENES:
        raise SettingError(
            ("optimizer", "kind"), f"CMA takes at most {MAX_CMA_GENES:,} genes, not {free:,}. Use twins."
        )
    if size > LARGE and free <= LARGE:
        size = LARGE  # The players share their frozen tables.
    if games > _MAX_GAMES_A_GENERATION:
        raise SettingError(("optimizer", "population"), f"{games:,} games a generation won't fit in memory. Use fewer.")
    if population * size > _MAX_POPULATION_VALUES:
        problem = f"{population:,} individuals of {size:,} weights each won't fit in memory."
        cure = f"Give at most {_MAX_POPULATION_VALUES // size:,}. Large tables do best with few, and with `learning`."
        raise SettingError(("optimizer", "population"), f"{problem} {cure}")
