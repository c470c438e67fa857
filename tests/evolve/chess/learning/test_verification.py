"""`evolve check` against an evaluator whose true use of its tables is known."""

import chess
import numpy as np
import pytest

from engine.genes import Table, Weights
from evolve.chess.learning.meanings import resolve_tables
from evolve.chess.learning.tables import Tables
from evolve.chess.learning.verification import Leaf, table_problems

SQUARES = {"knight": chess.KNIGHT, "bishop": chess.BISHOP, "king": chess.KING, "late_king": chess.KING}
GENES = [Table(name, shape=(64,), low=-99, high=99) for name in (*SQUARES, "unused")]
GENES.append(Table("material", shape=(5,), low=0, high=2000, default=[100, 300, 300, 500, 900]))
RIGHT = {
    "knight": {"piece": "knight", "first_square": "a8"},
    "bishop": {"piece": "bishop", "first_square": "a8"},
    "king": {"piece": "king", "phase": "middlegame", "first_square": "a8"},
    "late_king": {"piece": "king", "phase": "endgame", "first_square": "a8"},
    "material": {"piece": list("pnbrq")},
}


def survey(weights, boards):
    """Its king changes tables when the queens are off, its unit is half a centipawn, and it sees a few tactics."""
    tables, rng, verdicts = dict(weights), np.random.default_rng(int(weights.vector.sum()) % 99), []
    for board in boards:
        leaf, score = board.copy(stack=False), rng.normal(0, 10) + 2000 * (rng.random() < 0.03)
        leaf.push(next(iter(board.legal_moves)))
        names = {chess.KNIGHT: "knight", chess.BISHOP: "bishop", chess.KING: "king" if leaf.queens else "late_king"}
        for square, man in leaf.piece_map().items():
            value = tables["material"][man.piece_type - 1] if man.piece_type < chess.KING else 0
            if name := names.get(man.piece_type):
                value += tables[name][square ^ 56 if man.color else square]
            score += value / 2 if man.color else -value / 2
        verdicts.append(Leaf(leaf, int(score)))
    return verdicts


def problems(changes, ask=survey):
    meanings = resolve_tables({name: RIGHT.get(name, {}) | changes.get(name, {}) for name in RIGHT | changes})
    start = Weights.of(GENES, {})
    return list(table_problems(Tables(meanings, start.layout), meanings, GENES, start, ask))


def test_right_meanings_pass():
    assert problems({}) == []


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("knight", {"first_square": "a1"}, "the wrong way up. The engine reads it with `first_square: a8`"),
        ("bishop", {"first_square": "h8"}, "the wrong way round"),
        ("bishop", {"piece": "rook"}, "the wrong piece. The engine uses the rook numbers for 'bishop'"),
        ("material", {"piece": list("pnbqr")}, "the wrong piece"),
        ("unused", {"piece": "rook", "first_square": "a8"}, "doesn't move the scores"),
    ],
)
def test_a_wrong_meaning_is_named_and_the_other_tables_pass(name, change, message):
    (problem,) = problems({name: change})
    assert problem.startswith(f"options.tables.{name}: ")
    assert message in problem
