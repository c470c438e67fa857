"""Whether ratings tell the truth about simulated players, whose strengths are known."""

import argparse
import itertools

import numpy as np

from evolve.stats.cycles import find_cycles, find_lag_effect
from evolve.stats.ratings import fit_ratings
from tests.support.simulated import CURVES, simulated_run

MATCHES = [(4, 0, 0), (10, 0.2, 0.3), (30, 0.5, 0.6)]  # Pairs, the share of draws, and that of unfair openings.


def simulate(runs: int) -> None:
    for (curve, truth), (pairs, draws, unfair) in itertools.product(CURVES.items(), MATCHES):
        rng = np.random.default_rng(2)
        played = [simulated_run(rng, truth, pairs, draws, unfair) for _ in range(runs)]
        fits = [fit_ratings(matches, 0) for matches in played]
        ratings = [(fit.of(n), truth[n]) for fit in fits for n in range(1, len(truth))]
        covered = np.mean([elo.low <= true <= elo.high for elo, true in ratings])
        flagged = sum(bool(find_cycles(matches, 0) or find_lag_effect(matches, 0)) for matches in played)
        print(f"{curve:<7} {pairs:>2} pairs: {covered:.1%} covered, {flagged} of {runs} runs called cycling")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=300, help="runs of each kind of simulated players")
    simulate(parser.parse_args().simulations)


if __name__ == "__main__":
    main()
