"""The response surface of the real and integer weights: where to centre the population, and how widely to spread it.

Twins lie on opposite sides of a point near the centre, so the first's lead shows the slope at that point. The points
differ from pair to pair, which shows the curvature at no cost to the slope.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.genes import Vector
from evolve.optimizers.base import State
from evolve.optimizers.model.posterior import CURVATURE, SLOPE, USUAL_LEVEL, Evidence, TotalCost, believe
from evolve.optimizers.model.regression import Pairs, evidence_of, predicted, turned_axes

_FIRST_SPREAD = 2.0  # In steps.
# A spread is wide until a cost shows, but few games can show none. So its limit, as a share of the range, rises slowly.
_FIRST_WIDEST, _WIDEST, _WIDEST_PAIRS = 0.12, 0.25, 400
_NARROWING, _WIDENING, _SEARCHING = 0.7, 1.15, 1.5  # The most that a spread changes in a generation.
_STRIDE = 0.5  # The most that the centre moves in a generation, in spreads.
_OFFSET = 0.25  # Of the point between two twins from the centre, in spreads.
# After N pairs, an axis's spread costs this many standard errors of N pairs' mean result. Less would show the slope too
# faintly, and more would be misled by a lopsided gene. All together cost at most so many deviations of one pair's.
_AXIS_COST, _TOTAL_COST, _SCALE_FREE_COST = 1.0, 0.8, 0.35
_LINEAR_COST = 0.1  # In those deviations. An axis that costs more saturates the leads.
# With many axes, every so many pairs set an individual against the centre, which measures their total cost.
_MANY_AXES, _GAUGE_EVERY, _GAUGE_FADE = 24, 12, 0.9
# A climb steps up the latest slope, at a rate in spreads over the root of the pairs so far and so many more.
_CLIMB_RATE, _CLIMB_PAIRS = 2.5, 4000
_TURNING_AXES, _TURNING_PAIRS, _TURNING_GAPS = 16, 20_000, 1.3  # Turning refits all the pairs, and so it is limited.
_IDLE = 0.2  # Of the typical curvature. A weight with less hardly matters,
_SURE = 3.0  # and leaves its start only for a gain that shows, or a peak so many standard deviations away.


class Noise(NamedTuple):
    variance: float  # Of one pair's lead, over all its rounds.
    rounds: int
    pairs: int  # So far, counting each round.
    fade: float  # What the earlier generations are now worth, beside this one.
    worth: float  # Makes faded games count for their effective number.
    saturates: bool  # A lead in wins does, and one in a puzzle's score does not.


class Findings(NamedTuple):
    """For each weight."""

    best: Vector
    doubt: Vector  # The standard deviation of `best`.
    curvature: Vector


class Surface:
    """All that it knows is in `state`. The keys that begin with `games.` hold what the games have shown."""

    def __init__(self, low: Vector, high: Vector, grain: Vector, state: State) -> None:
        """`grain` is 1 in an integer's own units, and 0 for a real weight."""
        self._low, self._high, self._grain, count = low, high, grain, len(low)
        self._ranges = (high - low).clip(1e-9)
        self._total_cost, self._climbs = _TOTAL_COST, False
        self.state = {"centre": np.zeros(count), "spread": np.minimum(_FIRST_SPREAD, self._widest(0))} | state
        if "games.pull" not in state:
            self.state |= {
                "games.origin": self.state["centre"],
                "games.precision": np.zeros((3, 3, count)),
                "games.pull": np.zeros((3, count)),
                "games.terms": np.zeros((3, count)),
                "games.doubt": np.zeros(count),
                "games.level": np.array(USUAL_LEVEL),
                "games.gauge": np.zeros(2),  # The faded number of such pairs, and the sum of their costs.
                "games.reaches": np.zeros(count),
                "games.error": np.zeros(()),  # The standard error of the mean lead of all the pairs.
                "games.width": self._width(),
            }
            if 1 < count <= _TURNING_AXES:
                self.state |= {"games.pairs": np.zeros((0, 3 * count + 2)), "games.last_turn": np.zeros(())}

    def free_scale(self, low: Vector, high: Vector, is_untrained: bool) -> None:
        """Only the ratios matter. Many such weights interact too much to aim at each one's peak from afar."""
        self._low, self._high = low, high
        if len(low) >= _MANY_AXES:
            self._total_cost, self._climbs = _SCALE_FREE_COST, is_untrained

    def widen(self) -> None:
        """Look further afield, since no game has yet told any two twins apart."""
        self.state["spread"] = np.minimum(_SEARCHING * self.state["spread"], self._ranges)

    def breed(self, pairs: int, bred: int, rng: np.random.Generator) -> Vector:
        """Return the first twins and the second twins. So many pairs have been `bred` before."""
        signs, offsets = rng.integers(0, 2, (2, pairs, len(self._low)), np.int8) * 2 - 1
        moves = _OFFSET * offsets + np.array([signs, -signs])
        is_gauge = self._is_gauge(pairs, bred)
        moves[0, is_gauge], moves[1, is_gauge] = signs[is_gauge], 0
        twins = self._from_axes(moves * self.state["spread"]) + self.state["centre"]
        if (is_whole := self._grain > 0).any():  # Twins share the luck of their rounding.
            grain = np.where(is_whole, self._grain, 1)
            twins = np.where(is_whole, np.floor(twins / grain + rng.random(twins.shape[1:])) * grain, twins)
        return np.asarray(np.clip(twins, self._low, self._high, out=twins))

    def learn(self, twins: Vector, leads: Vector, noise: Noise, bred: int) -> None:
        state = self.state
        first, second, centre = (points - state["games.origin"] for points in (*twins, state["centre"]))
        pairs = Pairs(first, second, centre, leads, np.full(len(leads), 1 / noise.variance))
        latest = self._add_evidence(pairs.along(state["axes"]) if "axes" in state else pairs, noise, bred)
        self._believe(noise)
        if "games.pairs" in state:
            self._consider_turning(pairs, noise)
        self._move(noise, latest)

    def findings(self) -> Findings:
        """A weight that hardly matters stays at its start, unless the games are sure of a better place."""
        state = self.state
        curvature, variance = (
            state["axes"] ** 2 @ values if "axes" in state else values
            for values in (state["games.terms"][CURVATURE], state["games.doubt"] ** 2)
        )
        if self._climbs:  # The climb and the peaks err in different ways.
            peaks = state["games.origin"] + state["games.terms"][SLOPE] / curvature
            return Findings(np.clip((state["centre"] + peaks) / 2, self._low, self._high), np.sqrt(variance), curvature)
        moved, (slopes, curvatures, _) = state["centre"] - state["games.origin"], state["games.terms"]
        gain = moved * (self._from_axes(slopes - curvatures * self._to_axes(moved)) + curvature * moved / 2)
        is_idle = curvature < _IDLE * np.exp(np.log(curvature.clip(1e-300)).mean())
        stays = is_idle & (moved**2 < _SURE**2 * variance) & (gain < 2 * state["games.error"])
        best = np.where(stays, state["games.origin"], state["centre"])
        return Findings(best, np.where(stays, self._ranges, np.sqrt(variance)), curvature)

    def _widest(self, pairs: int) -> Vector:
        share = min(_FIRST_WIDEST * (1 + pairs / _WIDEST_PAIRS) ** 0.25, _WIDEST)
        return np.asarray(np.maximum(share * self._ranges, self._grain / 2))

    def _width(self) -> Vector:
        return np.asarray(np.exp(np.log(self.state["spread"]).mean()))

    def _is_gauge(self, pairs: int, bred: int) -> NDArray[np.bool_]:
        return np.asarray(((bred + np.arange(pairs)) % _GAUGE_EVERY == 1) & (len(self._low) >= _MANY_AXES))

    def _add_evidence(self, pairs: Pairs, noise: Noise, bred: int) -> Vector:
        """Return the sum of these games' pulls on each axis, each in its own standard deviations."""
        state, features, leads = self.state, pairs.features(), pairs.leads.copy()
        if (is_gauge := self._is_gauge(len(leads), bred)).any():
            # All the axes bend such a pair's lead at once, so it can't show any one's curvature.
            features[CURVATURE, is_gauge] = -features[SLOPE, is_gauge] * pairs.centres
            costs = predicted(features[:, is_gauge], state["games.terms"]) - leads[is_gauge]
            reaches = ((pairs.first[is_gauge] - pairs.centres) ** 2).sum(axis=0) / 2
            state["games.gauge"] = count, total = _GAUGE_FADE * state["games.gauge"] + (len(costs), costs.sum())
            state["games.reaches"] = _GAUGE_FADE * state["games.reaches"] + reaches
            leads[is_gauge] += total / count
        # Far from the peak the model may foretell badly, and is then believed only as far as these leads bear it out.
        expected = predicted(features, state["games.terms"])
        belief = np.clip((expected @ leads + noise.variance) / (expected @ expected + noise.variance), 0, 1)
        new = evidence_of(features, leads - belief * expected, pairs.trust, belief * state["games.terms"])
        # Where only the weights' ratios matter, all the spreads grow with them. Wider twins must not drown the earlier.
        widest, state["games.width"] = state["games.width"], np.maximum(state["games.width"], self._width())
        fade = noise.fade * (state["games.width"] / widest) ** 1.5
        fade = fade * self._linearity(noise)
        state["games.precision"] = fade * state["games.precision"] + new.precision
        state["games.pull"] = fade * state["games.pull"] + new.pull
        errors = np.sqrt(new.precision[SLOPE, SLOPE].clip(1e-300)) * noise.variance
        return np.asarray(leads @ features[SLOPE] / errors * math.sqrt(len(leads) * noise.rounds))

    def _linearity(self, noise: Noise) -> Vector:
        """Where leads saturate, a spread that proves to cost much has hidden some curvature, and is forgotten."""
        costs = self.state["games.terms"][CURVATURE] * self.state["spread"] ** 2 / 2 * noise.saturates
        return np.asarray(1 / (1 + np.minimum((costs**2 / (noise.variance * noise.rounds * _LINEAR_COST**2)) ** 2, 9)))

    def _believe(self, noise: Noise) -> None:
        state, unit, total = self.state, math.sqrt(noise.variance * noise.rounds), None
        count, cost = state["games.gauge"]
        if count:
            total = TotalCost(state["games.reaches"] / count, cost / count / unit, 1 / (count * noise.rounds))
        evidence = Evidence(state["games.precision"] * noise.worth * unit**2, state["games.pull"] * noise.worth * unit)
        terms, state["games.doubt"], level = believe(evidence, total, float(state["games.level"]))
        state["games.terms"], state["games.level"] = terms * unit, np.array(level)

    def _consider_turning(self, new: Pairs, noise: Noise) -> None:
        """Genes that make up for each other form a valley, which only an axis along it can follow."""
        state, count = self.state, len(self._low)
        rows = np.column_stack([new.first, new.second, np.broadcast_to(new.centres, new.first.shape), *new[3:]])
        state["games.pairs"] = rows = np.vstack(
            [state["games.pairs"] * np.append(np.ones(3 * count + 1), noise.fade * self._linearity(noise).min()), rows]
        )
        if len(rows) > _TURNING_PAIRS:
            del state["games.pairs"]
        if len(rows) < max(_TURNING_GAPS * state["games.last_turn"], 4 * len(new.leads)):
            return
        state["games.last_turn"], axes = np.array(float(len(rows))), state.get("axes", np.eye(count))
        pairs = Pairs._make([*np.split(rows[:, :-2], 3, axis=1), rows[:, -2], rows[:, -1]])
        counted = pairs._replace(trust=pairs.trust * noise.worth).along(axes)
        if found := turned_axes(counted, state["games.terms"][CURVATURE], new.centres @ axes):
            turn, terms = found
            state["axes"], state["spread"] = _steady(axes @ turn), (state["spread"] ** -2 @ turn**2) ** -0.5
            features = pairs.along(state["axes"]).features()
            surprises = pairs.leads - predicted(features, terms)
            state["games.precision"], state["games.pull"] = evidence_of(features, surprises, pairs.trust, terms)
            self._believe(noise)

    def _move(self, noise: Noise, latest: Vector) -> None:
        state, curvatures, spread = self.state, self.state["games.terms"][CURVATURE], self.state["spread"]
        widest, narrowest = self._widest(noise.pairs), self._grain / 4
        if (axes := state.get("axes")) is not None:
            widest, narrowest = np.sqrt(widest**2 @ axes**2), np.sqrt(narrowest**2 @ axes**2)
        climb = _CLIMB_RATE / math.sqrt(noise.pairs + _CLIMB_PAIRS) * latest * spread
        stride = np.clip(climb if self._climbs else self._aim(), -_STRIDE * spread, _STRIDE * spread)
        state["centre"] = np.clip(_steady(state["centre"] + self._from_axes(stride)), self._low, self._high)
        unit = math.sqrt(noise.variance * noise.rounds)
        state["games.error"] = np.array(unit / math.sqrt(noise.pairs))
        cost = _AXIS_COST * float(state["games.error"])
        for _ in range(4):  # Axes at their widest cost less than their share.
            wanted = np.minimum(np.sqrt(2 * cost / curvatures), widest)
            cost *= min(self._total_cost * unit / (curvatures @ wanted**2 / 2), 1)
        wanted = np.clip(np.sqrt(2 * cost / curvatures), _NARROWING * spread, _WIDENING * spread)
        state["spread"] = _steady(np.maximum(np.minimum(wanted, widest), np.maximum(narrowest, 1e-9)))

    def _aim(self) -> Vector:
        """Return the way along each axis to the model's best point within the ranges."""
        state, (slopes, curvatures, _) = self.state, self.state["games.terms"]
        aim = slopes / curvatures - self._to_axes(state["centre"] - state["games.origin"])
        room = self._low - state["centre"], self._high - state["centre"]
        if "axes" not in state or np.array_equal(np.clip(way := self._from_axes(aim), *room), way):
            return np.asarray(aim)
        from scipy.optimize import lsq_linear  # Slow to import.

        roots = np.sqrt(curvatures / curvatures.max())  # A valley meets a bound, and its best point is on that.
        bounds = room[0], np.maximum(room[1], room[0] + 1e-12)
        aim = self._to_axes(lsq_linear((state["axes"] * roots).T, roots * aim, bounds, "bvls").x)
        return np.asarray(aim / max((abs(aim) / (_STRIDE * state["spread"])).max(), 1))

    def _to_axes(self, moves: Vector) -> Vector:
        return np.asarray(moves @ self.state["axes"]) if "axes" in self.state else moves

    def _from_axes(self, moves: Vector) -> Vector:
        return np.asarray(moves @ self.state["axes"].T) if "axes" in self.state else moves


def _steady(values: Vector) -> Vector:
    """Drop the last digits, in which processors differ."""
    return np.ascontiguousarray(values.astype(np.float32), np.float64)
