"""One game under a referee, who asks each contestant for its moves. This serves players that search, and programs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.errors import shown
from engine.external.pipes import Subprocess
from engine.gtp.client import GtpClient
from engine.kernels.bits import first_bit, without_first
from engine.kernels.jit import compiled
from engine.kernels.rng import Rng, seed_rng
from engine.othello.board import COLOUR_NAMES, Board, read_square, square_name
from engine.othello.evaluation.evaluate import Position, set_position
from engine.othello.rules import BLACK, PASS
from engine.othello.selfplay import advance, random_move

# Given the board and the squares played so far, it returns a legal square, or None to resign.
Contestant = Callable[[Board, Sequence[int]], int | None]

_START = Position()
set_position(_START, *Board())


class Outcome(NamedTuple):
    squares: bytes
    lead: int  # Black's. A resignation counts as the whole board.


def referee(black: Contestant | None, white: Contestant | None, seed: int, opening_moves: int) -> Outcome:
    """A side without a contestant plays at random. A seed gives the same random moves as in `play_one_ply`."""
    position, rng, squares = Position.from_buffer_copy(_START), Rng(), bytearray()
    seed_rng(rng, seed)
    while position.moves:
        contestant = black if position.colour == BLACK else white
        if contestant is None or len(squares) < opening_moves:
            square: int | None = random_move(position.moves, rng)
        elif without_first(position.moves):
            square = contestant(Board(position.player, position.opponent, position.colour), squares)
        else:
            square = first_bit(position.moves)
        if square is None:
            return Outcome(bytes(squares), -64 * position.colour)
        squares.append(square)
        compiled(advance)(position, square)
    return Outcome(bytes(squares), Board(position.player, position.opponent, position.colour).black_lead)


class GtpOpponent(GtpClient):
    """A GTP engine, as a contestant for one game. A breach of the protocol raises ProgramFault."""

    def __init__(self, program: Subprocess, seconds: float) -> None:
        super().__init__(program, seconds)
        self._board, self._moves_known = Board(), 0
        for command in ("boardsize 8", "clear_board"):
            self.ask(command)

    def __call__(self, board: Board, squares: Sequence[int]) -> int | None:
        for known in squares[self._moves_known :]:
            self._tell_of_pass()
            self._tell(known)
        self._tell_of_pass()
        answer = self.ask(f"genmove {COLOUR_NAMES[board.colour].lower()}")
        if answer.lower() == "resign":
            return None
        square = read_square(answer)
        if square is None or not board.is_legal(square):
            raise self._program.fault(f"made the illegal move {shown(answer)} on the board {board}")
        self._board, self._moves_known = board.after(square), len(squares) + 1
        return square

    def _tell_of_pass(self) -> None:
        if self._board.must_pass:
            self._tell(PASS)

    def _tell(self, square: int) -> None:
        """Some engines need to be told of a pass, and GRhino refuses it."""
        self.ask(f"play {COLOUR_NAMES[self._board.colour].lower()} {square_name(square)}", may_fail=square == PASS)
        self._board = self._board.after(square)
