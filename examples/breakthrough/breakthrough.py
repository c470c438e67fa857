"""Breakthrough on 6x6. A pawn steps forward, straight or slanting, and captures only slanting. The far row wins."""

from engine.game import Gene, Table, TurnGame

State = tuple[str, int]  # The squares from a1, row by row, as X, O or a dot; and the seat to move.
Move = tuple[int, int]  # From a square, to a square.
STEPS = [
    [[to for to in range(36) if to // 6 - at // 6 == up and abs(to % 6 - at % 6) < 2] for at in range(36)]
    for up in (1, -1)
]


class Breakthrough(TurnGame[State, Move]):
    genes = [
        Gene("pawns", -100, 100, meaning="our pawns less theirs"),
        Table("ours", (6, 6), -100, 100, symmetry="mirror", meaning="our pawn, by row from our side and by column"),
        Table("theirs", (6, 6), -100, 100, symmetry="mirror", meaning="their pawn, on the same squares"),
    ]

    def start(self) -> State:
        return "X" * 12 + "." * 12 + "O" * 12, 0

    def to_move(self, state: State) -> int:
        return state[1]

    def moves(self, state: State) -> list[Move]:
        board, pawn, steps = state[0], "XO"[state[1]], STEPS[state[1]]
        pairs = [(at, to) for at in range(36) if board[at] == pawn for to in steps[at] if board[to] != pawn]
        return [(at, to) for at, to in pairs if board[to] == "." or at % 6 != to % 6]

    def after(self, state: State, move: Move) -> State:
        board = list(state[0])
        board[move[0]], board[move[1]] = ".", board[move[0]]
        return "".join(board), 1 - state[1]

    def scores(self, state: State) -> tuple[bool, bool] | None:
        won = "X" in state[0][30:] or "O" not in state[0], "O" in state[0][:6] or "X" not in state[0]
        return won if any(won) else None

    def features(self, state: State, seat: int) -> dict[object, int]:
        board, pawn = (state[0][::-1], "O") if seat else (state[0], "X")  # Each seat looks from its own side.
        cells = [("ours" if board[at] == pawn else "theirs", at // 6, at % 6) for at in range(36) if board[at] != "."]
        return {"pawns": 2 * board.count(pawn) - len(cells), **dict.fromkeys(cells, 1)}

    def show(self, state: State) -> str:
        rows = [f"{row + 1} {' '.join(state[0][6 * row : 6 * row + 6])}" for row in reversed(range(6))]
        return "\n".join([*rows, "  a b c d e f"])

    def move_name(self, move: Move) -> str:
        return "".join(f"{'abcdef'[at % 6]}{at // 6 + 1}" for at in move)
