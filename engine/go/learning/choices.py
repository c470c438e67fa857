"""Go's examples for learning the prior: a search's visit counts (expert iteration), or the moves of recorded games."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.genes import Weights
from engine.go.formats.transcript import Transcript, Turn
from engine.go.genes.prior import PRIOR_TABLES
from engine.go.rules.board import NOWHERE, PASS, POINTS, Board, empty_board
from engine.go.rules.moves import play
from engine.go.search.prior import Prior, RatedMoves, rate_moves, set_weights
from engine.kernels.jit import compiled
from engine.kernels.structs import first_of
from engine.learning import ChoiceExamples, Features

# The targets are the visit counts to this power, a temperature of 1/3. A small search gives many of its visits to
# moves that it only tries, and a prior that copied those would grow flat.
_SHARPNESS = 3

_POSITIONS_A_BATCH = 32


def choice_examples(transcripts: Sequence[Transcript], weights: Weights) -> Iterator[ChoiceExamples]:
    """Give each position with its last moves and, since the contest hides them, without.

    A position is left out if the search would try none of the moves that were chosen there.
    """
    first_cell, batch = weights.layout.starts[PRIOR_TABLES[0].name], _Batch()
    with_last_moves = [game for game in transcripts if game.shows_last_moves]
    views = rated_positions(transcripts, weights, True), rated_positions(with_last_moves, weights, False)
    for moves, turn in itertools.chain(*views):
        batch.add(moves, turn)
        if len(batch.targets) == _POSITIONS_A_BATCH:
            yield batch.examples(first_cell)
            batch = _Batch()
    if batch.targets:
        yield batch.examples(first_cell)


def rated_positions(
    transcripts: Iterable[Transcript], weights: Weights, hides_last_moves: bool
) -> Iterator[tuple[RatedMoves, Turn]]:
    """Yield each turn that has choices, with the prior's view of its position, which the next one overwrites."""
    priors: dict[int, Prior] = {}
    for game in transcripts:
        if game.size not in priors:
            set_weights(priors.setdefault(game.size, Prior()), weights, game.size)
        prior, board, known = priors[game.size], empty_board(game.size), (PASS, PASS)
        for turn in game.turns:
            if turn.colour != board.to_move:
                board.to_move, board.ko, known = turn.colour, NOWHERE, (PASS, PASS)
            last, own_last = known if game.shows_last_moves and not hides_last_moves else (PASS, PASS)
            compiled(_rate_and_play)(prior, board, last, own_last, turn.move, bool(turn.choices))
            known = turn.move, known[0]
            if turn.choices:
                yield prior.moves, turn


def _rate_and_play(prior: Prior, board: Board, last: int, own_last: int, move: int, should_rate: bool) -> None:
    if should_rate:
        rate_moves(prior, board, last, own_last)
    play(board, move)


class _Batch:
    def __init__(self) -> None:
        self.targets: list[NDArray[np.float64]] = []
        self._rows: list[tuple[NDArray[Any], ...]] = []
        self._entry_count = 0

    def add(self, moves: RatedMoves, turn: Turn) -> None:
        counts = np.zeros(POINTS)
        counts[list(turn.choices)] = list(turn.choices.values())
        counts = counts[first_of(moves.points, moves.count)] ** _SHARPNESS
        if total := counts.sum():
            self.targets.append(counts / total)
            ends, offsets = first_of(moves.row_ends, moves.count), first_of(moves.evolved_parts, moves.count)
            entries = first_of(moves.cells, moves.entry_count), first_of(moves.amounts, moves.entry_count)
            self._rows.append((ends + self._entry_count, offsets, *entries))
            self._entry_count += moves.entry_count

    def examples(self, first_cell: int) -> ChoiceExamples:
        ends, offsets, cells, amounts = map(np.concatenate, zip(*self._rows, strict=True))
        features = Features(np.concatenate([[0], ends]), cells + first_cell, amounts, offsets)
        return ChoiceExamples(features, np.cumsum([0, *map(len, self.targets)]), np.concatenate(self.targets))
