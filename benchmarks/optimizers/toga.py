"""The default genetic algorithm against SPSA at its best settings, on a mistuned Toga II with 1,000 games each.

SPSA's settings are those whose result scores best against Toga's own values, on a seed of their own. On each further
seed both tune from the same start, and the two results play on fresh openings. Finished work is kept in --out.
"""

import argparse
import itertools
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from joblib import Parallel, delayed

import evolve
from benchmarks.optimizers.peers import spsa_gains
from engine.game import Player, Program, Setup
from engine.genes import Weights
from evolve.chess.game import UciGame
from evolve.jobs.job import Job, load_job
from evolve.stats.elo import Elo, estimate_mean
from evolve.stats.pairs import MatchScore, describe, paired, play_against_each, score_from
from evolve.stats.seeds import Seeds, Stream

JOB = Path(__file__).with_suffix(".yaml")
GAMES = 1000
_SEARCH, _SEARCH_SEED = (
    [*itertools.product((20, 40, 80), (0.008, 0.032)), (40, 0.128), (80, 0.128)],
    100,
)  # Each c_end and r_end.
_FIRST_SEED = 103  # Our constants were tried on the two before it.


def ours(seed: int) -> dict[str, Any]:
    """The playoff and every measurement count toward the games."""
    with TemporaryDirectory() as scratch:
        champion = evolve.train(JOB, Path(scratch, "run"), overrides={"seed": seed}, jobs=1, quiet=True)
    return {"weights": champion.weights, "games": champion.provenance["games"]}


def spsa(job: Job, seed: int, c_end: float, r_end: float) -> dict[str, Any]:
    """Play one pair an iteration."""
    stage, rng, iterations = job.stages[0], np.random.default_rng(seed), GAMES // 2
    genes = [configured.gene for configured in stage.configured_genes]
    low, high = np.array([(gene.low, gene.high) for gene in genes], dtype=np.float64).T
    theta, seeds = job.start.vector.copy(), Seeds(seed).take(Stream.TRAINING, iterations)
    for (c, gain), game_seed in zip(spsa_gains(iterations), seeds, strict=True):
        flips, rounding = rng.choice([-1, 1], len(genes)), rng.random(len(genes))
        probes = (np.clip(np.floor(theta + sign * c * c_end * flips + rounding), low, high) for sign in (1, -1))
        plus, minus = (Player(Weights(job.start.layout, probe)) for probe in probes)
        pair = MatchScore.of(stage.game.play(paired(plus, minus, [game_seed])).odds)
        theta = np.clip(theta + gain * r_end * c_end * (pair.wins - pair.losses) * flips, low, high)
    return {"weights": dict(Weights(job.start.layout, np.rint(theta))), "games": GAMES}


def match(job: Job, tunings: list[dict[str, Any]], seed: int, pairs: int) -> dict[str, Any]:
    """Each side keeps an engine of its own, whose options never change, so none needs a restart."""
    options = dict(job.stages[0].game.options)
    program = Program("uci", tuple(options.pop("command")), Path.cwd())
    game = UciGame(Setup(options | {"restart": False}))
    first, second = (Player(program=program, options=tuning["weights"]) for tuning in tunings)
    return describe(play_against_each(game.play, game, first, [second], Seeds(seed).take(Stream.MATCH, pairs))[0])


def kept(path: Path, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    if not path.exists():
        path.write_text(json.dumps(work()))
    result: dict[str, Any] = json.loads(path.read_text())
    return result


def tuned_by_spsa(job: Job, seed: int, settings: tuple[float, float], out: Path) -> dict[str, Any]:
    return kept(out / f"spsa-{seed}-{settings}.json", lambda: spsa(job, seed, *settings))


def try_settings(settings: tuple[float, float], pairs: int, out: Path) -> float:
    job = load_job(JOB)
    tunings = [tuned_by_spsa(job, _SEARCH_SEED, settings, out), {"weights": {}}]
    score = score_from(kept(out / f"trial-{settings}-{pairs}.json", lambda: match(job, tunings, _SEARCH_SEED, pairs)))
    print(f"SPSA with c_end and r_end {settings}: Elo {score.elo} over Toga's own values", flush=True)
    return score.score


def compare(seed: int, settings: tuple[float, float], pairs: int, out: Path) -> MatchScore:
    job = load_job(JOB)
    tunings = [kept(out / f"ours-{seed}.json", lambda: ours(seed)), tuned_by_spsa(job, seed, settings, out)]
    score = score_from(kept(out / f"match-{seed}-{settings}-{pairs}.json", lambda: match(job, tunings, seed, pairs)))
    print(f"seed {seed}: Elo {score.elo} over SPSA\n  ours {tunings[0]}\n  SPSA {tunings[1]}", flush=True)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--pairs", type=int, default=200, help="in each match")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path, default=Path("runs/toga"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    workers, sizes = Parallel(options.jobs), (options.pairs, options.out)
    best = _SEARCH[int(np.argmax(workers(delayed(try_settings)(settings, *sizes) for settings in _SEARCH)))]
    scores = workers(delayed(compare)(_FIRST_SEED + n, best, *sizes) for n in range(options.seeds))
    lead = estimate_mean(np.array([score.elo.value for score in scores]), exact=False)
    games = sum(score.games for score in scores)
    print(f"{Elo(lead.value, lead.low, lead.high)} Elo over SPSA in {games:,} games, with the interval over the seeds")


if __name__ == "__main__":
    main()
