"""The pooled fit, on games whose true weights are known."""

import numpy as np
import pytest
from scipy import optimize, sparse

from engine.learning import Features, SearchedExamples
from evolve.learning import ridge

TRUE, CENTRE, ANYWHERE = np.array([100.0, 40, -30, 0]), np.array([100.0, 0, 0, 25]), np.outer([-1e9, 1e9], np.ones(4))


def examples(features, starts, results, scores=None, is_described=None, movers=None):
    matrix, zeros = sparse.csr_array(features), np.zeros(len(features))
    rows = Features(matrix.indptr, matrix.indices, matrix.data, zeros)
    scores, movers = (zeros if each is None else each for each in (scores, movers))
    return SearchedExamples(rows, starts, zeros + 1, results, scores, is_described or zeros == 0, zeros, movers)


def labelled(count, units=1, tempo=0):
    """The last feature never shows, and the third comes mostly with the move."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(count, 4)) * [3, 1, 1, 0]
    movers = np.sign(features[:, 2] + rng.normal(size=count))
    results = np.sign(np.tanh((features @ TRUE + tempo * movers) / 400) - rng.uniform(-1, 1, count))
    return ridge.Games(
        examples(features, np.arange(count + 1), results, movers=movers), *[units * CENTRE] * 2
    ), features


def test_returns_blend_the_later_scores_with_the_result_and_stop_at_a_games_end():
    scores, described = np.arctanh([0.9, 0.2, 0.4, 0.8, -0.5]), [True, False, True, True, True]
    played = examples(np.eye(5, 4), [0, 3, 5], [1, -1], scores, described)
    returns = ridge.Games(played, CENTRE, CENTRE).returns(np.zeros(4), 1, 0.5)
    assert returns == pytest.approx([0.2 / 2 + 0.4 / 4 + 1 / 4, 1, -0.5 / 2 - 1 / 2, -1])

    # The player had 0.4 more at the third position. The second, whose features are unknown, lies halfway to it.
    returns = ridge.Games(played, CENTRE, CENTRE + np.array([0, 0, 0.4, 0])).returns(np.zeros(4), 1, 0)
    assert returns[0] == pytest.approx(np.tanh(scores[1] - 0.2))


def test_the_fit_is_the_least_of_its_loss():
    games, features = labelled(300)
    root = 0.05 * np.tril(np.ones((4, 4)))
    found = ridge.fit([games], sparse.csr_array(root), ANYWHERE, 500, 0.8)

    def residuals(causes):
        sums = features @ (CENTRE + found.scale * root @ causes[:4]) + 0.3 * causes[4] * features @ CENTRE
        values = np.tanh(sums / found.scale + 0.06 * causes[5] * games.design.toarray()[:, -1])
        return np.concatenate([values - games.results, causes])

    best = optimize.least_squares(residuals, np.zeros(6)).x
    assert found.terms[:4] == pytest.approx(found.scale * root @ best[:4], abs=0.1)


@pytest.mark.parametrize(("units", "tempo"), [(1, 0), (6, 0), (1, 80)])
def test_weights_near_the_truth_in_any_units_and_whatever_the_move_is_worth(units, tempo):
    games, _ = labelled(30_000, units, tempo)
    learnt = CENTRE + ridge.fit([games], 0.1 * sparse.eye_array(4), ANYWHERE, 500, 0.8).change / units
    assert learnt == pytest.approx([100, 32, -24, 25], abs=7)  # Four fifths of the way.


def test_a_weight_stops_at_the_end_of_its_range():
    room = np.where(np.arange(4) == 1, [[-10], [10]], ANYWHERE)
    change = ridge.fit([labelled(5000)[0]], 0.1 * sparse.eye_array(4), room, 500, 0.8).change
    assert change[1] == pytest.approx(10, abs=1.5)
