"""Our settings for a chess engine's options against SPSA with OpenBench's schedule, at the same number of games.

On each seed both tune Toga II from the same start, and the two results then play a match on fresh openings.
Finished tunings and matches are kept in --out and reused.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from joblib import Parallel, delayed

import evolve
from engine.game import Player, Program, Setup
from engine.genes import Weights
from evolve.chess.game import UciGame
from evolve.jobs.job import Job, load_job
from evolve.stats.pairs import MatchScore, describe, paired, play_against_each, score_from
from evolve.stats.seeds import Seeds, Stream

JOB = Path(__file__).with_suffix(".yaml")
GAMES = 1000
_ALPHA, _GAMMA, _STABILITY = 0.602, 0.101, 0.1


def ours(seed: int) -> dict[str, Any]:
    """The playoff and every measurement count toward the games."""
    with TemporaryDirectory() as scratch:
        champion = evolve.train(JOB, Path(scratch, "run"), overrides={"seed": seed}, jobs=1, quiet=True)
    return {"weights": champion.weights, "games": champion.provenance["games"]}


def spsa(job: Job, seed: int, r_end: float) -> dict[str, Any]:
    """Play one pair an iteration. Each gene's `step` is its c_end."""
    stage, rng, iterations = job.stages[0], np.random.default_rng(seed), GAMES // 2
    genes = [configured.gene for configured in stage.configured_genes]
    low, high, c_end = np.array([(gene.low, gene.high, gene.step) for gene in genes], dtype=np.float64).T
    theta, stability = job.start.vector.copy(), _STABILITY * iterations
    for k, game_seed in enumerate(Seeds(seed).take(Stream.TRAINING, iterations), 1):
        c = np.maximum(c_end * (iterations / k) ** _GAMMA, 0.5)
        a = r_end * c_end**2 * ((stability + iterations) / (stability + k)) ** _ALPHA
        flips, rounding = rng.choice([-1, 1], len(genes)), rng.random(len(genes))
        probes = (np.clip(np.floor(theta + sign * c * flips + rounding), low, high) for sign in (1, -1))
        plus, minus = (Player(Weights(job.start.layout, probe)) for probe in probes)
        pair = MatchScore.of(stage.game.play(paired(plus, minus, [game_seed])).odds)
        theta = np.clip(theta + a / c * (pair.wins - pair.losses) * flips, low, high)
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


def compare(seed: int, r_end: float, pairs: int, out: Path) -> MatchScore:
    job = load_job(JOB)
    tunings = [
        kept(out / f"ours-{seed}.json", lambda: ours(seed)),
        kept(out / f"spsa-{seed}-{r_end:g}.json", lambda: spsa(job, seed, r_end)),
    ]
    score = score_from(kept(out / f"match-{seed}-{r_end:g}-{pairs}.json", lambda: match(job, tunings, seed, pairs)))
    print(f"seed {seed}: Elo {score.elo} over SPSA\n  ours {tunings[0]}\n  SPSA {tunings[1]}", flush=True)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--pairs", type=int, default=200, help="between the two results of each seed")
    parser.add_argument("--r-end", type=float, default=0.002, help="SPSA's last learning rate")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path, default=Path("runs/spsa"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    calls = (delayed(compare)(101 + n, options.r_end, options.pairs, options.out) for n in range(options.seeds))
    first, *others = Parallel(options.jobs)(calls)
    total = sum(others, first)
    print(f"all {total.games:,} games: Elo {total.elo} over SPSA")


if __name__ == "__main__":
    main()
