"""Breakthrough on 6x6. A pawn steps forward, straight or slanting, and captures only slanting. The far row wins."""

from engine.game import Gene, Table, TurnGame

State = tuple[str, int]  # The squares from a1, row by row, as X, O or a dot; and the seat to move.
Move = tuple[int, int]  # From a square, to a square.
SLANTS = [
    [[to for to in range(36) if (to // 6 - at // 6, abs(to % 6 - at % 6)) == (up, 1)] for at in range(36)]
    for up in (1, -1)
]


class Breakthrough(TurnGame[State, Move]):
    genes = [
        Gene("pawns", -100, 100, meaning="our pawns less theirs"),
        Table("squares", (2, 6, 6), -100, 100, symmetry="mirror", meaning="our pawn or theirs, by row and column"),
        Table("contact", (2, 6, 3, 3), -100, 100, meaning="our pawn or theirs, by row, attackers and defenders"),
    ]

    def start(self) -> State:
        return "X" * 12 + "." * 12 + "O" * 12, 0

    def to_move(self, state: State) -> int:
        return state[1]

    def moves(self, state: State) -> list[Move]:
        board, pawn, slants, up = state[0], "XO"[state[1]], SLANTS[state[1]], -6 if state[1] else 6
        pawns = [at for at in range(36) if board[at] == pawn]
        slanting = [(at, to) for at in pawns for to in slants[at] if board[to] != pawn]
        return slanting + [(at, at + up) for at in pawns if board[at + up] == "."]

    def after(self, state: State, move: Move) -> State:
        board = list(state[0])
        board[move[0]], board[move[1]] = ".", board[move[0]]
        return "".join(board), 1 - state[1]

    def scores(self, state: State) -> tuple[bool, bool] | None:
        won = "X" in state[0][30:] or "O" not in state[0], "O" in state[0][:6] or "X" not in state[0]
        return won if any(won) else None

    def features(self, state: State, seat: int) -> dict[object, int]:
        board, marks = (state[0][::-1], "OX") if seat else (state[0], "XO")  # Each seat looks from its own side.
        amounts: dict[object, int] = {"pawns": board.count(marks[0]) - board.count(marks[1])}
        for at, side in [(at, marks.index(mark)) for at, mark in enumerate(board) if mark != "."]:
            attackers = [board[to] for to in SLANTS[side][at]].count(marks[1 - side])
            defenders = [board[to] for to in SLANTS[1 - side][at]].count(marks[side])
            contact = "contact", side, at // 6, attackers, defenders
            amounts["squares", side, at // 6, at % 6], amounts[contact] = 1, amounts.get(contact, 0) + 1
        return amounts

    def show(self, state: State) -> str:
        rows = [f"{row + 1} {' '.join(state[0][6 * row : 6 * row + 6])}" for row in reversed(range(6))]
        return "\n".join([*rows, "  a b c d e f"])

    def move_name(self, move: Move) -> str:
        return "".join(f"{'abcdef'[at % 6]}{at // 6 + 1}" for at in move)
