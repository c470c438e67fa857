import io
from random import Random
from types import SimpleNamespace

import chess
import chess.pgn
import pytest

from engine.external.processes import ProgramFault, ProgramTimeout
from engine.game import Pairing, Player
from evolve.chess.clock import Clock, TimeControl
from evolve.chess.protocol import Reply
from evolve.chess.referee import ON_TIME, Adjudication, Seat, adjudicated, as_pgn, ending_by_rule, play_game


class Scripted:
    """Plays the moves that it is given, for both sides, and takes `seconds` over each."""

    program = SimpleNamespace(fault=ProgramFault)

    def __init__(self, moves, score=0, seconds=0):
        self.moves, self.score, self.seconds, self.now, self.heard = moves.split(), score, seconds, 0, []

    def think(self, position, limit, seconds):
        self.heard.append((position, limit))
        if self.seconds > seconds:
            raise ProgramTimeout
        self.now += self.seconds
        return Reply(self.moves.pop(0), self.score)


def play(engine, fen=chess.STARTING_FEN, clocks=(None, None), **rules):
    return play_game(chess.Board(fen), [Seat(engine, "", 10**6, clock) for clock in clocks], Adjudication(**rules))


def test_a_long_game_is_sent_from_its_last_capture_or_pawns_move():
    board, rng = chess.Board(), Random(2)
    while board.ply() < 340:
        board.push(rng.choice(list(board.legal_moves)))
        if board.is_game_over() or board.is_repetition() or board.halfmove_clock > 90:
            board.reset()
    play(engine := Scripted(" ".join(move.uci() for move in board.move_stack), score=50), max_moves=170)
    last, _ = engine.heard[-1]
    fen, _, moves = last.removeprefix("fen ").partition(" moves ")
    sent = chess.Board(fen)
    assert sent.halfmove_clock == 0
    for move in moves.split():
        sent.push_uci(move)
    board.pop()
    assert sent.fen() == board.fen()
    assert max(len(position) for position, _ in engine.heard) <= 1500


@pytest.mark.parametrize(
    ("scores", "ending"),
    [([0, 900, 900, 900, 900], 1), ([-900] * 4, -1), ([900, None, 900, 900], None), ([5] * 8, 0), ([5] * 7, None)],
)
def test_adjudication_needs_both_engines_to_agree_for_long_enough(scores, ending):
    found = adjudicated(scores, len(scores), Adjudication(resign_moves=2, draw_moves=2, draw_after=4))
    assert (found and found.white_lead) == ending


def test_a_draw_is_adjudicated_from_a_move_number_and_not_from_the_end_of_the_book():
    played = play(Scripted("a2a3 a7a6 b2b3 b7b6"), chess.STARTING_FEN[:-1] + "30", draw_after=9, draw_moves=1)
    assert (len(played.scores), played.ending.reason) == (2, "adjudication")


def test_a_promotion_may_be_in_capitals_and_is_passed_on_in_lower_case():
    engine = Scripted("a7a8Q h7h6")
    assert play(engine, "8/P6k/8/8/8/8/8/K7 w - - 0 1", max_moves=1).board.piece_at(chess.A8).symbol() == "Q"
    assert engine.heard[1][0] == "fen 8/P6k/8/8/8/8/8/K7 w - - 0 1 moves a7a8q"


@pytest.mark.parametrize("move", ["a7a8", "0000", "(none)", "a1a3"])
def test_an_illegal_move_is_the_engines_fault(move):
    with pytest.raises(ProgramFault, match="illegal move"):
        play(Scripted(move), "8/P6k/8/8/8/8/8/K7 w - - 0 1")


def test_games_end_exactly_where_python_chess_says_that_they_do():
    rng, reasons = Random(1), set()
    for fen in ["6k1/5p2/8/3Q4/8/8/1p3P2/1R4K1 w - - 80 1", "k7/2K1p3/8/4P3/1B6/8/7p/7R w - - 70 1"] * 15:
        board = chess.Board(fen)
        while not (ending := ending_by_rule(board)):
            assert not any([board.outcome(), board.is_fifty_moves(), board.is_repetition()])
            board.push(rng.choice(list(board.legal_moves)))
        assert ending.white_lead == {"1-0": 1, "0-1": -1, "1/2-1/2": 0}[board.result(claim_draw=True)]
        reasons.add(ending.reason)
    assert reasons >= {"stalemate", "fifty moves"}
    assert ending_by_rule(chess.Board("k6R/1p5p/1K6/8/8/8/8/8 b - - 0 1")).reason == "checkmate"
    assert ending_by_rule(chess.Board("k7/1pK5/8/8/8/8/8/6BB b - - 0 1")).reason == "stalemate"  # The pawn is pinned.


def test_a_players_name_is_escaped_once():
    names = ['a"b\\.json', "two\nlines"]
    text = as_pgn(play(Scripted("f2f3 e7e5 g2g4 d8h4")), Pairing(tuple(Player(name=name) for name in names), 1))
    headers = chess.pgn.read_headers(io.StringIO(text))
    assert (headers["White"], headers["Black"], headers["Result"]) == (names[0], "two lines", "0-1")


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("8+0.08", (0, 8, 0.08)),
        ("40/60", (40, 60, 0)),
        ("40/1:30+1", (40, 90, 1)),
        ("0+1", (0, 0, 1)),
        ("5", (0, 5, 0)),
    ],
)
def test_time_controls_as_authors_write_them(text, control):
    assert TimeControl.read(text) == control


@pytest.mark.parametrize("text", ["0", "8+", "8+0,08", "0/60", "-1", "inf", "8s"])
def test_other_text_is_no_time_control(text):
    assert TimeControl.read(text) is None


def test_clocks_run_down_gain_their_increments_and_are_refilled(monkeypatch):
    engine = Scripted("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6", seconds=3)
    monkeypatch.setattr("evolve.chess.referee.time", SimpleNamespace(monotonic=lambda: engine.now))
    played = play(engine, clocks=[Clock(TimeControl.read(text), 0) for text in ("2/7", "6+0.5")])
    assert [limit for _, limit in engine.heard] == [
        "wtime 7000 btime 6500 winc 0 binc 500 movestogo 2",
        "wtime 4000 btime 6500 winc 0 binc 500",
        "wtime 4000 btime 4000 winc 0 binc 500 movestogo 1",
        "wtime 8000 btime 4000 winc 0 binc 500",
        "wtime 8000 btime 1500 winc 0 binc 500 movestogo 2",
        "wtime 5000 btime 1500 winc 0 binc 500",
    ]
    assert played.ending == (1, ON_TIME)


@pytest.mark.parametrize(("side", "lead"), [("w", 0), ("b", 1)])
def test_running_out_of_time_against_a_bare_king_is_a_draw(side, lead):
    clocks = [Clock(TimeControl(0, 1, 0), 0.5)] * 2
    assert play(Scripted("", seconds=2), f"8/8/8/3k4/8/8/1Q6/K7 {side} - - 0 1", clocks).ending == (lead, ON_TIME)
