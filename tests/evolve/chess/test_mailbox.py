"""The quick filter against python-chess, which must agree on every move and every ending."""

from random import Random

import chess
import pytest

from evolve.chess.mailbox import Mailbox

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "1r2k2r/8/8/8/8/8/8/R4KR1 w GAhb - 80 1",
    "k7/2K5/8/8/1B6/8/7p/7R w - - 0 1",
]


def is_over(board):
    return any([board.outcome(), board.is_fifty_moves(), board.is_repetition()])


@pytest.mark.parametrize("fen", STARTS)
def test_it_takes_the_moves_that_python_chess_takes_and_misses_no_ending(fen):
    rng = Random(1)
    for _ in range(4):
        board = chess.Board(fen, chess960="GA" in fen)
        game = Mailbox(board)
        while not is_over(board) and board.ply() < 80:
            men = list(board.piece_map())
            tries = [chess.Move(rng.choice(men), rng.randrange(64), rng.choice([None] * 9 + [5])) for _ in range(12)]
            for move in [*tries, *board.pseudo_legal_moves]:
                if not board.is_legal(move):
                    with pytest.raises(ValueError, match=r"uci|null"):
                        game.play(move.uci())
            board.push(move := rng.choice(list(board.legal_moves)))
            assert game.play(move.uci()) == move.uci()
            assert game.may_be_over() or not is_over(board)
        assert (game.board.fen(), game.board.move_stack) == (board.fen(), board.move_stack)


@pytest.mark.parametrize(
    ("fen", "opening", "last"),
    [
        ("4k2r/8/8/8/8/8/8/R3K3 w - - 0 1", "a1a2 h8h7 a2a1 h7h8 a1a2 h8h7 a2a1", "h7h8"),
        ("4k2r/8/8/8/8/8/8/R3K3 w - - 98 1", "a1a2", "h8h7"),
        ("4k3/8/8/8/8/8/3r4/N3K3 w - - 0 1", "", "e1d2"),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 0 1", "", "a1a8"),  # The king can't step back along the rook's line.
        ("k7/2K5/8/8/8/8/8/2B5 w - - 0 1", "", "c1e3"),
    ],
)
def test_each_kind_of_ending_is_noticed(fen, opening, last):
    board = chess.Board(fen)
    for move in opening.split():
        board.push_uci(move)
    game = Mailbox(board)
    assert game.may_be_over() == board.is_insufficient_material()
    game.play(last)
    assert game.may_be_over()
    assert is_over(game.board)
