"""Othello over GTP, as GRhino and Quarry speak it: a1 is at the top left, and nobody needs to be told of a pass."""

from engine.errors import InputError
from engine.genes import Weights
from engine.gtp.protocol import SYNTAX_ERROR, BaseSession, read_colour, read_count, read_number
from engine.othello.board import Board, drawing, final_score, read_square, square_name
from engine.othello.options import Lookahead
from engine.othello.rules import BLACK, PASS, WHITE
from engine.othello.search.searcher import Searcher

_GAME_NAMES = ("othello", "reversi")


class OthelloSession(BaseSession):
    def __init__(self, weights: Weights, lookahead: Lookahead) -> None:
        super().__init__()
        self._weights, self._lookahead, self._searcher = weights, lookahead, Searcher()
        self._boards = [Board()]

    def on_list_games(self) -> str:
        return "Othello"

    def on_set_game(self, name: str) -> None:
        if name.lower() not in _GAME_NAMES:
            raise InputError("unsupported game")

    def on_boardsize(self, size: str) -> None:
        if read_count(size) != 8:
            raise InputError("unacceptable size")
        self.on_clear_board()

    def on_clear_board(self) -> None:
        self._boards = [Board()]

    def on_komi(self, komi: str) -> None:
        """Othello has none."""
        read_number(komi)

    def on_time_settings(self, main: str, period: str, stones: str) -> None:
        """The depth is fixed, so that a session repeats exactly."""

    def on_time_left(self, colour: str, seconds: str, stones: str) -> None:
        """See `on_time_settings`."""

    def on_play(self, colour: str, vertex: str) -> None:
        board, square = self._board_for(colour), read_square(vertex)
        if square is None:
            raise InputError(SYNTAX_ERROR)
        if board is None or not board.is_legal(square):
            raise InputError("illegal move")
        self._boards.append(board.after(square))

    def on_genmove(self, colour: str) -> str:
        """A side whose turn it isn't passes."""
        vertex = self.on_reg_genmove(colour)
        if self._board_for(colour):
            self.on_play(colour, vertex)
        return vertex

    def on_reg_genmove(self, colour: str) -> str:
        board = self._board_for(colour)
        square = self._searcher.move(board, self._weights, self._lookahead) if board else PASS
        return "pass" if square == PASS else square_name(square).upper()

    def on_undo(self) -> None:
        if len(self._boards) == 1:
            raise InputError("cannot undo")
        self._boards.pop()

    def on_showboard(self) -> str:
        return "\n" + drawing(self._boards[-1])

    def on_final_score(self) -> str:
        if not self._boards[-1].is_over:
            raise InputError("cannot score")
        return final_score(self._boards[-1].black_lead)

    def _board_for(self, colour: str) -> Board | None:
        """Return the board with that side to move, if it is its turn now or after a forced pass."""
        side = BLACK if read_colour(colour) == 1 else WHITE
        return next(
            (board for board in (self._boards[-1], self._boards[-1].for_next_move()) if board.colour == side), None
        )
