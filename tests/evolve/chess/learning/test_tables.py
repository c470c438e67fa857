"""The features of tables in every layout, against evaluations written as engines write them."""

from random import Random

import chess
import numpy as np
import pytest

from engine.errors import SettingError
from engine.genes import Gene, Layout, Table
from evolve.chess.learning.meanings import resolve_tables
from evolve.chess.learning.tables import Tables, bitboards_of, stacked

SIX = list("pnbrqk")
LAYOUTS = [  # A shape, its meaning, and the cell of a piece's number, square, colour and phase.
    ((64,), {"piece": "knight", "first_square": "a1"}, lambda t, p, s, w, _: t[s if w else s ^ 56] * (p == 1)),
    (
        (2, 6, 8, 8),
        {"phase": ["mg", "eg"], "piece": SIX, "first_square": "a8"},
        lambda t, p, s, w, g: t[g, p, 7 - s // 8 if w else s // 8, s % 8],
    ),
    (
        (7, 64, 2),
        {"phase": ["mg", "eg"], "piece": ["none", *SIX], "first_square": "h1"},
        lambda t, p, s, w, g: t[p + 1, s ^ (7 if w else 63), g],
    ),
    (
        (6, 8, 4),
        {"piece": SIX, "first_square": "a1"},
        lambda t, p, s, w, _: t[p, s // 8 if w else 7 - s // 8, min(s % 8, 7 - s % 8)],
    ),
    (
        (6, 120),
        {"piece": SIX, "first_square": "a8"},
        lambda t, p, s, w, _: t[p, 21 + 10 * (7 - s // 8 if w else s // 8) + s % 8],
    ),
    (
        (128,),
        {"piece": "rook", "phase": "endgame", "first_square": "a1"},
        lambda t, p, s, w, g: t[16 * (s // 8 if w else 7 - s // 8) + s % 8] * (p == 3 and g == 1),
    ),
    (
        (2, 64),
        {"piece": "pawn", "side": ["white", "black"], "first_square": "a1"},
        lambda t, p, s, w, _: t[int(not w), s] * (p == 0),
    ),
    (
        (2, 12),
        {"phase": ["mg", "eg"], "side": ["white", "negated black"], "piece": SIX, "axes": ["phase", "side", "piece"]},
        lambda t, p, s, w, g: (t[g, p] if w else -t[g, p + 6]) * (p < 5),
    ),
    ((), {"piece": "queen"}, lambda t, p, *_: t * (p == 4)),
]


def tables_of(shape, meaning):
    layout = Layout.of([Table("t", shape=shape, low=-99, high=99) if shape else Gene("t", -99, 99)])
    return Tables(resolve_tables({"t": meaning}), layout)


def evaluation(board, table, cell):
    men = board.piece_map()
    middlegame = min(sum((0, 1, 1, 2, 4, 0)[man.piece_type - 1] for man in men.values()), 24) / 24
    return sum(
        share * cell(table, man.piece_type - 1, square, man.color, phase) * (1 if man.color else -1)
        for square, man in men.items()
        for phase, share in enumerate((middlegame, 1 - middlegame))
    )


@pytest.fixture(scope="module")
def boards():
    rng, board, found = Random(1), chess.Board(), []
    while len(found) < 160 and (moves := list(board.legal_moves)):
        board.push(rng.choice(moves))
        found.append(board.copy(stack=False))
    return found[::16]


@pytest.mark.parametrize(("shape", "meaning", "cell"), LAYOUTS)
def test_features_add_up_to_what_the_engine_would(boards, shape, meaning, cell):
    table, tables = np.random.default_rng(0).normal(size=shape), tables_of(shape, meaning)
    positions, expected = stacked(list(map(bitboards_of, boards))), [evaluation(b, table, cell) for b in boards]
    assert np.any(expected)
    assert tables.features(positions) @ np.ravel(table) == pytest.approx(expected)
    assert tables.values(positions, np.ravel(table)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("shape", "meaning", "message"),
    [
        ((64,), {"first_square": "a8"}, "Name the table's piece"),
        ((64,), {"piece": "night", "first_square": "a8"}, "Did you mean 'knight'"),
        ((64,), {"piece": "pawn"}, "without a `first_square`"),
        ((7, 64), {"piece": SIX, "first_square": "a8"}, "`none` for an unused slot"),
        ((2, 64), {"piece": ["p", "pawn"], "first_square": "a8"}, "lists pawn twice"),
        ((12,), {"piece": SIX, "phase": ["mg", "eg"]}, "Give `axes`"),
    ],
)
def test_a_meaning_that_does_not_fit_its_table_is_refused(shape, meaning, message):
    with pytest.raises(SettingError, match=message):
        tables_of(shape, meaning)
