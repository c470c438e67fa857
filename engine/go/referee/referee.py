"""One game under a referee, who asks each contestant for its moves."""

from collections.abc import Sequence

from engine.go.referee.contestants import Contestant, Forfeit, GtpEngine
from engine.go.rules.board import BLACK, EMPTY, remove_chain
from engine.go.rules.moves import Flood, black_lead
from engine.go.rules.state import PASSED, REPEATED, WAITING, GameState, Outcome, make_move, start_game

_HOPELESS = 0.15  # A win rate.


def referee(
    state: GameState, contestants: Sequence[Contestant], seed: int, komi: float, adjudicate: bool = False
) -> Outcome:
    """Play a game, whose moves stay in `state`."""
    start_game(state, seed)
    board, seen = state.board, set[bytes]()
    while state.ending == WAITING:
        mover, other = contestants[:: 1 if board.to_move == BLACK else -1]
        defeat = board.size**2 * (-1 if board.to_move == BLACK else 1)
        if board.has_ko_rule:
            seen.add(bytes(board.stone))
        try:
            point = mover.move(state, seen)
        except Forfeit as forfeit:
            return Outcome(defeat, f"move {state.move_count + 1}: {forfeit}")
        if point is None:
            return Outcome(defeat, resigned=True)
        if adjudicate and _agree_on_defeat(mover, other):  # The sooner, the wider the margin.
            return Outcome(defeat * board.empty_count / board.size**2, resigned=True)
        make_move(state, point)
    if state.ending == PASSED and any(isinstance(contestant, GtpEngine) for contestant in contestants):
        _remove_dead_stones(state, contestants)
    return Outcome(0 if state.ending == REPEATED else black_lead(board, Flood()) - komi)


def _agree_on_defeat(mover: Contestant, other: Contestant) -> bool:
    return mover.win_rate is not None and mover.win_rate < _HOPELESS and (other.win_rate or 0) > 1 - _HOPELESS


def _remove_dead_stones(state: GameState, contestants: Sequence[Contestant]) -> None:
    """A GTP engine may pass and leave them on the board, so the chains that both sides call dead are taken off."""
    for point in set.intersection(*(contestant.dead_stones(state) for contestant in contestants)):
        if state.board.stone[point] != EMPTY:
            remove_chain(state.board, state.board.chain[point])
