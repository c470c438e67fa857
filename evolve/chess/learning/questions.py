"""Getting a static evaluation out of UCI, which only has searches.

To ask about a quiet position, take back a made-up last move that captured a loose piece. That capture is by far the
best move under any likely weights, so a search to depth 1 gives the evaluation of the position that it leads to.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import chess

USUAL_VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 300, chess.ROOK: 500, chess.QUEEN: 900, chess.KING: 0}

_FULL_SET = {chess.QUEEN: 1, chess.ROOK: 2, chess.BISHOP: 2, chess.KNIGHT: 2}  # The most valuable first.


class Question(NamedTuple):
    position: str  # The words of `position`.
    move: str  # An answer counts only if this is its best move.
    sign: int  # 1 if White moves.


def question_for(board: chess.Board, depth: int) -> Question | None:
    """For a deeper search, take back a whole exchange on one square. Return None if there is no room for one."""
    board = board.copy(stack=False)
    board.ep_square, board.halfmove_clock = None, 0
    movers = board.occupied_co[not board.turn] & ~board.castling_rights
    movers &= ~board.kings if board.has_castling_rights(not board.turn) else chess.BB_ALL
    for square in (*chess.scan_forward(movers & ~board.pawns), *chess.scan_forward(movers & board.pawns)):
        for root, move in _before_captures(board, square, depth, is_last=True):
            return Question(f"fen {root.fen()}", move.uci(), 1 if root.turn == chess.WHITE else -1)
    return None


def _before_captures(
    board: chess.Board, square: int, count: int, is_last: bool = False
) -> Iterator[tuple[chess.Board, chess.Move]]:
    """The last capture of an exchange wins a minor piece, so that the one before it, which wins more, is worth it."""
    capturer, loser = board.piece_at(square), board.turn
    assert capturer
    if board.is_attacked_by(capturer.color, square):  # Another capture would be as good.
        return
    spare = [kind for kind in _FULL_SET if _has_room_for(board, kind, loser)]
    victims = spare if count == 1 and is_last else [k for k in spare if (k >= chess.ROOK) != is_last]
    backward = chess.BB_PAWN_ATTACKS[loser][square] & ~chess.BB_BACKRANKS
    origins = backward if capturer.piece_type == chess.PAWN else board.attacks_mask(square)
    for victim in victims:
        for origin in chess.scan_forward(origins & ~board.occupied):
            root = board.copy(stack=False)
            root.set_piece_at(origin, capturer)
            root.set_piece_at(square, chess.Piece(victim, loser))
            root.turn = capturer.color
            if root.is_check() or root.was_into_check():
                continue
            if count == 1:
                yield root, chess.Move(origin, square)
            else:
                yield from _before_captures(root, square, count - 1)


def _has_room_for(board: chess.Board, kind: int, colour: bool) -> bool:
    """Some engines refuse more men than promotions could have made."""
    counts = {each: board.pieces_mask(each, colour).bit_count() + (each == kind) for each in _FULL_SET}
    promoted = sum(max(counts[each] - usual, 0) for each, usual in _FULL_SET.items())
    return promoted + board.pieces_mask(chess.PAWN, colour).bit_count() <= 8


def is_calm(board: chess.Board) -> bool:
    """Would the side to move lose material by each of its captures? Then a quiescence search stands pat."""
    seventh = chess.BB_RANK_7 if board.turn == chess.WHITE else chess.BB_RANK_2
    if board.is_check() or board.pieces_mask(chess.PAWN, board.turn) & seventh:
        return False
    for move in board.generate_legal_captures():
        capturer, victim = (
            USUAL_VALUES[board.piece_type_at(at) or chess.PAWN] for at in (move.from_square, move.to_square)
        )
        if capturer <= victim or not board.is_attacked_by(not board.turn, move.to_square):
            return False
    return True


def is_still(board: chess.Board) -> bool:
    """Has the side to move no capture and no check? Many a quiescence search tries both, if the weights favour them."""
    return not any(board.is_capture(move) or board.gives_check(move) for move in board.legal_moves)


def scattered_position(rng: Random) -> chess.Board:
    """Scatter men so that none attacks an enemy or can check. These cover every square and phase, as games don't."""
    share, board = rng.choice((0.3, 0.6, 0.95)), chess.Board.empty()
    men = "Kk" + "".join(man + man.lower() for man in "QRRBBNNPPPPPPP" if rng.random() < (0.6 if man == "Q" else share))
    for place, man in enumerate(men):
        if place > 1 and rng.random() < (0.25 if man in "Qq" else 0.12):
            continue
        for _ in range(12):
            if board.piece_at(square := rng.randrange(8, 56) if man in "Pp" else rng.randrange(64)) is None:
                board.set_piece_at(square, piece := chess.Piece.from_symbol(man))
                enemy = not piece.color
                if not (board.attacks_mask(square) & board.occupied_co[enemy] or board.is_attacked_by(enemy, square)):
                    break
                board.remove_piece_at(square)
    board.turn = rng.random() < 0.5
    is_open = board.is_valid() and board.pawns and is_calm(board) and any(board.legal_moves)
    return board if is_open and not _has_safe_check(board) else scattered_position(rng)


def _has_safe_check(board: chess.Board) -> bool:
    safe = (move for move in board.legal_moves if not board.is_attacked_by(not board.turn, move.to_square))
    return any(map(board.gives_check, safe))
