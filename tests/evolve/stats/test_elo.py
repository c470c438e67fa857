import math

import numpy as np
import pytest

from evolve.stats.elo import SPRT_BOUND, estimate_elo, log_likelihood_ratio, normal_elo

# Worked out with Fishtest's statistics: counts, the hypotheses, Elo, its reach and the log-likelihood ratio.
REFERENCE = [
    ((10, 20, 40, 25, 15), (0, 5), 23.725600, 37.326055, 0.293286),
    ((1187, 7410, 13475, 7378, 1164), (-3, 1), -0.442608, 1.729859, 2.861527),
    ((5, 0, 20, 0, 15), (0, 20), 88.734868, 77.458889, 1.032497),
    ((0, 0, 0, 0, 2), (0, 5), 1161.366234, 331.603368, 0.028604),
]


def pair_odds(elo, draws):
    """Return the odds of each pair score, and the true Elo, when the opening favours one side."""
    games = []
    for bias in (80, -80):
        score = 1 / (1 + 10 ** (-(elo + bias) / 400))
        games.append([(1 - score) * (1 - draws), draws, score * (1 - draws)])
    odds = np.convolve(*games)
    score = odds @ np.linspace(0, 1, 5)
    return odds, 400 * math.log10(score / (1 - score))


@pytest.mark.parametrize(("counts", "hypotheses", "elo", "reach", "ratio"), REFERENCE)
def test_the_reference_table(counts, hypotheses, elo, reach, ratio):
    found = normal_elo(counts)
    assert (found.value, (found.high - found.low) / 2) == pytest.approx((elo, reach), abs=1e-5)
    assert log_likelihood_ratio(counts, *hypotheses) == pytest.approx(ratio, abs=1e-6)
    assert (estimate_elo(counts) == found) == (sum(counts) > 2)


@pytest.mark.parametrize("pairs", range(1, 8))
def test_a_clean_sweep_never_rates_its_winner_below_its_loser(pairs):
    assert estimate_elo([0, 0, 0, 0, pairs]).value >= 0 >= estimate_elo([pairs, 0, 0, 0, 0]).value


def test_a_clean_sweep_gives_a_bound():
    few = estimate_elo((0, 0, 0, 0, 2))
    assert (round(few.low), str(few), few.with_unit("Elo")) == (-113, *["unknown (too few games)"] * 2)
    assert estimate_elo((0, 0, 0, 0, 100)).with_unit("Elo") == "above +566 Elo"
    assert str(estimate_elo((200, 0, 0, 0, 0))) == "below -687"
    level = estimate_elo((0, 0, 50, 0, 0))
    assert level.low < -20 < 20 < level.high


@pytest.mark.parametrize(("elo", "draws", "pairs"), [(0, 0, 100), (30, 0.4, 50), (200, 0, 200), (-100, 0.1, 1000)])
def test_the_interval_covers_the_truth_95_times_in_100(elo, draws, pairs):
    odds, truth = pair_odds(elo, draws)
    estimates = map(estimate_elo, np.random.default_rng(1).multinomial(pairs, odds, 4000).tolist())
    assert 0.93 <= np.mean([found.low <= truth <= found.high for found in estimates]) <= 0.97


@pytest.mark.parametrize("elo", [0, 60])
def test_the_sequential_test_is_seldom_wrong(elo):
    rng, odds, accepted = np.random.default_rng(1), pair_odds(elo, 0)[0], []
    for _ in range(150):
        counts, ratio = np.zeros(5), 0
        while abs(ratio) < SPRT_BOUND:
            counts += rng.multinomial(5, odds)
            ratio = log_likelihood_ratio(counts, 0, pair_odds(60, 0)[1])
        accepted.append(ratio > 0)
    assert np.mean(np.array(accepted) != (elo > 0)) <= 0.08
