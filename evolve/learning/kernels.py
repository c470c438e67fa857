"""The two losses, each minimised by AdaGrad one position at a time. Both are cross-entropies, in nats."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels.jit import kernel
from evolve.learning.batches import Rows

# The columns of a parameter. A weight that doesn't learn has a UNIT of 0.
WEIGHT, ACCUMULATOR, UNIT, START = range(4)


class Model(NamedTuple):
    parameters: NDArray[np.float32]  # A row for each weight, so that an update touches one cache line.
    slots: NDArray[np.int32]  # For each place of a weights vector, its row.
    scale: float  # Of a sum.
    rate: float  # At 0, the kernels only measure.
    l2: float


def learn_values(
    model: Model,
    rows: Rows,
    game_starts: NDArray[np.int64],
    sides: NDArray[np.float64],
    results: NDArray[np.float64],
    decay: float,
) -> float:
    """TD(λ) with backward λ-returns, where λ is `decay`. Return the total loss against the games' results."""
    loss = 0.0
    for game in range(len(results)):
        target = results[game]
        for row in range(game_starts[game + 1] - 1, game_starts[game] - 1, -1):
            logit = sides[row] * _scaled_sum(model, rows, row)
            value = math.tanh(logit)
            loss += abs(logit) - results[game] * logit + math.log(2 / (1 + abs(value)))
            if model.rate > 0:
                for entry in range(rows.starts[row], rows.starts[row + 1]):
                    _step(model, model.slots[rows.cells[entry]], sides[row] * (target - value) * _value(rows, entry))
            target = decay * target + (1 - decay) * value
    return loss


def learn_choices(
    model: Model,
    rows: Rows,
    position_starts: NDArray[np.int64],
    targets: NDArray[np.float64],
    odds: NDArray[np.float64],
    gradient: NDArray[np.float32],
) -> tuple[float, int]:
    """Softmax regression. Return the total loss, and how often the top move had the largest target.

    `odds` is working space for each row, and `gradient`, which is left all zeros, for each parameter.
    """
    loss, hits = 0.0, 0
    for position in range(len(position_starts) - 1):
        first, end = position_starts[position], position_starts[position + 1]
        top = chosen = first
        for row in range(first, end):
            odds[row] = _scaled_sum(model, rows, row)
            top = row if odds[row] > odds[top] else top
            chosen = row if targets[row] > targets[chosen] else chosen
        hits += targets[top] == targets[chosen]
        highest, total = odds[top], 0.0
        for row in range(first, end):
            loss -= targets[row] * (odds[row] - highest)
            odds[row] = math.exp(odds[row] - highest)
            total += odds[row]
        loss += math.log(total)
        if model.rate > 0:
            for row in range(first, end):
                for entry in range(rows.starts[row], rows.starts[row + 1]):
                    gradient[model.slots[rows.cells[entry]]] += (targets[row] - odds[row] / total) * _value(rows, entry)
            _apply(model, rows, rows.starts[first], rows.starts[end], gradient)
    return loss, hits


@kernel
def _apply(model: Model, rows: Rows, first: int, end: int, gradient: NDArray[np.float32]) -> None:
    """Take one step for each weight among these entries, however many moves share it."""
    for entry in range(first, end):
        slot = model.slots[rows.cells[entry]]
        if gradient[slot] != 0:
            _step(model, slot, gradient[slot])
            gradient[slot] = 0


@kernel
def _scaled_sum(model: Model, rows: Rows, row: int) -> float:
    total: float = rows.offsets[row]
    for entry in range(rows.starts[row], rows.starts[row + 1]):
        total += model.parameters[model.slots[rows.cells[entry]], WEIGHT] * _value(rows, entry)
    return total / model.scale


@kernel
def _value(rows: Rows, entry: int) -> float:
    return rows.values[entry] if len(rows.values) else 1.0


@kernel
def _step(model: Model, slot: int, pull: float) -> None:
    """AdaGrad, in units that make both the feature and the sum about 1."""
    parameters = model.parameters
    unit = parameters[slot, UNIT]
    if unit == 0:
        return
    pull *= unit
    if model.l2 > 0:
        pull -= model.l2 * (parameters[slot, WEIGHT] - parameters[slot, START]) / (unit * model.scale)
    parameters[slot, ACCUMULATOR] += pull * pull
    parameters[slot, WEIGHT] += model.rate * model.scale * unit * pull / math.sqrt(parameters[slot, ACCUMULATOR])
