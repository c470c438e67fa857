"""The losses, each minimised by AdaGrad one position at a time."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector
from engine.kernels.jit import inlined, kernel
from evolve.learning.batches import Rows

# A step reads one cache line. `unit` is one over the typical feature, or 0 if the weight does not learn.
PARAMETER = np.dtype([(name, np.float32) for name in ("weight", "accumulator", "unit", "start")], align=True)


class Model(NamedTuple):
    parameters: NDArray[Any]  # A PARAMETER for each weight.
    slots: NDArray[np.uint32]  # For each place of a weights vector, its parameter.
    scale: float  # Of a sum.
    rate: float  # At 0, the kernels only measure.
    l2: float


def load(
    parameters: NDArray[Any], genome: Vector, accumulators: NDArray[np.float32], origin: Vector, steps: Vector
) -> None:
    """Turn a genome into weights, without rounding."""
    for slot in range(len(genome)):
        parameter = parameters[slot]
        parameter.weight, parameter.start = origin[slot] + genome[slot] * steps[slot], origin[slot]
        parameter.accumulator = accumulators[slot]


def unload(
    parameters: NDArray[Any], genome: Vector, accumulators: NDArray[np.float32], origin: Vector, steps: Vector
) -> None:
    """Add what was learnt to the genome that was loaded. A weight that took no step stays exactly as it was."""
    for slot in range(len(genome)):
        parameter = parameters[slot]
        if parameter.unit != 0:
            genome[slot] += (parameter.weight - np.float32(origin[slot] + genome[slot] * steps[slot])) / steps[slot]
            accumulators[slot] = parameter.accumulator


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
                error = np.float32(sides[row] * (target - value))
                for entry in _entries(rows, row, row + 1):
                    _step(model, _slot(model, rows, entry), error * _value(rows, entry))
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
        for row in range(first, end):
            loss -= targets[row] * (odds[row] - odds[top])
        loss += _softmax_errors(odds, targets, first, end)
        if model.rate > 0:
            _step_rows(model, rows, first, end, odds, 1.0, gradient)
    return loss, hits


def learn_advantages(
    model: Model,
    rows: Rows,
    position_starts: NDArray[np.int64],
    targets: NDArray[np.float64],
    odds: NDArray[np.float64],
    gradient: NDArray[np.float32],
    advantages: NDArray[np.float64],
    noise: float,
) -> float:
    """Policy gradient, with the divergence from the stage's start as a penalty. Return half of the squared errors.

    An error is a choice's advantage, less what its logit has gained on the others'. Steps are in units of `noise`.
    """
    loss = 0.0
    for position in range(len(advantages)):
        first, end = position_starts[position], position_starts[position + 1]
        for row in range(first, end):
            odds[row] = _scaled_sum(model, rows, row)
        _softmax_errors(odds, targets, first, end)
        error = advantages[position]
        for row in range(first, end):
            error -= odds[row] * _scaled_change(model, rows, row)
        loss += error * error / 2
        if model.rate > 0:
            _step_rows(model, rows, first, end, odds, error / noise, gradient)
    return loss


@kernel
def _softmax_errors(logits: NDArray[np.float64], targets: NDArray[np.float64], first: int, end: int) -> float:
    """Replace each logit by its target less its probability. Return the surprise, in nats, of the likeliest row."""
    highest, total = -math.inf, 0.0
    for row in range(first, end):
        highest = max(highest, logits[row])
    for row in range(first, end):
        logits[row] = math.exp(logits[row] - highest)
        total += logits[row]
    for row in range(first, end):
        logits[row] = targets[row] - logits[row] / total
    return math.log(total)


@kernel
def _step_rows(
    model: Model,
    rows: Rows,
    first: int,
    end: int,
    errors: NDArray[np.float64],
    factor: float,
    gradient: NDArray[np.float32],
) -> None:
    """Take one step for each weight, however many of the rows share it."""
    for row in range(first, end):
        error = np.float32(errors[row] * factor)
        for entry in _entries(rows, row, row + 1):
            gradient[_slot(model, rows, entry)] += error * _value(rows, entry)
    for entry in _entries(rows, first, end):
        slot = _slot(model, rows, entry)
        if gradient[slot] != 0:
            _step(model, slot, gradient[slot])
            gradient[slot] = 0


@inlined
def _scaled_change(model: Model, rows: Rows, row: int) -> float:
    total = 0.0
    for entry in _entries(rows, row, row + 1):
        parameter = model.parameters[_slot(model, rows, entry)]
        total += (parameter.unit != 0) * (parameter.weight - parameter.start) * _value(rows, entry)
    return total / model.scale


@inlined
def _scaled_sum(model: Model, rows: Rows, row: int) -> float:
    total: float = rows.offsets[row]
    for entry in _entries(rows, row, row + 1):
        total += model.parameters[_slot(model, rows, entry)].weight * _value(rows, entry)
    return total / model.scale


@inlined
def _step(model: Model, slot: int, pull: np.float32) -> None:
    """AdaGrad, in units that make both the feature and the sum about 1. Single precision is twice as fast."""
    parameter = model.parameters[slot]
    if parameter.unit == 0:
        return
    reach, pull = np.float32(model.scale) * parameter.unit, pull * parameter.unit
    if model.l2 > 0:
        pull -= np.float32(model.l2) * (parameter.weight - parameter.start) / reach
    parameter.accumulator += pull * pull
    parameter.weight += np.float32(model.rate) * reach * pull / np.sqrt(parameter.accumulator)


# Indices are unsigned, which spares Numba's test for one that counts from the end.
@inlined
def _entries(rows: Rows, first: int, end: int) -> range:
    return range(np.uint64(rows.starts[first]), np.uint64(rows.starts[end]))


@inlined
def _slot(model: Model, rows: Rows, entry: int) -> Any:
    return model.slots[np.uint32(rows.cells[entry])]


@inlined
def _value(rows: Rows, entry: int) -> np.float32:
    return rows.values[entry] if len(rows.values) else np.float32(1)
