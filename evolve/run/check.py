"""`evolve check`: a few games, to find what would waste a run's hours."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import numpy as np

from engine.conformance import outcome_of, repeat_problem
from engine.game import Pairing, Player, Results, TurnGame
from engine.turns.checks import watch_rules
from engine.turns.rules import RulesError
from evolve.games.figures import figures_of
from evolve.jobs.job import Job
from evolve.jobs.stage import Stage
from evolve.optimizers.genome import Genome
from evolve.run.budget.costs import stage_cost
from evolve.run.budget.plan import check_budgets, planned
from evolve.run.budget.trial import trial_prices
from evolve.run.process_check import compare_processes
from evolve.stats.pairs import Play
from evolve.stats.repeats import few_openings
from evolve.stats.seeds import Seeds, Stream
from evolve.workers.pools import open_pool
from evolve.workers.runner import GameRunner

_SEEDS = 8
_LEAST_USEFUL_STEP = 0.3  # Noise of less than this changes a whole number under one time in ten.
_MAX_LISTED = 5


@dataclass(frozen=True)
class StageCheck:
    problems: list[str]
    games: float  # Infinite if only the clock limits them, and the game is too faulty to time.
    seconds: float | None  # On all the workers. None if the game is too faulty to time.


def check_job(job: Job, workers: int) -> list[StageCheck]:
    """Raises RunError if a game fails, and InputError if a budget is too small."""
    check_budgets(job, {})
    problems, prices = [], {}
    with open_pool(1) as pool:
        for number, (stage, _) in enumerate(planned(job, {})):
            try:
                found = _watch_turn_game(stage)
            except RulesError as error:
                problems.append([str(error)])
                continue
            problems.append(found + _check_stage(job, stage, partial(GameRunner(pool, record=True).play, stage.spec)))
            alone = trial_prices(job, number, pool)
            prices[number] = alone.times(1 / workers)._replace(build=alone.build, builders=workers)
    check_budgets(job, prices)
    return [
        StageCheck(
            problems[number],
            stage_cost(stage) * stage.game.games_a_pairing,
            stage_cost(stage, prices[number]) if number in prices else None,
        )
        for number, (stage, _) in enumerate(planned(job, prices))
    ]


def format_check(job: Job, checks: Sequence[StageCheck], workers: int) -> str:
    lines = []
    for number, (stage, check) in enumerate(zip(job.stages, checks, strict=True)):
        free = stage.free_count
        title = f"{job.name}, stage {number}" if len(checks) > 1 else job.name
        games = f" over about {check.games:,.0f} games" if math.isfinite(check.games) else ""
        lines.append(f"{title}: {free:,} weights of {stage.game.name} evolve{games}")
        lines += [f"  problem: {problem}" for problem in check.problems] or ["  no problem found"]
    if any(check.seconds is None for check in checks):
        return "\n".join(lines)
    expected = timedelta(seconds=math.ceil(round(sum(check.seconds or 0 for check in checks), 3)))
    return "\n".join([*lines, f"Expected run time: about {expected} on {workers} worker{'s' * (workers > 1)}"])


def _check_stage(job: Job, stage: Stage, play: Play) -> list[str]:
    genome, rng = Genome(stage.configured_genes, job.start), np.random.default_rng(0)
    seeds = Seeds(job.settings.seed, book_size=stage.game.book_size()).take(Stream.MATCH, _SEEDS)

    def games(player: Player, rival: Player) -> list[Pairing]:
        rival = stage.opponents[0].player if stage.is_solo and stage.opponents else rival
        return [Pairing((player, rival)[: stage.game.seats], seed) for seed in seeds[: 1 if stage.game.exact else None]]

    # Between equals only the seed can decide, unless the game treats both seats alike.
    start = Player(genome.freeze(np.zeros(genome.size)), name="the start")
    newcomer = Player(genome.freeze(genome.clip(rng.standard_normal(genome.size))), name="a trial player")
    trials = [games(start, start), games(newcomer, start)]
    results = [play(trial) for trial in trials]
    figures_of(stage.game, start)
    genes = [configured.gene for configured in stage.configured_genes]
    problems = [*_lost_steps(stage, genome), *stage.game.check_genes(genes, job.start)]
    if problem := repeat_problem(play, trials[1], results[1]):
        problems.append(problem)
    elif stage.game.seats > 1 and not stage.game.exact and all(map(_is_one_game, trials, results)):
        cure = (
            "Raise options.opening_moves" if "opening_moves" in stage.game.options else "Let the seed pick an opening"
        )
        problems.append(
            f"the openings all give one game: {_SEEDS} seeds had the same result, for two pairs of players. "
            f"{cure}, or more games will tell nothing new."
        )
    elif problem := few_openings(stage.game.opening_count(), stage.settings.playoff.verdict_pairs):
        problems.append(problem)
    return problems


def _watch_turn_game(stage: Stage) -> list[str]:
    """Return the problems that still let it play. Raises RulesError for the others."""
    if not isinstance(stage.game, TurnGame):
        return []
    genes = [replace(each.gene, frozen=each.frozen) for each in stage.configured_genes]
    problems = watch_rules(stage.game, genes)
    compare_processes(stage.spec)
    return problems


def _is_one_game(pairings: Sequence[Pairing], results: Results) -> bool:
    records = {record.text.replace(str(seed), "") for record, (_, seed) in zip(results.records, pairings, strict=False)}
    return len(records or {outcome_of(results, game) for game in range(len(pairings))}) == 1


def _lost_steps(stage: Stage, genome: Genome) -> Iterator[str]:
    sigma = stage.settings.optimizer.noise
    if sigma is None:
        return
    numbers, first_slots = np.unique(genome.gene_of_slot, return_index=True)
    learnt = stage.learning.genes if stage.learning else ()  # They get no noise.
    lost = [
        f"{gene.name} (±{sigma * step:.2g})"
        for gene, step in zip([stage.genes[number] for number in numbers], genome.steps[first_slots], strict=True)
        if gene.kind != "real" and sigma * step < _LEAST_USEFUL_STEP and gene.name not in learnt
    ]
    if lost:
        more = f" and {len(lost) - _MAX_LISTED:,} more" * (len(lost) > _MAX_LISTED)
        listed = ", ".join(lost[:_MAX_LISTED]) + more
        yield f"the steps of these integer genes round to nothing: {listed}. Raise their `step`, or the `sigma`."
