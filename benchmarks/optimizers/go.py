"""The default genetic algorithm with half the games, against `twins` on the features of 9x9 Go.

Every contender evolves one champion a seed, and each champion plays each of `twins`'s on fresh openings.
Finished champions are kept in --out and reused.
"""

import argparse
import math
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.runs import champion_of
from engine.game import Player
from engine.weights import read_weights
from evolve.jobs.job import load_job
from evolve.stats.elo import Elo, estimate_mean
from evolve.stats.pairs import play_against_each
from evolve.stats.seeds import Seeds, Stream

JOB = Path(__file__).with_suffix(".yaml")
# Its best known settings, with next to no games for measuring.
_TWINS = [
    "optimizer={kind: twins, population: 256}",
    "tournament.rounds=1",
    "yardsticks={players: [], every: 100000, pairs: 1}",
    "playoff={finalists: 3, past_champions: 0, pairs: 50, verdict_pairs: 1}",
]


def evolve_champion(contender: str, seed: int, games: int, out: Path) -> Path:
    path = out / f"{contender}-seed{seed}-{games}.json"
    if not path.exists():
        job = load_job(JOB, [f"seed={seed}", f"budget.games={games}", *(_TWINS if contender == "twins" else ())])
        champion_of(job).write(path)
    return path


def leads(path: Path, rivals: list[Path], seed: int, pairs: int) -> list[float]:
    (stage,) = load_job(JOB).stages
    ours, *theirs = (Player(read_weights(each).weights_for("go", stage.genes)) for each in (path, *rivals))
    openings = Seeds(seed).take(Stream.MATCH, pairs)
    return [match.elo.value for match in play_against_each(stage.game.play, stage.game, ours, theirs, openings)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=64_000, help="of `twins`")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--pairs", type=int, default=100, help="for each two champions")
    parser.add_argument("--out", type=Path, default=Path("runs/optimizers"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    seeds, half, workers = range(101, 101 + options.seeds), options.games // 2, Parallel(-1, batch_size=1)

    def champions(contender: str, games: int) -> list[Path]:
        return list(workers(delayed(evolve_champion)(contender, seed, games, options.out) for seed in seeds))

    rivals = champions("twins", options.games)
    for contender, games in (("ga", half), ("twins", half)):
        paths = zip(champions(contender, games), seeds, strict=True)
        table = np.array(workers(delayed(leads)(path, rivals, seed, options.pairs) for path, seed in paths))
        ours, theirs = (estimate_mean(table.mean(axis=axis), exact=False) for axis in (1, 0))
        reach = math.hypot(ours.high - ours.value, theirs.high - theirs.value)
        lead = Elo(ours.value, ours.value - reach, ours.value + reach)
        played = 2 * options.pairs * table.size
        print(f"{contender} with {games:,} games: {lead} Elo over twins with {options.games:,}, in {played:,} games")


if __name__ == "__main__":
    main()
