"""Whether ratings tell the truth where it is known: on simulated players, and in runs of rock-paper-scissors."""

import argparse
import itertools
import tempfile
from pathlib import Path

import numpy as np

import evolve
from evolve.report.curves import read_curves
from evolve.report.trend import trend_sentence
from evolve.stats.cycles import find_cycles, find_lag_effect
from evolve.stats.ratings import fit_ratings
from tests.support.programs import SUPPORT
from tests.support.simulated import CURVES, simulated_run

MATCHES = [(4, 0, 0), (10, 0.2, 0.3), (30, 0.5, 0.6)]  # Pairs, the share of draws, and that of unfair openings.
CIRCLES: dict[str, tuple[str, dict[str, object]]] = {
    "dial": ("Roundabout", {}),
    "mixed": ("RockPaperScissors", {"optimizer.population": 64}),
    "mixed-closely": ("RockPaperScissors", {"optimizer.population": 64, "yardsticks": {"every": 5, "share": 0.5}}),
}


def simulate(runs: int) -> None:
    for (curve, truth), (pairs, draws, unfair) in itertools.product(CURVES.items(), MATCHES):
        rng = np.random.default_rng(2)
        played = [simulated_run(rng, truth, pairs, draws, unfair) for _ in range(runs)]
        fits = [fit_ratings(matches, 0) for matches in played]
        ratings = [(fit.of(n), truth[n]) for fit in fits for n in range(1, len(truth))]
        covered = np.mean([elo.low <= true <= elo.high for elo, true in ratings])
        flagged = sum(bool(find_cycles(matches, 0) or find_lag_effect(matches, 0)) for matches in played)
        print(f"{curve:<7} {pairs:>2} pairs: {covered:.1%} covered, {flagged} of {runs} runs called cycling")


def circle(name: str, runs: int, folder: Path) -> None:
    (game, overrides), job = CIRCLES[name], folder / f"{name}.yaml"
    job.write_text(f"game: {SUPPORT / 'rated_games.py'}:{game}\nplayoff: {{pairs: 2, verdict_pairs: 2}}")
    flagged = climbing = 0
    for seed in range(1, runs + 1):
        evolve.train(job, run := folder / f"{name}-{seed}", overrides={**overrides, "seed": seed}, jobs=1, quiet=True)
        curves = read_curves(run, run.name)
        snapshots, sentence = curves.ratings[0].generations, trend_sentence(curves)
        gain = curves.ratings[0].fit.lead(snapshots[len(snapshots) // 2 :], snapshots[: len(snapshots) // 2])
        flagged, climbing = flagged + ("was cycling" in sentence), climbing + (gain.low > 0)
        print(f"{run.name}: the later half gains {gain} Elo. {sentence}")
    print(f"{name}: {flagged} of {runs} runs called cycling, and {climbing} show a gain")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=300, help="runs of each kind of simulated players")
    parser.add_argument("--runs", type=int, default=5, help="of each game")
    options = parser.parse_args()
    if options.simulations:
        simulate(options.simulations)
    with tempfile.TemporaryDirectory() as folder:
        for name in CIRCLES:
            circle(name, options.runs, Path(folder))


if __name__ == "__main__":
    main()
