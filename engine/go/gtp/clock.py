"""The time commands lower the count of playouts by a fixed rule. No clock is read, so a session repeats exactly."""

from engine.go.rules.board import BLACK, WHITE, Board

_POINTS_A_SECOND = 600_000  # Playouts a second times the board's points: about half of what one core does.
_FEWEST_MOVES_LEFT = 20


class Clock:
    """For each colour, the seconds left and the stones to play in them; no stones means main time."""

    def __init__(self) -> None:
        self.set(0, 1, 0)

    def set(self, main: float, period: float, stones: int) -> None:
        """A period without stones means no limit, as the protocol has it."""
        self._is_limited = stones > 0 or period == 0 < main
        self._main, self._period_a_move = main, period / stones if stones else 0
        self.restart()

    def restart(self) -> None:
        self._left: dict[int, tuple[float, int] | None] = dict.fromkeys((BLACK, WHITE))

    def tell(self, colour: int, seconds: float, stones: int) -> None:
        self._left[colour] = max(seconds, 0), stones

    def playouts(self, board: Board, budget: int) -> int:
        """Return the count for the side to move: at most the `budget`, and at least 1 unless that is 0."""
        left = self._left[board.to_move]
        if left is None and not self._is_limited:
            return budget
        if left is None:  # The client may never tell, so the main time must last for any game.
            seconds = max(self._main / board.size**2, self._period_a_move)
        elif left[1]:
            seconds = left[0] / left[1]
        else:
            seconds = max(left[0] / max(board.empty_count // 3, _FEWEST_MOVES_LEFT), self._period_a_move)
        return min(budget, max(int(min(seconds, 1e6) * _POINTS_A_SECOND / board.size**2), 1))
