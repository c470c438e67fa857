"""What evolution, learning and selection each add to Othello's tables, at equal games.

Every contender makes one champion a seed. It plays the published champion (see `benchmarks.othello.published` for
FOLDER), and the default's champion from the same seed. Finished champions are kept in --out and reused.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.othello.lone_learner import learn_alone
from benchmarks.othello.published import CHAMPION, OURS, pair_scores, read_boards, read_network
from benchmarks.othello.scores import othello_weights, points, with_interval
from benchmarks.runs import champion_of
from engine.genes import Weights
from engine.othello.evaluation.evaluate import tables_of
from engine.othello.selfplay import play_one_ply
from engine.weights import WeightsFile
from evolve.jobs.job import load_job
from evolve.stats.seeds import Seeds, Stream

JOB = Path(__file__).with_suffix(".yaml")
BASELINE, ALONE, ALONE_AVERAGED = "The default", "One learner", "One learner, averaged"

_CLASSIC = ["optimizer={population: 4, selection: truncation}", "learning={share: 0.5, held_out: 0}", "generations=16"]
_RANDOM_PARENTS = "optimizer.selection={kind: tournament, size: 1}"
_POOR_RATE = [*_CLASSIC, "learning.rate=0.01", "learning.evolve=[rate, lambda]"]
CONTENDERS = {  # What each changes in the job.
    BASELINE: [],
    ALONE: ["generations=16"],
    ALONE_AVERAGED: ["generations=16"],
    "Classic": _CLASSIC,
    "Classic, random parents": [*_CLASSIC, _RANDOM_PARENTS],
    "Poor rate, evolved": _POOR_RATE,
    "Poor rate, random parents": [*_POOR_RATE, _RANDOM_PARENTS],
    "Classic, no learning": [*_CLASSIC, "learning=null", "optimizer.population=16"],
}
_SMALL_PLAYOFF = [
    "yardsticks={players: [], every: 100, pairs: 1}",
    "playoff={finalists: 1, past_champions: 0, pairs: 100, verdict_pairs: 1}",
]
_PAIRS, _OPENING_MOVES = 1000, 8


def champion(contender: str, seed: int, games: int, out: Path) -> Weights:
    def path_of(name: str) -> Path:
        return out / f"{name}, seed {seed}, {games} games.json"

    if not path_of(contender).exists():
        overrides = [f"seed={seed}", *CONTENDERS[contender]]
        job = load_job(JOB, overrides)
        settings = job.stages[0].settings
        a_generation = games // settings.generations
        if contender == BASELINE:  # Its budget also counts the games that the others get free.
            champion_of(load_job(JOB, [*overrides, f"budget.games={games}"])).write(path_of(contender))
        elif contender in (ALONE, ALONE_AVERAGED):
            for name, weights in zip((ALONE, ALONE_AVERAGED), learn_alone(job, a_generation), strict=True):
                WeightsFile("othello", dict(weights)).write(path_of(name))
        else:
            sizes = [f"tournament.rounds={a_generation // settings.optimizer.population}", *_SMALL_PLAYOFF]
            champion_of(load_job(JOB, [*overrides, *sizes])).write(path_of(contender))
    return othello_weights(path_of(contender))


def score(player: Weights, opponent: Weights, seed: int) -> float:
    seeds = Seeds(seed).take(Stream.MATCH, _PAIRS)
    leads = [lead for _, lead in play_one_ply(player, opponent, seeds, _OPENING_MOVES)]
    leads += [-lead for _, lead in play_one_ply(opponent, player, seeds, _OPENING_MOVES)]
    return float(points(leads).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--games", type=int, default=32_000, help="of training, for each champion")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path("runs/othello-ablation"))
    parser.add_argument("--contenders", nargs="+", choices=list(CONTENDERS), default=list(CONTENDERS), metavar="NAME")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    boards, published = read_boards(options.folder), read_network(options.folder, CHAMPION)
    print(f"{'':<26}{'against the published':<24}against the default (intervals are over the seeds)")
    for contender in options.contenders:
        scores = []
        for seed in range(101, 101 + options.seeds):
            player, baseline = (champion(name, seed, options.games, options.out) for name in (contender, BASELINE))
            scores.append(
                [pair_scores(OURS, published, tables_of(player), boards).mean(), score(player, baseline, seed)]
            )
        on_published, on_baseline = map(with_interval, np.transpose(scores))
        print(f"{contender:<26}{on_published:<24}{on_baseline}", flush=True)


if __name__ == "__main__":
    main()
