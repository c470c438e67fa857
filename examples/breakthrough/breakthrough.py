"""Breakthrough on 6x6. A pawn steps forward, straight or slanting, and captures only slanting. The far row wins."""

from engine.game import Gene, Table, TurnGame

SIZE, PAWNS = 6, "XO"
State = tuple[str, int]  # The squares from a1, row by row, and the seat to move.
Move = tuple[int, int]  # From a square, to a square.


def steps(square: int, seat: int) -> list[int]:
    row, column = square // SIZE + (-1 if seat else 1), square % SIZE
    return [row * SIZE + to for to in (column - 1, column, column + 1) if 0 <= to < SIZE and 0 <= row < SIZE]


STEPS = [[steps(square, seat) for square in range(SIZE**2)] for seat in (0, 1)]


class Breakthrough(TurnGame[State, Move]):
    genes = [
        Gene("pawns", -100, 100, meaning="our pawns less theirs"),
        Table("ours", (SIZE, SIZE), -100, 100, symmetry="mirror", meaning="our pawn, by row from our side and column"),
        Table("theirs", (SIZE, SIZE), -100, 100, symmetry="mirror", meaning="their pawn, by row from their side"),
    ]

    def start(self) -> State:
        return "X" * 2 * SIZE + "." * (SIZE - 4) * SIZE + "O" * 2 * SIZE, 0

    def to_move(self, state: State) -> int:
        return state[1]

    def moves(self, state: State) -> list[Move]:
        board, seat = state
        pawns = [square for square, mark in enumerate(board) if mark == PAWNS[seat]]
        pairs = [(square, to) for square in pawns for to in STEPS[seat][square] if board[to] != PAWNS[seat]]
        return [(square, to) for square, to in pairs if board[to] == "." or abs(to - square) != SIZE]

    def after(self, state: State, move: Move) -> State:
        board, seat = list(state[0]), state[1]
        board[move[0]], board[move[1]] = ".", PAWNS[seat]
        return "".join(board), 1 - seat

    def scores(self, state: State) -> tuple[bool, bool] | None:
        board = state[0]
        won = "X" in board[-SIZE:] or "O" not in board, "O" in board[:SIZE] or "X" not in board
        return won if any(won) else None

    def features(self, state: State, seat: int) -> dict[object, int]:
        board = state[0][::-1] if seat else state[0]  # Each seat sees the board from its own side.
        ours = [("ours", *divmod(at, SIZE)) for at, mark in enumerate(board) if mark == PAWNS[seat]]
        theirs = [("theirs", *divmod(at, SIZE)) for at, mark in enumerate(board[::-1]) if mark == PAWNS[1 - seat]]
        return {"pawns": len(ours) - len(theirs), **dict.fromkeys(ours + theirs, 1)}

    def show(self, state: State) -> str:
        rows = [f"{row + 1} {' '.join(state[0][row * SIZE :][:SIZE])}" for row in reversed(range(SIZE))]
        return "\n".join([*rows, "  a b c d e f"])

    def move_name(self, move: Move) -> str:
        return "".join(f"{'abcdef'[square % SIZE]}{square // SIZE + 1}" for square in move)
