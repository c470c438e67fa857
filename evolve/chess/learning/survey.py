"""Finding out, before a stage, which of an engine's genes act linearly on its scores, and what their features are."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from random import Random
from typing import TypeVar

import chess
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.errors import SettingError
from engine.external.processes import ProgramFault
from engine.genes import Gene, Vector, Weights
from evolve.chess.learning.findings import Ask, Findings, Probes, is_answered, men_on_placements
from evolve.chess.learning.likeness import colour_pairs, folding, mirror_pairs
from evolve.chess.learning.questions import Question, is_calm, is_still, question_for, scattered_position
from evolve.chess.learning.recovery import fitted_posterior, placement_features
from evolve.chess.learning.terms import PLACEMENTS, stacked, terms_of
from evolve.chess.referee import PlayedGame
from evolve.source.building.compiling import BuildFailed

Item = TypeVar("Item")
Play = Callable[[Vector, int], PlayedGame]  # One game from a seed, with these weights on both sides.

MAX_CELLS = 8_000

_PROBES, _SPARE_PROBES = 48, 6
_GAMES, _SCATTERED, _FEW_SCATTERED = 12, 1300, 100  # Each position is also asked with the colours exchanged.
_FROM_A_GAME, _SCREENED = 20, 200  # Positions.
_MOVE, _WIDE = 4, 3  # A probe's move in whole units, and how many of those screening takes.
_BEND, _MOST_BENT = 4.0, 0.1  # The centipawns that rounding can't explain, and their share of the positions.
_MOST_FACTORS = 12  # Weights that multiply others. Each takes a probe of its own.
_FAINT, _UNSEEN = 0.35, 0.1  # The centipawns of a unit that probes hardly show, and a guess if they show nothing.
_SEEN = 4  # Positions in which a gene must show.


class Survey:
    def __init__(self, genes: Sequence[Gene], own: Weights, copies: NDArray[np.int64], depth: int, ask: Ask) -> None:
        """`copies` has, for each place, the first that the job ties to it, or -1 if it is not to learn."""
        self._own, self._copies, self._depth, self._ask = own, copies, depth, ask
        self._layout = layout = own.layout
        self._lows, self._highs = (layout.by_place([float(getattr(g, end)) for g in genes]) for end in ("low", "high"))
        self._genes = genes
        self._set_moves(1)
        self._signs = np.random.default_rng(0).choice([-1, 1], len(copies))[copies]
        leads = copies == np.arange(len(copies))  # A gene that is all tied to others goes with them.
        free = [gene for gene in genes if leads[layout.span(gene.name)].any()]
        self.free = [gene.name for gene in free]
        self._candidates = [gene.name for gene in sorted(free, key=lambda g: -g.size) if _move_of(gene, own[gene.name])]
        self._unit = 1.0  # In centipawns, of a usual gene.
        self._grain = 0  # The greatest common divisor of the scores so far.
        self._answered = 0.0  # The share of questions. An engine that extends checks often has a better move.
        self.idle: list[str] = []  # The genes that change no score.
        self.faults: dict[str, str] = {}  # What went wrong with the engine, for each gene whose move broke it.

    def findings(self, play: Play, games_repeat: bool) -> Findings:
        """Raises SettingError and ProgramFault."""
        if (cells := len(np.unique(self._copies[self._copies >= 0]))) > MAX_CELLS:
            problem = f"{cells:,} weights pass the limit of {MAX_CELLS:,} that probing can tell apart."
            raise SettingError(("learning",), f"{problem} Name fewer under `learning.genes`.")
        games, rng = [play(self._own.vector, seed) for seed in range(_GAMES)], Random(0)
        boards = [board for game in games for board in _spaced(list(_calm_positions(game)), _FROM_A_GAME)]
        boards += [scattered_position(rng) for _ in range(_FEW_SCATTERED)]
        played = _spaced(list(filter(is_still, boards)) or boards, _SCREENED // 4)  # In a few games, much never varies.
        still = chain(played, filter(is_still, map(scattered_position, repeat(Random(1)))))
        sample = self._with_mirrors(list(islice(still, _SCREENED // 2)))[1]
        probed, findings, unit = self._sort(sample, boards, rng)
        clarity = min(unit, 1) / max(self._grain / 2, 1)
        if probed and clarity < _FAINT:  # As with millipawns, or rounded scores.
            self._set_moves(round(1 / clarity))
            self._unit = unit if unit < _FAINT else 1
            probed, findings, _ = self._sort(sample, boards, rng)
        if not probed and self.faults:
            name, fault = next(iter(self.faults.items()))
            raise ProgramFault(f"with other values of {name}, {fault}")
        if not findings or not findings.genes:
            problem = (
                "no gene adds to the engine's scores as a weight does, so there is nothing to learn from positions."
            )
            raise SettingError(("learning",), f"{problem} Name the evaluation's numbers, or remove `learning`.")
        if games_repeat:
            self.idle = self._idle([name for name in probed if name not in findings.genes], games, play)
        moved = self._layout.gene_of_place[self._mask([*findings.genes, *self.idle, *self.faults])]
        return replace(findings, genes=[self._layout.names[gene] for gene in np.unique(moved)])

    def _set_moves(self, times: int) -> None:
        self._moves, self._wide = (
            self._layout.by_place([float(_move_of(g, self._own[g.name], times, n)) for g in self._genes])[self._copies]
            for n in (1, _WIDE)
        )

    def _sort(
        self, sample: Sequence[Question], boards: Sequence[chess.Board], rng: Random
    ) -> tuple[list[str], Findings | None, float]:
        """Return the genes that were probed, the findings, and the centipawns of a usual gene's unit."""
        if not (linear := self._linear([], self._candidates, sample)):
            return [], None, 0
        if len(np.unique(self._copies[self._mask(linear)])) + _SPARE_PROBES > _PROBES:
            boards = [*boards, *(scattered_position(rng) for _ in range(round(_SCATTERED / max(self._answered, 0.5))))]
        factors = self._factors(linear, sample)
        findings, sizes = self._probe(self._probes(linear, factors), *self._with_mirrors(boards))
        shown = [np.max(sizes[self._mask([name])]) for name in findings.genes if name in linear]
        return [*linear, *factors], findings, float(np.median(shown)) if shown else _UNSEEN

    def _with_mirrors(self, boards: Sequence[chess.Board]) -> tuple[list[chess.Board], list[Question]]:
        """Return the boards that can be asked about, each followed by itself with the colours exchanged."""
        pairs = [[(one, question_for(one, self._depth)) for one in (board, board.mirror())] for board in boards]
        asked = [(one, question) for pair in pairs if pair[0][1] and pair[1][1] for one, question in pair if question]
        return [board for board, _ in asked], [question for _, question in asked]

    def _mask(self, names: Sequence[str]) -> NDArray[np.bool_]:
        is_named = self._layout.by_place([name in names for name in self._layout.names])
        return np.asarray(is_named[self._copies] & (self._copies >= 0))

    def _centre(self, moves: Vector) -> Vector:
        """Return the engine's own weights, drawn in from the ends of their ranges to leave room for these moves."""
        return np.where(moves > 0, np.clip(self._own.vector, self._lows + moves, self._highs - moves), self._own.vector)

    def _linear(self, kept: list[str], names: Sequence[str], questions: Sequence[Question]) -> list[str]:
        """Add those genes that act linearly together with the `kept`. They are tested in halves, to save builds."""
        try:
            if not names or self._is_straight([*kept, *names], questions):
                return [*kept, *names]
        except (ProgramFault, BuildFailed) as fault:  # As when an index leaves its array.
            if len(names) == 1:
                self.faults[names[0]] = str(fault)
        for half in (names[: len(names) // 2], names[len(names) // 2 :]) if len(names) > 1 else ():
            kept = self._linear(kept, half, questions)
        return kept

    def _factors(self, linear: Sequence[str], questions: Sequence[Question]) -> list[str]:
        """Return genes that act linearly while those that do so stay still, as the multiplier of a table does."""
        others = [name for name in reversed(self._candidates) if name not in (*linear, *self.faults)]
        cells = np.cumsum([len(np.unique(self._copies[self._mask([name])])) for name in others])
        return self._linear([], others[: np.count_nonzero(cells <= _MOST_FACTORS)], questions)

    def _is_straight(self, names: Sequence[str], questions: Sequence[Question]) -> bool:
        moves = self._wide * self._mask(names)
        centre = self._centre(moves)
        scores = np.array([self._ask(centre + way * moves * self._signs, questions) for way in (-1, 0, 1)])
        self._grain = math.gcd(self._grain, *scores[~np.isnan(scores)].astype(int).tolist())
        down, level, up = scores
        bends = np.abs(up + down - 2 * level) - np.abs(up - down) / 50
        bends = bends[~np.isnan(bends)]
        self._answered = max(self._answered, len(bends) / len(questions))
        most = _MOST_BENT * self._depth  # At each ply, a move of the weights may send the search down another line.
        return len(bends) > len(questions) / 10 and bool(np.mean(bends > max(_BEND, 2 * self._grain)) < most)

    def _idle(self, names: Sequence[str], games: Sequence[PlayedGame], play: Play) -> list[str]:
        """Return those genes that change nothing in some games, however far they move."""
        if not names:
            return []
        mask = self._mask(names)
        ends = [
            np.where(mask, np.where(way * self._signs > 0, self._highs, self._lows), self._own.vector)
            for way in (1, -1)
        ]
        try:
            if all(play(end, seed)[2:] == game[2:] for seed, game in enumerate(games) for end in ends):
                return list(names)
        except (ProgramFault, BuildFailed):
            pass
        halves = (names[: len(names) // 2], names[len(names) // 2 :]) if len(names) > 1 else ()
        return [name for half in halves for name in self._idle(half, games, play)]

    def _probes(self, linear: Sequence[str], factors: Sequence[str]) -> Probes:
        """The first probes each move one factor alone. It moves less rather than start away from its own value."""
        is_factor, own = self._mask(factors), self._own.vector
        mask, room = self._mask(linear) | is_factor, np.minimum(own - self._lows, self._highs - own)
        moves = np.where(is_factor, np.minimum(np.maximum(room, 1), self._moves), self._moves)
        firsts = np.unique(self._copies[mask])
        is_alone = is_factor[firsts, np.newaxis]
        count = min(int(np.count_nonzero(~is_alone)) + _SPARE_PROBES, _PROBES)
        signs = np.random.default_rng(0).choice([-1, 1], (len(firsts), count)) * ~is_alone
        signs = np.hstack([np.equal.outer(np.arange(len(firsts)), np.flatnonzero(is_alone)), signs])
        cells = np.where(mask, np.searchsorted(firsts, self._copies), -1)
        return Probes(self._centre(moves * mask), moves, cells, signs.astype(np.int8))

    def _probe(
        self, probes: Probes, boards: Sequence[chess.Board], questions: Sequence[Question]
    ) -> tuple[Findings, Vector]:
        """Return the findings, and the size of each place's feature."""
        signs, scores = probes.signs.astype(np.float64), probes.scores(self._ask, questions)
        kept = np.flatnonzero(np.repeat(is_answered(scores).reshape(-1, 2).all(axis=1), 2))
        scores, terms = scores[kept], terms_of(stacked([boards[number] for number in kept.tolist()]))
        is_whole = ~np.isnan(scores).any(axis=1)
        by_term, bias = sparse.csr_array((2 * PLACEMENTS, len(signs))), np.zeros(signs.shape[1])
        alone = np.count_nonzero(np.count_nonzero(signs, axis=1) == 1)
        if len(signs) - alone + _SPARE_PROBES > _PROBES:  # With fewer weights than probes, each position tells its own.
            by_term = placement_features(terms[is_whole], scores[is_whole], signs, probes.moves[probes.places])
            left = scores[is_whole] - terms[is_whole] @ (by_term @ signs)
            bias = np.median(left - left.mean(axis=1, keepdims=True), axis=0)
        left, gene_of_cell = scores - terms @ (by_term @ signs) - bias, self._layout.gene_of_place[probes.places]
        spread, posterior = fitted_posterior(left, men_on_placements(terms, by_term), signs, gene_of_cell)
        learnt = self._shown(by_cell := terms @ by_term + sparse.csr_array(posterior.features()), gene_of_cell)
        is_told = not posterior.unknowns() and learnt == self._shown(terms @ by_term, gene_of_cell)
        needed = 1 if is_told and not alone else alone + posterior.unknowns() + _SPARE_PROBES
        features = probes.per_unit(by_cell)
        pairs = [colour_pairs(features[::2], features[1::2], self._own.vector), *mirror_pairs(self._own)]
        folds = folding(pairs, self._mask(learnt) & (self._copies == np.arange(len(self._copies))))
        sizes = self._unit * _typical_sizes(features @ folds / self._unit, self._layout.gene_of_place)
        probes = replace(probes, signs=probes.signs[:, :needed])
        return Findings(self._depth, learnt, probes, by_term, bias[:needed], spread, folds, sizes), _sizes(features)

    def _shown(self, features: sparse.csr_array, gene_of_cell: NDArray[np.int32]) -> list[str]:
        times = np.bincount(gene_of_cell, (abs(features) > 1).sum(axis=0), len(self._layout.names))
        return [name for name, count in zip(self._layout.names, times, strict=True) if count >= _SEEN]


def _move_of(gene: Gene, values: Vector, units: int = 1, times: int = 1) -> float:
    """Return a change that moves a score by a few centipawns of so many `units`, or 0 if the gene has no room."""
    room, size = (gene.high - gene.low) / 2, float(np.median(np.abs(values)))
    if gene.kind == "real":
        usual = float(np.median(np.abs(np.extract(values, values)))) if np.any(values) else room  # Less than a king.
        return min(times * units * (_MOVE if size >= 10 else min(room, 3 * usual) / 20), room)
    return 0 if gene.kind == "choice" else min(times * max(units * _MOVE, size // 200), int(room))


def _spaced(items: Sequence[Item], most: int) -> Sequence[Item]:
    return items[:: math.ceil(len(items) / most) | 1]


def _calm_positions(game: PlayedGame) -> Iterator[chess.Board]:
    board = game.board.copy()
    for _ in game.scores:
        board.pop()
        if is_calm(board):
            yield board.copy(stack=False)


def _sizes(features: sparse.csr_array) -> Vector:
    return np.asarray((features**2).sum(axis=0) / np.maximum(abs(features).sum(axis=0), 1e-9))


def _typical_sizes(features: sparse.csr_array, gene_of_place: NDArray[np.int32]) -> Vector:
    """Return the size of each place's feature, where that is far from 1. It is at least the usual one of its gene."""
    sizes = _sizes(features)
    for gene in np.unique(gene_of_place[is_seen := sizes > 0]):
        places = gene_of_place == gene
        sizes[places] = np.maximum(sizes[places], np.median(sizes[places & is_seen]))
    return np.where((sizes > 3) | ((sizes < 0.1) & (sizes > 0)), sizes, 1.0)
