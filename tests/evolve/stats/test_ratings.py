import itertools
import math
from dataclasses import astuple

import numpy as np
import pytest

from evolve.stats.cycles import find_cycles, find_lag_effect
from evolve.stats.elo import estimate_elo
from evolve.stats.ratings import Match, fit_ratings
from tests.support.simulated import CURVES, simulated_match, simulated_run

SWEEP = (0, 0, 0, 0, 20)


@pytest.mark.parametrize("counts", [(10, 20, 40, 25, 15), (5, 0, 20, 0, 15), (0, 1, 97, 2, 0), (1, 0, 2, 3, 4)])
def test_the_same_pairs_give_one_figure_in_a_match_a_curve_and_a_tournament(counts):
    direct = astuple(estimate_elo(counts))
    fit = fit_ratings([Match("a", "b", counts[::-1]), Match("c", "b", SWEEP)], "a")
    assert astuple(fit.of("b")) == pytest.approx(direct, abs=0.05)
    assert astuple(fit.lead("b", "ab")) == pytest.approx(np.divide(direct, 2), abs=0.05)


def test_a_chain_of_matches_adds_their_leads_and_their_errors_in_squares():
    counts = (100, 200, 400, 250, 150)
    chained, one = fit_ratings([Match(1, 0, counts), Match(2, 1, counts)], 0).of(2), estimate_elo(counts)
    assert chained.value == pytest.approx(2 * one.value, abs=0.2)
    assert chained.high - chained.low == pytest.approx(math.sqrt(2) * (one.high - one.low), abs=0.2)


def test_a_round_robin_recovers_the_strengths_that_made_it():
    true, matches = [250, 0, -100, -150], []
    for first, second in itertools.combinations(range(4), 2):
        win = 1 / (1 + 10 ** ((true[second] - true[first]) / 400))
        matches.append(Match(first, second, tuple(50_000 * np.convolve([1 - win, 0, win], [1 - win, 0, win]))))
    fit = fit_ratings(matches, 0)
    assert [fit.lead([player], range(4)).value for player in range(4)] == pytest.approx(true, abs=0.1)


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize(("pairs", "draws", "unfair"), [(30, 0.5, 0.6), (4, 0, 0)])
def test_intervals_cover_known_strengths_and_luck_shows_few_cycles(curve, pairs, draws, unfair):
    rng, truth = np.random.default_rng(1), CURVES[curve][:10]
    runs = [simulated_run(rng, truth, pairs, draws, unfair) for _ in range(100)]
    fits = [fit_ratings(matches, 0) for matches in runs]
    covered = [(elo := fit.of(n)).low <= truth[n] <= elo.high for fit in fits for n in range(1, len(truth))]
    assert 0.90 <= np.mean(covered) <= 0.99  # So few runs leave a point of luck. The benchmark has more.
    assert sum(bool(find_cycles(matches, 0) or find_lag_effect(matches, 0)) for matches in runs) <= 2


def test_repeated_games_count_once():
    counts = (10, 20, 40, 25, 15)
    repeated = Match(1, 0, tuple(4 * count for count in counts), repeated=3 * sum(counts))
    assert fit_ratings([repeated], 0).of(1) == fit_ratings([Match(1, 0, counts)], 0).of(1)


def test_a_sweep_gives_only_a_bound_and_strangers_get_no_rating():
    fit = fit_ratings([Match(1, 0, SWEEP), Match(2, 1, (5, 5, 5, 5, 5)), Match(8, 9, SWEEP)], 0)
    assert 200 < fit.of(2).low < fit.of(2).value < fit.of(2).high == math.inf
    assert math.isfinite(fit.lead([2], [1]).high)
    assert 8 not in fit


def test_a_circle_of_wins_is_found_and_widens_the_intervals():
    rng = np.random.default_rng(0)
    circle, level = ([Match(n, (n + 1) % 3, simulated_match(rng, lead, 100)) for n in range(3)] for lead in (150, 0))
    assert (find_cycles(circle, 0), find_cycles(level, 0)) == ([(0, 1, 2)], [])
    assert fit_ratings(circle, 0).of(1).high > 150 > 2 * fit_ratings(level, 0).of(1).high


@pytest.mark.parametrize(("period", "beats_the_last"), [(6, True), (1.3, False)])
def test_a_circle_is_found_from_matches_that_are_each_too_small(period, beats_the_last):
    rng = np.random.default_rng(0)
    matches = [Match(new, 0, simulated_match(rng, 0, 50)) for new in range(1, 41)]
    for new, lag in itertools.product(range(9, 41), (1, 2, 4, 8)):
        matches.append(Match(new, new - lag, simulated_match(rng, 100 * math.sin(math.tau * lag / period), 5)))
    lag_effect = find_lag_effect(matches, 0)
    assert not find_cycles(matches, 0)
    assert 1 in lag_effect.lags
    assert (lag_effect.score > 0.5) == beats_the_last


def test_the_weakest_link_is_the_match_with_the_fewest_games():
    even = np.array([1, 4, 6, 4, 1])
    matches = [Match(n + 1, n, tuple(even * size)) for n, size in enumerate((50, 50, 1, 50))]
    first, second = fit_ratings(matches, 0).weakest_link(4, [0, 1, 2, 3], 100)
    assert first <= 2 < second
