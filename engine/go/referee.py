"""One game under a referee, who asks each contestant for its moves."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.go.board import BLACK, EMPTY, remove_chain
from engine.go.contestants import Contestant, Forfeit, GtpEngine
from engine.go.rules import Flood, black_lead
from engine.go.selfplay import PASSED, REPEATED, WAITING, Bout, make_move, open_bout

_HOPELESS = 0.15  # A win rate.


class Outcome(NamedTuple):
    lead: float  # Black's, after komi. A forfeit or a resignation counts as the whole board.
    forfeit: str = ""
    resigned: bool = False


def referee(bout: Bout, contestants: Sequence[Contestant], seed: int, komi: float, adjudicate: bool = False) -> Outcome:
    """Play a game, whose moves stay in `bout`."""
    open_bout(bout, seed)
    board, seen = bout.board, set[bytes]()
    while bout.ending == WAITING:
        mover, other = contestants[:: 1 if board.to_move == BLACK else -1]
        defeat = board.size**2 * (-1 if board.to_move == BLACK else 1)
        if board.has_ko_rule:
            seen.add(bytes(board.stone))
        try:
            point = mover.move(bout, seen)
        except Forfeit as forfeit:
            return Outcome(defeat, f"move {bout.move_count + 1}: {forfeit}")
        if point is None:
            return Outcome(defeat, resigned=True)
        if adjudicate and _agree_on_defeat(mover, other):  # The sooner, the wider the margin.
            return Outcome(defeat * board.empty_count / board.size**2, resigned=True)
        make_move(bout, point)
    if bout.ending == PASSED and any(isinstance(contestant, GtpEngine) for contestant in contestants):
        _remove_dead_stones(bout, contestants)
    return Outcome(0 if bout.ending == REPEATED else black_lead(board, Flood()) - komi)


def _agree_on_defeat(mover: Contestant, other: Contestant) -> bool:
    return mover.win_rate is not None and mover.win_rate < _HOPELESS and (other.win_rate or 0) > 1 - _HOPELESS


def _remove_dead_stones(bout: Bout, contestants: Sequence[Contestant]) -> None:
    """A GTP engine may pass and leave them on the board, so the chains that both sides call dead are taken off."""
    for point in set.intersection(*(contestant.dead_stones(bout) for contestant in contestants)):
        if bout.board.stone[point] != EMPTY:
            remove_chain(bout.board, bout.board.chain[point])
