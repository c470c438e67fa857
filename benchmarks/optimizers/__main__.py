"""The default genetic algorithm beside SPSA, cmaes and nevergrad, on simulated engines whose true Elo is known.

Each figure is the Elo that a result lies below the optimum, as a mean over the seeds. Each peer first gets a search of
its settings for each case, on other seeds. Ours gets only a budget. The peers' results are kept in --out and reused.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from benchmarks.optimizers.landscapes import CASES, NO_HARM
from benchmarks.optimizers.peers import PEERS, Settings
from benchmarks.optimizers.simulated import landscape, train
from engine.genes import Vector
from evolve.stats.elo import estimate_mean

_FIRST_SEED = 1001  # The searches take the seeds from 1.


def peers_losses(peer: str, case: str, settings: list[Settings], seeds: range) -> Vector:
    lands = {seed: landscape(case, seed) for seed in seeds}
    tune, games = PEERS[peer].tune, CASES[case].games
    return np.array(
        [land.loss(tune(land, games, settings, np.random.default_rng([s, 1]))) for s, land in lands.items()]
    )


def tuned_peer(peer: str, case: str, seeds: range, out: Path) -> dict[str, Any]:
    path = out / f"{peer}, {case}, {len(seeds)} seeds.json"
    if not path.exists():
        search = PEERS[peer].search
        best = search[peers_losses(peer, case, search, range(1, PEERS[peer].seeds + 1)).mean(axis=0).argmin()]
        path.write_text(
            json.dumps({"settings": best, "losses": peers_losses(peer, case, [best], seeds)[:, 0].tolist()})
        )
    result: dict[str, Any] = json.loads(path.read_text())
    return result


def our_losses(case: str, games: int, seeds: range) -> Vector:
    return np.array([landscape(case, seed).loss(train(case, seed, games)) for seed in seeds])


def ratio(ours: Vector, theirs: Vector) -> str:
    """Return the geometric mean over cases of our loss over theirs, with a bootstrap interval over the seeds."""
    draws = np.random.default_rng(0).integers(ours.shape[1], size=(2000, *ours.shape))

    def mean(picks: Any) -> float:
        our_means, their_means = (np.take_along_axis(table, picks, 1).mean(axis=1) for table in (ours, theirs))
        return float(np.exp(np.log(our_means / their_means).mean()))

    low, high = np.percentile(list(map(mean, draws)), [2.5, 97.5])
    return f"{mean(np.indices(ours.shape)[1]):.2f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--peers-only", action="store_true")
    parser.add_argument("--out", type=Path, default=Path("runs/optimizers"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    seeds, workers = range(_FIRST_SEED, _FIRST_SEED + options.seeds), Parallel(options.jobs, batch_size=1)
    tuned = workers(delayed(tuned_peer)(peer, case, seeds, options.out) for case in CASES for peer in PEERS)
    if options.peers_only:
        return
    peers = np.array([each["losses"] for each in tuned]).reshape(len(CASES), len(PEERS), -1)
    best = peers[range(len(CASES)), peers.mean(axis=2).argmin(axis=1)]
    half, whole = (
        np.array(workers(delayed(our_losses)(name, case.games // part, seeds) for name, case in CASES.items()))
        for part in (2, 1)
    )
    print(f"{'':<26}{'games':>8}{'start':>8}", *(f"{name:>10}" for name in ("ours, half", "ours", *PEERS)), sep="")
    for row, (name, case) in enumerate(CASES.items()):
        start, means = (land := landscape(name, seeds[0])).loss(land.start), [half[row], whole[row], *peers[row]]
        over = "  over 1.5 times the best peer, plus 1" * bool(whole[row].mean() > 1.5 * best[row].mean() + 1)
        print(f"{name:<26}{case.games:>8,}{start:>8.0f}", *(f"{np.mean(each):>10.1f}" for each in means), over, sep="")
    is_bowl = np.array([name[0].isdigit() for name in CASES])
    for title, rows in (("all cases", is_bowl | ~is_bowl), ("the bowls", is_bowl), ("CLOP's functions", ~is_bowl)):
        shares = ratio(half[rows], best[rows]), ratio(whole[rows], best[rows])
        print("Our loss over the best peer's, in {}: {} with half the games, {} with as many".format(title, *shares))
    print(f"From a perfect start we lose {estimate_mean(our_losses('perfect', NO_HARM.games, seeds), False)} Elo")


if __name__ == "__main__":
    main()
