"""A quick filter in front of python-chess, which would take longer over a move than a shallow search does.

It only ever says that a move is surely legal, or that a game is surely not over. python-chess decides all the rest.
"""

import sys
from functools import cache
from typing import NamedTuple

import chess

_EMPTY = "."
_MEN = ("pnbrqk", "PNBRQK")  # By colour.
_LINES = [(files, ranks) for files in (-1, 0, 1) for ranks in (-1, 0, 1) if files or ranks]
_JUMPS = [(files, ranks) for files in (-2, -1, 1, 2) for ranks in (-2, -1, 1, 2) if abs(files) != abs(ranks)]

_Ray = tuple[tuple[chess.Square, str], ...]  # Squares outward from one, each with the men that attack it from there.


class _Path(NamedTuple):
    move: chess.Move
    between: tuple[chess.Square, ...]
    movers: str  # The men that may go this way to an empty square,
    captors: str  # and those that may capture this way. Neither castles, promotes or takes en passant.


class Mailbox:
    """A game, with a letter for each square."""

    def __init__(self, opening: chess.Board) -> None:
        self._board, self._unpushed = opening.root(), list[chess.Move]()
        self._placements: list[str] = []  # Since the last capture or pawn's move.
        self._copy_board()
        for move in opening.move_stack:
            self.play(move.uci())

    @property
    def board(self) -> chess.Board:
        for move in self._unpushed:
            self._board.push(move)
        self._unpushed.clear()
        return self._board

    def play(self, text: str) -> str:
        """Make a move, and return it as UCI spells it. Raises ValueError, and then nothing has changed."""
        if self._play_plain(_path(text)):
            return text
        self._board.push(move := self.board.parse_uci(text))
        self._copy_board()
        return move.uci()

    def may_be_over(self) -> bool:
        placement = self._placements[-1]
        return (
            self._halfmove_clock >= 100
            or self._placements.count(placement) >= 3
            or not placement.strip(".KkBbNn")
            or not self._king_can_step()
        )

    def _copy_board(self) -> None:
        board = self._board
        self._men = [_EMPTY] * 64
        for square, piece in board.piece_map().items():
            self._men[square] = piece.symbol()
        self._kings = [self._men.index(men[-1]) for men in _MEN]
        self.turn, self._halfmove_clock = board.turn, board.halfmove_clock
        self._placements.append("".join(self._men))

    def _play_plain(self, path: _Path) -> bool:
        men, turn, (move, between, movers, captors) = self._men, self.turn, path
        origin, target = move.from_square, move.to_square
        man, victim = men[origin], men[target]
        if man not in _MEN[turn] or victim in _MEN[turn] or man not in (movers if victim == _EMPTY else captors):
            return False
        for square in between:
            if men[square] != _EMPTY:
                return False
        king = target if origin == self._kings[turn] else self._kings[turn]
        men[origin], men[target] = _EMPTY, man
        if self._is_attacked(king):
            men[origin], men[target] = man, victim
            return False
        self._kings[turn], self.turn = king, not turn
        self._halfmove_clock += 1
        if victim != _EMPTY or man in "Pp":
            self._halfmove_clock, self._placements = 0, []
        self._placements.append("".join(men))
        self._unpushed.append(move)
        return True

    def _king_can_step(self) -> bool:
        men, own, king = self._men, _MEN[self.turn], self._kings[self.turn]
        men[king], can_step = _EMPTY, False
        for square in _NEIGHBOURS[king]:
            if can_step := men[square] not in own and not self._is_attacked(square):
                break
        men[king] = own[-1]
        return can_step

    def _is_attacked(self, target: chess.Square) -> bool:
        """By the side that is not to move."""
        men = self._men
        for ray in _RAYS[not self.turn][target]:
            for square, attackers in ray:
                if (man := men[square]) != _EMPTY:
                    if man in attackers:
                        return True
                    break
        return False


@cache
def _path(text: str) -> _Path:
    """Raises ValueError."""
    if not (move := chess.Move.from_uci(text)):
        raise ValueError("a null move")
    origin, target = move.from_square, move.to_square
    captors = "" if move.promotion or move.drop else "".join(_attackers(men, origin, target) for men in _MEN)
    movers = captors.replace("p", "").replace("P", "")
    if captors and 8 <= target < 56:
        movers += "P" * (target - origin in (8, 16 if origin < 16 else 8))
        movers += "p" * (origin - target in (8, 16 if origin >= 48 else 8))
    between = tuple(chess.SquareSet.between(origin, target))
    return _Path(move, between, movers, captors if 8 <= target < 56 else movers)


def _attackers(men: str, origin: chess.Square, target: chess.Square) -> str:
    """Return those of one side's men that attack `target` from `origin` on an empty board."""
    straight = chess.BB_RANK_ATTACKS[origin][0] | chess.BB_FILE_ATTACKS[origin][0]
    diagonal, pawns = chess.BB_DIAG_ATTACKS[origin][0], chess.BB_PAWN_ATTACKS[men.isupper()][origin]
    reaches = (
        pawns,
        chess.BB_KNIGHT_ATTACKS[origin],
        diagonal,
        straight,
        diagonal | straight,
        chess.BB_KING_ATTACKS[origin],
    )
    return sys.intern("".join(man for man, reach in zip(men, reaches, strict=True) if reach >> target & 1))


def _rays(men: str, target: chess.Square) -> tuple[_Ray, ...]:
    rays = []
    for (files, ranks), length in [*((line, 7) for line in _LINES), *((jump, 1) for jump in _JUMPS)]:
        points = ((target % 8 + files * step, target // 8 + ranks * step) for step in range(1, length + 1))
        squares = [chess.square(file, rank) for file, rank in points if 0 <= file < 8 and 0 <= rank < 8]
        rays.append(tuple((square, _attackers(men, square, target)) for square in squares))
    return tuple(filter(None, rays))


_RAYS = [[_rays(men, square) for square in chess.SQUARES] for men in _MEN]  # By the attackers' colour.
_NEIGHBOURS = [tuple(chess.SquareSet(squares)) for squares in chess.BB_KING_ATTACKS]
