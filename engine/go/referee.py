"""One game under a referee, who asks outside programs for their moves and holds them to the contest's rules."""

from typing import NamedTuple

from engine.errors import shown
from engine.game import Pairing, Player, Program
from engine.go.board import BLACK, EMPTY, PASS, Board
from engine.go.contest import format_move, format_position, read_move
from engine.go.rules import is_legal
from engine.go.selfplay import OUTSIDE, RANDOM, REPEATED, STATIC, WAITING, Bout, Seat, continue_bout, play_bout
from engine.go.tally import table_of
from engine.processes import ProgramFault, ask_once

# To check that it is deterministic, a program is asked twice on its first moves and on every tenth.
_FIRST_MOVES_CHECKED, _CHECK_EVERY = 3, 10


class Outcome(NamedTuple):
    lead: float  # Black's, after komi. A forfeit or a resignation counts as the whole board.
    forfeit: str = ""
    resigned: bool = False


def referee(bout: Bout, pairing: Pairing, komi: float, move_seconds: float) -> Outcome:
    """Play the game, whose moves stay in `bout`."""
    black, white = map(_seat, pairing.players)
    play_bout(bout, black, white, pairing.seed)
    while bout.ending == WAITING:
        board, turn = bout.board, (bout.move_count - bout.opening_moves) // 2
        program = pairing.players[board.to_move - BLACK].program
        assert program
        try:
            point = _ask(program, board, move_seconds)
            if turn < _FIRST_MOVES_CHECKED or turn % _CHECK_EVERY == 0:
                _ask_again(program, board, move_seconds, point)
        except ProgramFault as fault:
            whole_board = board.size**2
            return Outcome(
                -whole_board if board.to_move == BLACK else whole_board, f"move {bout.move_count + 1}: {fault}"
            )
        continue_bout(bout, black, white, point)
    return Outcome(0 if bout.ending == REPEATED else bout.black_lead - komi)


def _seat(player: Player) -> Seat:
    if player.weights is not None:
        return Seat(kind=STATIC, table=table_of(player.weights))
    return Seat(kind=OUTSIDE if player.program else RANDOM)


def _ask(program: Program, board: Board, seconds: float) -> int:
    output = ask_once(program, format_position(board), seconds)
    point = read_move(output, board.size)
    if point is None:
        raise ProgramFault(
            f"gave the illegal answer {shown(output.strip())}, which is no point of the board and no pass"
        )
    if point != PASS and not is_legal(board, point):
        why = "a suicide" if board.stone[point] == EMPTY else "on an occupied point"
        raise ProgramFault(f"made the illegal move {format_move(point)}, {why}")
    return point


def _ask_again(program: Program, board: Board, seconds: float, first: int) -> None:
    second = _ask(program, board, seconds)
    if second != first:
        raise ProgramFault(f"is not deterministic: one position got {format_move(first)}, then {format_move(second)}")
