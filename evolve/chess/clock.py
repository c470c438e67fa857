"""Time controls, as engine authors write them, and a player's clock in one game."""

import re
from typing import NamedTuple

_SECONDS = r"\d{1,7}(?:\.\d+)?"
_CONTROL = re.compile(rf"(?:([1-9]\d{{0,3}})/)?(?:(\d{{1,5}}):)?({_SECONDS})(?:\+({_SECONDS}))?")


class TimeControl(NamedTuple):
    moves: int  # After which the time is given again. 0 for the whole game.
    seconds: float
    increment: float

    @classmethod
    def read(cls, text: str) -> "TimeControl | None":
        """Read 8+0.08, 40/60 or 40/1:30+1. Return None for anything else."""
        if not (found := _CONTROL.fullmatch(text.replace(" ", ""))):
            return None
        moves, minutes, seconds, increment = found.groups("0")
        control = cls(int(moves), 60 * int(minutes) + float(seconds), float(increment))
        return control if control.seconds + control.increment else None

    def longer(self, times: int) -> str:
        """Spell the control that gives so many times the time."""
        seconds, increment = (f"{times * part:f}".rstrip("0").rstrip(".") for part in (self.seconds, self.increment))
        return f"{self.moves}/" * bool(self.moves) + seconds + f"+{increment}" * bool(self.increment)


class Clock:
    """The first move has the increment too, as in Cute Chess and fastchess. An engine may overstep by `margin`."""

    def __init__(self, control: TimeControl, margin: float) -> None:
        self._control, self._margin = control, margin
        self._left, self._moves = control.seconds + control.increment, 0

    @property
    def allowed(self) -> float:
        """Return the seconds after which this move loses on time."""
        return self._left + self._margin

    def spend(self, seconds: float) -> None:
        control, self._moves = self._control, self._moves + 1
        self._left = max(self._left - seconds, 0) + control.increment
        if control.moves and self._moves % control.moves == 0:
            self._left += control.seconds

    def limits(self, white: "Clock", black: "Clock") -> str:
        """Return the words of `go` for a move on this clock."""
        sides = (("w", white), ("b", black))
        words = [f"{side}time {max(int(1000 * clock._left), 1)}" for side, clock in sides]
        if white._control.increment or black._control.increment:
            words += [f"{side}inc {round(1000 * clock._control.increment)}" for side, clock in sides]
        if period := self._control.moves:
            words.append(f"movestogo {period - self._moves % period}")
        return " ".join(words)
