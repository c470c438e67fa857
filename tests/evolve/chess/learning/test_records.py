import gzip
from random import Random

import chess
import numpy as np
import pytest
from scipy import sparse

from engine.errors import InputError
from evolve.chess.learning.findings import Findings, Probes
from evolve.chess.learning.records import RecordReader
from evolve.chess.learning.recovery import Spread
from evolve.chess.learning.scoring import Verdict
from evolve.chess.learning.terms import TERMS
from evolve.chess.learning.transcripts import examples_of

NONE, FIVE = np.zeros(0), np.ones(5)
MATERIAL = Findings(  # Of an engine with a weight for each kind of man.
    1,
    ["material"],
    Probes(FIVE, FIVE, np.arange(5), np.ones((5, 1))),
    sparse.csr_array(np.eye(6, 5)[np.indices(TERMS)[2].ravel()]),
    NONE,
    Spread(FIVE, FIVE, 1),
    sparse.eye_array(5, format="csr"),
    FIVE,
)
ROOK_UP = "4k3/8/8/8/8/8/8/R3K3 b - -"


@pytest.fixture
def read(tmp_path):
    """Return the examples in a file and its errors, for an engine that gives every position one score."""

    def records(name, text, score=520):
        def ask(board):
            return Verdict(min(board.legal_moves, key=board.is_capture), score)

        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        found = list(RecordReader(ask).read(tmp_path / name))
        errors = [str(record) for record in found if isinstance(record, InputError)]
        return examples_of([record for record in found if isinstance(record, bytes)], MATERIAL), errors

    return records


@pytest.mark.parametrize(
    ("label", "result"),
    [
        (' c9 "1-0";', 1),
        (' 0 1 id "0-1"; c9 "1/2-1/2";', 0),
        (" 0 1 [1.0]", 1),
        (" c0 A-B; c1 0-1;", -1),
        (' ce 35; c0 "0-1";', -1),
        (' result "0-1";', -1),
        (" 0 1,35,0-1", -1),
        (" 0 1 0-1 35", -1),
        (" 0\u20131", -1),
        (" 0 1,.5", 0),
        (" ½-½", 0),
        (" 0 1;0,5", 0),
        (" 0 1; pgn=0.5 len=3", 0),
        (" [0.75]", 0.5),
        (" 3 40; [1-0]", 1),
        (" 0 1 | 480 | 1.0", 1),
        (" 1-0", 1),
        (" 0 1,-480,0", 1),  # From the side that moves.
        (" 0 1,-480,1", 0),
        (" 0 1\t-4.8E+02\t0", 1),
        (' 0 1","1,200","0",', 1),
    ],
)
def test_a_labelled_position_gives_whites_result_and_what_the_tables_leave_of_its_score(read, label, result):
    examples, errors = read("a.epd", f"\ufeff{ROOK_UP}{label}\r\n,,\r\n" * 2)
    assert (list(examples.results), list(examples.game_starts), errors) == ([result] * 2, [0, 1, 2], [])
    assert (list(examples.scores), list(examples.movers)) == ([520, 520], [-1, -1])


def test_a_damaged_position_is_named_by_its_line_and_the_others_are_kept(read):
    lines = [f"{ROOK_UP} [1.0]", f"{ROOK_UP} 0 1;35", "8/8/8/8/8/8/8/8 w - - [1.0]", f"{ROOK_UP} [1.5]"] + [
        f"{ROOK_UP} [0.5]"
    ] * 40
    examples, errors = read("a.epd.gz", gzip.compress("\n".join(lines).encode()))
    assert list(examples.results) == [1] + [0] * 40
    assert [error.split(", ")[1][:6] for error in errors] == ["line 2", "line 3", "line 4"]
    assert "has no result" in errors[0]


def _labelled_positions():
    """White has a knight more or less, and mostly wins or loses by it."""
    rng = Random(0)
    for number in range(36):
        board, lead = chess.Board("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -"), rng.choice([1, -1])
        board.set_piece_at(24 + number % 16, chess.Piece(chess.KNIGHT, lead > 0))
        board.remove_piece_at(8 + number % 7)
        board.turn, board.halfmove_clock = number % 3 == 0, number % 3
        yield board.fen(), lead * 300, rng.choice([lead] * 6 + [0, 0, -lead]), 1 if board.turn else -1


POSITIONS = list(_labelled_positions())


def table(form, heading=""):
    lines = [heading]
    for number, (fen, score, result, turn) in enumerate(POSITIONS):
        white = {"points": (result + 1) / 2, "signed": result, "halves": result + 1}
        mover = {"own_points": (result * turn + 1) / 2, "own_signed": result * turn, "own_halves": result * turn + 1}
        others = {
            "epd": " ".join(fen.split()[:4]),
            "score": score,
            "pawns": score / 100 + number / 20,
            "clock": number % 3,
        }
        spelled = {1: "1-0", 0: "1/2-1/2", -1: "0-1"}[result]
        comma = f"{white['points']:g}".replace(".", ",")
        lines.append(form.format(fen=fen, number=number, spelled=spelled, comma=comma, **white, **mover, **others))
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("form", "heading"),
    [
        ("{fen} [{points}]", ""),
        ("{fen} [{own_points}]", ""),
        ("{fen},{score},{signed}", "fen,score,result"),
        ("{fen},{score},{own_signed}", ""),
        ("{fen},{score},{points:g}", "fen,score,result"),
        ("{fen},{score},{halves}", "fen,score,white_result"),
        ("{fen},{score},{halves}", ""),
        ("{fen},{score},{own_halves}", ""),
        ("{fen},{points:g}", "My positions\n\nfen,result"),
        ("{fen},{points:g}", "FEN,Score"),
        ("{fen},{points},{clock}", "fen,result,halfmoves"),
        ("{fen},{points},{clock}", ""),
        ("{fen},{clock},{signed}", ""),
        ("{fen},{score},{points}", ""),
        ("{fen} {score} {points}", "fen eval wdl"),
        ("{epd} {signed}", ""),
        ("{epd} {score} {halves}", ""),
        ("{fen} | {pawns} | {points}", ""),
        ("{fen} | {score} | e8d8 | {points}", ""),
        ("{fen}; pgn={points} len=3", ""),
        ("{fen};{score};{comma}", "sep=;\nfen;score;result"),
        ('"{fen}","{comma}"', '"fen","result"'),
        ('"{epd} c9 ""{spelled}"";"', ""),
        ('{{"fen": "{fen}", "result": {points}}}', ""),
        ("{points},{fen}", ""),
        ("{spelled} {fen}", ""),
        ("{number},{fen},{points}", ",fen,result"),
        ("{number}\t{fen}\t{points:g}", ""),
    ],
)
def test_the_whole_file_tells_what_its_labels_mean(read, form, heading):
    examples, errors = read("a.csv", table(form, heading), score=0)
    assert (list(examples.results), errors) == ([result for _, _, result, _ in POSITIONS], [])


def test_a_large_file_that_begins_with_its_draws_is_sampled_all_through(read, monkeypatch):
    monkeypatch.setattr("evolve.chess.learning.records._ROWS_SAMPLED", 40)
    lines = sorted(table("{fen},{score},{signed}").split("\n")[1:] * 6, key=lambda line: line[-1] != "0")
    examples, _ = read("a.csv", "\n".join(lines), score=0)
    assert list(examples.results) == [int(line.rpartition(",")[2]) for line in lines]


@pytest.mark.parametrize(
    ("text", "score", "message"),
    [
        (table("{fen},{pawns}", "fen,eval"), 0, "line 2: the file has scores, and no results"),
        (table("{fen},{pawns}"), 0, "has scores, and no results"),
        (table("{fen},{score},{clock}", "fen,cp,halfmoves"), 0, "has scores, and no results"),
        (table("{fen}"), 0, "have no results"),
        (table("{fen},{signed}", "fen,black_result"), 0, "favour the side that stands worse"),
        (f"{chess.STARTING_BOARD_FEN} b - - [1.0]", 0, "for White or for the side to move"),
        (table("{fen} [{points}]"), 2000, "none of its 36 positions is quiet"),
    ],
    ids=range(7),
)
def test_a_file_that_would_be_misread_is_refused(read, text, score, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", text.replace(" b ", " w ") if score else text, score=score)


def test_the_engine_tells_the_two_views_apart_where_the_material_is_level(read):
    lines = [f"4k3/p7/8/8/8/8/{pawns}/4K3 b - - [0.0]" for pawns in ("P7", "1P6", "2P5", "3P4", "7P")]
    assert list(read("a.epd", "\n".join(lines), score=400)[0].results) == [1] * 5
    assert list(read("a.epd", "\n".join(lines), score=-400)[0].results) == [-1] * 5


def test_a_game_gives_its_quiet_positions_in_order(read):
    games = "1. e4 d5 2. exd5 e6 3. Bb5+ c6 4. a3 0-1\n\n1. e4 e5 *\n\n1. e4 e4 1-0\n\n1. a3 1/2-1/2"
    examples, errors = read("a.pgn", games)
    assert (list(examples.results), list(examples.game_starts)) == ([-1, 0], [0, 5, 6])  # No capture, and no check.
    assert list(examples.movers) == [1, -1, -1, 1, 1, 1]
    assert "line 3: the game has no result" in errors[0]
    assert "line 5: illegal san" in errors[1]


def test_chess960_games_are_read(read):
    game = '[Variant "Chess960"]\n[FEN "1r2k2r/8/8/8/8/8/8/R4KR1 w GAhb - 0 1"]\n1. O-O O-O-O 1-0'
    examples, errors = read("a.pgn", game)
    assert (len(examples.sides), errors) == (2, [])
