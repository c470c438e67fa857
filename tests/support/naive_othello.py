"""Othello written the obvious way, on a string of 64 marks, as an independent answer for the tests."""

import itertools
from random import Random

START = "-" * 27 + "OX------XO" + "-" * 27
OTHER = {"X": "O", "O": "X"}
DIRECTIONS = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]


def turned(marks, side, square):
    found = []
    for down, across in DIRECTIONS if marks[square] == "-" else ():
        row, column, line = square // 8 + down, square % 8 + across, []
        while 0 <= row < 8 and 0 <= column < 8 and marks[8 * row + column] == OTHER[side]:
            line.append(8 * row + column)
            row, column = row + down, column + across
        if 0 <= row < 8 and 0 <= column < 8 and marks[8 * row + column] == side:
            found += line
    return found


def moves(marks, side):
    return [square for square in range(64) if turned(marks, side, square)]


def after(marks, side, square):
    changed = {square, *turned(marks, side, square)}
    return "".join(side if place in changed else mark for place, mark in enumerate(marks))


def lead(marks, side):
    difference = marks.count(side) - marks.count(OTHER[side])
    return difference + marks.count("-") * ((difference > 0) - (difference < 0))


def positions(squares):
    """Yield the marks and the side to move before each square, and then at the end."""
    marks, side = START, "X"
    for square in squares:
        yield marks, side
        assert turned(marks, side, square)
        marks = after(marks, side, square)
        side = OTHER[side] if moves(marks, OTHER[side]) else side
    yield marks, side


def random_game(seed):
    rng, marks, side, squares = Random(seed), START, "X", []
    while legal := moves(marks, side) or moves(marks, side := OTHER[side]):
        squares.append(rng.choice(legal))
        marks, side = after(marks, side, squares[-1]), OTHER[side]
    return squares


def minimax(marks, side, depth, evaluate):
    """`evaluate` values a position for the side to move. A pass takes no depth."""
    legal = moves(marks, side)
    if not legal and moves(marks, OTHER[side]):
        return -minimax(marks, OTHER[side], depth, evaluate)
    if not legal or not depth:
        return evaluate(marks, side)
    return max(-minimax(after(marks, side, square), OTHER[side], depth - 1, evaluate) for square in legal)
