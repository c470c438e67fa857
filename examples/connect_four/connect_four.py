"""Connect Four in Python. A player takes the move whose features, times its weights, score most."""

from collections.abc import Sequence
from random import Random

from engine.game import Game, Gene, Player

COLUMNS, ROWS = 7, 6
HEIGHT = ROWS + 1  # A board is a bit for each cell, column by column, with a spare bit on top of each.
DIRECTIONS = (1, HEIGHT - 1, HEIGHT, HEIGHT + 1)
BOTTOM = sum(1 << HEIGHT * column for column in range(COLUMNS))
CELLS = BOTTOM * ((1 << ROWS) - 1)
ODD_ROWS = BOTTOM * 0b010101

FEATURES = {
    "wins": "makes four in a row",
    "blocks": "takes a cell where the opponent would make four",
    "gives_win": "lets the opponent make four on the cell above",
    "spoils_own": "lets the opponent block an own four on the cell above",
    "threats": "own empty cells that would make four (for each)",
    "timely_threats": "those on the rows that zugzwang favours: odd for the first player, even for the second",
    "double_threat": "leaves two ways to win at once",
    "stops_threats": "threats that the opponent would have made here (for each)",
    "centre": "columns in from the edge",
    "height": "rows up from the bottom",
}


def winning_cells(stones: int, taken: int) -> int:
    """Return the empty cells that would give these stones four in a row."""
    cells = 0
    for step in DIRECTIONS:
        two_below, two_above = stones << step & stones << 2 * step, stones >> step & stones >> 2 * step
        cells |= two_below & (stones << 3 * step | stones >> step) | two_above & (stones >> 3 * step | stones << step)
    return cells & CELLS & ~taken


def moves(taken: int) -> list[int]:
    """Return the lowest empty cell of each column that has one."""
    lowest = (taken + BOTTOM) & CELLS
    return [cell for column in range(COLUMNS) if (cell := lowest & ((1 << ROWS) - 1) << HEIGHT * column)]


def best_move(weights: list[float], own: int, enemy: int) -> int:
    taken = own | enemy
    own_wins, enemy_wins = winning_cells(own, taken), winning_cells(enemy, taken)
    timely_rows = ~ODD_ROWS if taken.bit_count() % 2 else ODD_ROWS

    def score(cell: int) -> float:
        threats = winning_cells(own | cell, taken | cell)
        column, row = divmod(cell.bit_length() - 1, HEIGHT)
        amounts = (  # In the order of FEATURES.
            bool(cell & own_wins),
            bool(cell & enemy_wins),
            bool(cell << 1 & enemy_wins),
            bool(cell << 1 & own_wins),
            threats.bit_count(),
            (threats & timely_rows).bit_count(),
            (threats & (taken | cell) + BOTTOM).bit_count() > 1,
            (winning_cells(enemy | cell, taken | cell) & ~enemy_wins).bit_count(),
            min(column, COLUMNS - 1 - column),
            row,
        )
        return sum(weight * amount for weight, amount in zip(weights, amounts, strict=True))

    return max(moves(taken), key=score)


class ConnectFour(Game):
    name = "connect-four"
    genes = tuple(Gene(name, -100, 100, meaning=meaning, step=5) for name, meaning in FEATURES.items())
    fixed_players = ("random",)
    options = {"opening_moves": 4}

    def play_one(self, players: Sequence[Player], rng: Random) -> Sequence[float]:
        """The winner scores more, the sooner it wins."""
        tables = [None if player.fixed else [player[name] for name in FEATURES] for player in players]
        own = enemy = 0
        for turn in range(COLUMNS * ROWS):
            weights = tables[turn % 2]
            if weights is None or turn < self.options["opening_moves"]:
                cell = rng.choice(moves(own | enemy))
            else:
                cell = best_move(weights, own, enemy)
            if cell & winning_cells(own, own | enemy):
                empty_cells = COLUMNS * ROWS - turn
                return [0, empty_cells] if turn % 2 else [empty_cells, 0]
            own, enemy = enemy, own | cell
        return [0, 0]
