"""The evaluation, and the examples that learning makes of it."""

import numpy as np

from engine.othello.board import read_board
from engine.othello.evaluation.evaluate import FEATURES, WON, Position, find_cells, set_position
from engine.othello.evaluation.genes import LAYOUT, PHASE_OF
from engine.othello.evaluation.patterns import PATTERNS
from engine.othello.examples import value_examples
from tests.support import naive_othello
from tests.support.othello import random_games, random_positions, random_weights, value_of


def images(marks):
    grid = np.array(list(marks)).reshape(8, 8)
    return ["".join(np.rot90(face, turns).ravel()) for face in (grid, grid.T) for turns in range(4)]


def test_the_value_is_the_same_in_every_turn_and_mirror_and_for_either_colour():
    values = set()
    for marks, side in random_positions()[::37]:
        swapped = value_of(marks.translate(str.maketrans("XO", "OX")), naive_othello.OTHER[side])
        assert {value_of(image, side) for image in images(marks)} == {swapped}
        values.add(swapped)
    assert len(values) > 15


def test_the_cells_are_those_that_the_docs_describe():
    for marks, side in random_positions()[5::29]:
        moves, other, empties = naive_othello.moves(marks, side), naive_othello.OTHER[side], marks.count("-")
        if not moves:
            continue
        digits, position = marks.translate(str.maketrans(f"{other}-{side}", "012")), Position()
        set_position(position, *read_board(f"{marks} {side}"))
        find_cells(position)
        expected = [
            (pattern.gene, (PHASE_OF[empties], int("".join(digits[square] for square in squares), 3)))
            for pattern in PATTERNS
            for squares in pattern.placements
        ]
        assert len(expected) == 46
        expected += [("mobility", (empties, 0, len(moves)))]
        expected += [("mobility", (empties, 1, len(naive_othello.moves(marks, other))))]
        cells = [LAYOUT.starts[gene] + np.ravel_multi_index(index, LAYOUT.shapes[gene]) for gene, index in expected]
        assert position.cells[: len(cells)] == cells


def test_a_finished_game_outranks_any_evaluation_and_a_pass_turns_the_value_round():
    assert value_of("X" * 33 + "O" * 31, "X") == WON + 2
    assert value_of("X" * 9 + "-" * 55, "O") == -WON - 64
    assert value_of("X" * 32 + "O" * 32, "O") == 0
    black_must_pass = "OX" + "-" * 62
    assert value_of(black_must_pass, "X") == -value_of(black_must_pass, "O") != 0


def test_an_example_adds_up_to_the_evaluation():
    """The examples come from configurations that are updated move by move, and `value_of` starts afresh."""
    games = random_games()
    examples = value_examples(games)
    sums = random_weights().vector[examples.features.cells].reshape(-1, FEATURES).sum(axis=1)
    ends = [list(naive_othello.positions(game))[-1][0] for game in games]
    positions = [position for game in games for position in list(naive_othello.positions(game))[:-1]]
    assert sums[::5].tolist() == [value_of(*position) for position in positions[::5]]
    assert examples.sides.tolist() == [1 if side == "X" else -1 for _, side in positions]
    assert (np.diff(examples.sides) == 0).sum() > len(games) / 4  # There were passes.
    leads = np.array([naive_othello.lead(marks, "X") for marks in ends])
    assert np.allclose(examples.results, 0.7 * np.sign(leads) + 0.3 * leads / 64)
