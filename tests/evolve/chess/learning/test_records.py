import gzip

import numpy as np
import pytest

from engine.errors import InputError
from engine.genes import Layout, Table
from evolve.chess.learning.meanings import resolve_tables
from evolve.chess.learning.records import RecordReader
from evolve.chess.learning.scoring import Verdict
from evolve.chess.learning.tables import Tables
from evolve.chess.learning.transcripts import examples_of

TABLES = Tables(
    resolve_tables({"material": {"piece": list("pnbrq")}}), Layout.of([Table("material", shape=(5,), low=0, high=999)])
)
ROOK_UP = "4k3/8/8/8/8/8/8/R3K3 b - -"


@pytest.fixture
def read(tmp_path):
    """Return the examples in a file and its errors, for an engine that scores every position at 520."""

    def ask(board):
        return Verdict(min(board.legal_moves, key=board.is_capture), 520)

    def records(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        found = list(RecordReader(TABLES, np.array([100.0, 300, 300, 500, 900]), ask).read(tmp_path / name))
        errors = [str(record) for record in found if isinstance(record, InputError)]
        return examples_of([record for record in found if isinstance(record, bytes)], TABLES), errors

    return records


@pytest.mark.parametrize(
    ("label", "result"),
    [
        (' c9 "1-0";', 1),
        (' 0 1 id "0-1"; c9 "1/2-1/2";', 0),
        (" 0 1 [0.0]", -1),
        (" [0.75]", 0.5),
        (" 3 40; [1-0]", 1),
        (" 0 1 | 480 | 1.0", 1),
        (" 1-0", 1),
        (" 0 1,-480,0", 1),  # From the side that moves.
        (" 0 1,-480,1", 0),
        (" 0 1\t-4.8E+02\t2", -1),
        (' 0 1","1,200","2",', -1),
    ],
)
def test_a_labelled_position_gives_whites_result_and_what_the_tables_leave_of_its_score(read, label, result):
    examples, errors = read("a.epd", f"\ufeff{ROOK_UP}{label}\r\n,,\r\n" * 2)
    assert (list(examples.results), list(examples.game_starts), errors) == ([result] * 2, [0, 1, 2], [])
    assert (list(examples.features.cells), list(examples.features.offsets)) == ([3, 3], [20, 20])


def test_a_damaged_position_is_named_by_its_line_and_the_others_are_kept(read):
    lines = [f"{ROOK_UP} [1.0]", f"{ROOK_UP} 0 1;1,0", "8/8/8/8/8/8/8/8 w - - [1.0]", f"{ROOK_UP} [1.5]"] + [
        f"{ROOK_UP} [0.5]"
    ] * 40
    examples, errors = read("a.epd.gz", gzip.compress("\n".join(lines).encode()))
    assert list(examples.results) == [1] + [0] * 40
    assert [error.split(", ")[1][:6] for error in errors] == ["line 2", "line 3", "line 4"]
    assert "has no result" in errors[0]


def test_a_game_gives_its_quiet_positions_in_order(read):
    games = "1. e4 d5 2. exd5 e6 3. Bb5+ c6 4. a3 0-1\n\n1. e4 e5 *\n\n1. e4 e4 1-0\n\n1. a3 1/2-1/2"
    examples, errors = read("a.pgn", games)
    assert (list(examples.results), list(examples.game_starts)) == ([-1, 0], [0, 5, 6])  # No capture, and no check.
    assert list(examples.features.offsets) == [520, 520, 420, 420, 420, 520]
    assert "line 3: the game has no result" in errors[0]
    assert "line 5: illegal san" in errors[1]


def test_chess960_games_are_read(read):
    game = '[Variant "Chess960"]\n[FEN "1r2k2r/8/8/8/8/8/8/R4KR1 w GAhb - 0 1"]\n1. O-O O-O-O 1-0'
    examples, errors = read("a.pgn", game)
    assert (len(examples.sides), errors) == (2, [])
