"""The compiled losses, against dense NumPy that follows the textbook."""

import numpy as np
import pytest

from engine.genes import Gene, Table, Weights
from engine.learning import ChoiceExamples, Features, LearningPlan, ValueExamples
from evolve.jobs.genes.rules import ConfiguredGene
from evolve.learning.batches import batches
from evolve.learning.learner import Learner
from evolve.learning.scales import fitted_scale
from evolve.learning.space import Space
from evolve.learning.state import Scales
from evolve.optimizers.genome import Genome

SCALE, RATE = 7.0, 0.3
GENES = [Gene("fixed", -9, 9, default=2), Table("table", (2, 4), -90, 90, default=1, symmetry="mirror")]
TIES = np.eye(5)[[0, 1, 2, 2, 1, 3, 4, 4, 3]]  # From the nine places to the five weights.
LEARNS = np.array([0, 1, 1, 1, 1])


class Giving:
    def __init__(self, examples):
        self.examples = lambda transcripts, weights: [examples]


def learnt(examples, decay=0.0, l2=0.0, plan=None):
    genome = Genome([ConfiguredGene(gene) for gene in GENES], Weights.of(GENES, {}))
    learner = Learner(Space(genome, np.array([False, True]), plan), np.zeros(5), None, Scales(SCALE, SCALE, np.ones(2)))
    (batch,) = batches(Giving(examples), [b"game"], learner.weights)
    loss = learner.learn(batch, RATE, decay, l2)
    return genome.freeze(learner.outcome()[0]).vector, loss


def random_rows(rng, count):
    """No row has two tied cells, whose steps would come one after the other."""
    dense = rng.normal(size=(count, 9)).round(2) * [1, 1, 0, 1, 0, 0, 1, 0, 1] * (rng.random((count, 9)) < 0.7)
    offsets = rng.normal(size=count)
    rows = [[(cell, row[cell]) for cell in np.flatnonzero(row)] for row in dense]
    return dense @ TIES, offsets, Features.from_rows(rows, offsets)


@pytest.mark.parametrize(("decay", "l2"), [(0, 0), (0.7, 0), (1, 0.5)])
def test_values_follow_the_lambda_return(decay, l2):
    rng = np.random.default_rng(1)
    (dense, offsets, features), sides = random_rows(rng, 30), rng.choice([-1, 1], 30)
    starts, results = [0, 12, 12, 13, 30], [1, 0, -1, 0.3]
    first = np.array([2.0, 1, 1, 1, 1])
    weights, squares, nats = first.copy(), np.full(5, 10.0), 0
    for begin, end, result in zip(starts, starts[1:], results, strict=False):
        target = result
        for row in reversed(range(begin, end)):
            value = sides[row] * np.tanh((dense[row] @ weights + offsets[row]) / SCALE)
            nats -= (1 + result) / 2 * np.log((1 + value) / 2) + (1 - result) / 2 * np.log((1 - value) / 2)
            pull = sides[row] * (target - value) * dense[row] - l2 * (weights - first) / SCALE * (dense[row] != 0)
            squares += pull**2
            weights += RATE * SCALE * pull / np.sqrt(squares) * LEARNS
            target = decay * target + (1 - decay) * value
    vector, loss = learnt(ValueExamples(features, starts, sides, results), decay, l2)
    assert vector == pytest.approx(TIES @ weights, abs=1e-4)
    assert (vector[0], loss.positions, loss.nats) == (2, 30, pytest.approx(nats, rel=1e-5))


def test_choices_follow_the_softmax_gradient():
    rng = np.random.default_rng(2)
    (dense, offsets, features), starts = random_rows(rng, 40), range(0, 41, 5)
    targets = rng.dirichlet(np.ones(5), 8)
    weights, squares, nats, hits = np.array([2.0, 1, 1, 1, 1]), np.full(5, 10.0), 0, 0
    for moves, offset, target in zip(dense.reshape(8, 5, 5), offsets.reshape(8, 5), targets, strict=True):
        odds = np.exp((moves @ weights + offset) / SCALE)
        odds /= odds.sum()
        nats, hits = nats - target @ np.log(odds), hits + (odds.argmax() == target.argmax())
        pull = (target - odds) @ moves
        squares += pull**2
        weights += RATE * SCALE * pull / np.sqrt(squares) * LEARNS
    vector, loss = learnt(ChoiceExamples(features, starts, targets.ravel()))
    assert vector == pytest.approx(TIES @ weights, abs=1e-4)
    assert (loss.positions, loss.nats, loss.hits) == (8, pytest.approx(nats, rel=1e-5), hits)


@pytest.mark.parametrize("sizes", [25, [[4, 1, 1, 4], [0.5, 30, 30, 0.5]]])
def test_features_of_a_stated_size_are_learnt_as_if_they_were_of_size_one(sizes):
    rng, by_place = np.random.default_rng(3), np.append(1, np.broadcast_to(sizes, (2, 4)))
    (_, offsets, plain), starts, targets = random_rows(rng, 40), range(0, 41, 5), rng.dirichlet(np.ones(5), 8).ravel()
    surplus = plain.values * (by_place[plain.cells] - 1)  # What the larger features add to a sum at the start.
    surplus = np.diff(np.append(0, np.cumsum(surplus))[plain.starts])
    large = Features(plain.starts, plain.cells, plain.values * by_place[plain.cells], offsets - surplus)
    plan = LearningPlan(["table"], feature_sizes={"table": sizes, "fixed": 1})
    expected, _ = learnt(ChoiceExamples(plain, starts, targets))
    vector, _ = learnt(ChoiceExamples(large, starts, targets), plan=plan)
    assert (vector - 1) * by_place == pytest.approx(expected - 1, abs=1e-3)


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        (ValueExamples(Features([0, 1], [9]), [0, 1], [1], [1]), "from 0 to 8"),
        (ValueExamples(Features([0, 1], [-1]), [0, 1], [1], [1]), "from 0 to 8"),
        (ValueExamples(Features([0, 2], [1]), [0, 1], [1], [1]), "`starts` must rise from 0 to 1"),
        (ValueExamples(Features([0, 1], [1], [np.nan]), [0, 1], [1], [1]), "`values` must be 1 finite"),
        (ValueExamples(Features([0, 1], [1]), [0, 2], [1], [1]), "`game_starts`"),
        (ValueExamples(Features([0, 1], [1]), [0, 1], [0], [1]), "`sides`"),
        (ValueExamples(Features([0, 1], [1]), [0, 1], [1], [64]), "`results`"),
        (ChoiceExamples(Features([0, 1], [1]), [0, 1], [0.5]), "add up to 1"),
        (ChoiceExamples(Features([0, 1], [1]), [0, 0, 1], [1]), "add up to 1"),
        ({"features": 1}, "Give ValueExamples"),
    ],
)
def test_unsound_examples_never_reach_a_kernel(examples, message):
    with pytest.raises(ValueError, match=message):
        learnt(examples)


@pytest.mark.parametrize(("games", "scale", "expected"), [(4000, 30, 30), (4000, 400, 400), (0, 30, 100)])
def test_a_fitted_scale_is_the_one_that_made_the_results(games, scale, expected):
    rng, start = np.random.default_rng(1), Weights.of(GENES, {})
    leads = rng.normal(0, scale, games)
    results = np.sign(np.tanh(leads / scale) - rng.uniform(-1, 1, games))
    sides = np.tile([1, -1], games)  # A game has a position for each side, whose sum is 2 * 5 and an offset.
    features = Features.from_rows([[(0, 5)]] * 2 * games, np.repeat(leads, 2) * sides - 10)
    sample = batches(Giving(ValueExamples(features, np.arange(games + 1) * 2, sides, results)), [b"games"], start)
    assert fitted_scale(list(sample), start, 100) == pytest.approx(expected, rel=0.12)


def test_a_logit_gains_its_choice_s_mean_advantage():
    """Three moves whose offsets differ, each with a weight of its own, and advantages as noisy as they are large."""
    rng, count, means, offsets = np.random.default_rng(4), 60_000, np.array([0.5, -0.4, 0.1]), np.array([0, 7.0, -3])
    odds = np.exp(offsets / SCALE + means)
    drawn = rng.choice(3, count, p=odds / odds.sum())
    features = Features(range(3 * count + 1), np.tile([1, 2, 5], count), offsets=np.tile(offsets, count))
    advantages = means[drawn] + rng.normal(size=count) / 2 + 0.3  # A baseline that is off does no harm.
    vector, loss = learnt(ChoiceExamples(features, range(0, 3 * count + 1, 3), np.eye(3)[drawn].ravel(), advantages))
    gained = (vector[[1, 2, 5]] - 1) / SCALE
    assert gained - gained.mean() == pytest.approx(means - means.mean(), abs=0.08)
    assert loss.nats < loss.blind_nats == pytest.approx(advantages @ advantages / 2)
