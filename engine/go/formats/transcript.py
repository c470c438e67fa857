"""A game in a few bytes, with what its players chose: all that learning needs to know of it."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.go.rules.board import BLACK, PASS, WHITE, board_points
from engine.go.rules.record import GameRecord
from engine.go.rules.state import GameState

Visits = dict[int, dict[int, int]]  # For the number of each move that a search chose, the visits of its favourites.

_MOST_COUNT = 0xFFFF


class Turn(NamedTuple):
    colour: int
    move: int
    choices: Mapping[int, int]  # Each move's count, such as its visits. Empty if there is nothing to learn here.


class Transcript(NamedTuple):
    """Stones that are set up before the game are turns without choices."""

    size: int
    shows_last_moves: bool  # Did the players know them? In the contest they don't.
    turns: Sequence[Turn]
    is_drawn: bool = False  # The prior drew the moves, so they are no examples to follow.

    def pack(self) -> bytes:
        numbers = [self.size, self.shows_last_moves + 2 * self.is_drawn]
        for colour, move, choices in self.turns:
            divisor = max(choices.values(), default=0) // _MOST_COUNT + 1
            numbers += [colour, move, len(choices), *choices, *(count // divisor for count in choices.values())]
        return struct.pack(f"<{len(numbers)}H", *numbers)

    @classmethod
    def unpack(cls, data: bytes) -> "Transcript":
        numbers = iter(struct.unpack(f"<{len(data) // 2}H", data))
        size, flags, turns = next(numbers), next(numbers), []
        for colour, move, count in zip(numbers, numbers, numbers, strict=True):
            points = [next(numbers) for _ in range(count)]
            turns.append(Turn(colour, move, {point: next(numbers) for point in points}))
        return cls(size, bool(flags & 1), turns, bool(flags & 2))


def search_transcript(state: GameState, visits: Visits) -> Transcript:
    moves = enumerate(state.moves[: state.move_count])
    turns = [Turn(WHITE if number % 2 else BLACK, move, visits.get(number, {})) for number, move in moves]
    return Transcript(state.board.size, state.board.has_ko_rule, turns)


def drawn_transcript(state: GameState, shows_last_moves: bool) -> Transcript:
    drawn = {number: {state.moves[number]: 1} for number in range(state.opening_moves, state.move_count)}
    return search_transcript(state, drawn)._replace(shows_last_moves=shows_last_moves, is_drawn=True)


def transcript_of(record: GameRecord) -> Transcript:
    """Each move that was played is the choice to learn."""
    start, *steps = record.steps
    turns = [Turn(colour, point, {}) for point in board_points(record.size) if (colour := start.board.stone[point])]
    turns += [Turn(colour, move, {} if move == PASS else {move: 1}) for _, colour, move in steps]
    return Transcript(record.size, True, turns)


def moves_digest(state: GameState) -> int:
    """Return a hash that is equal for equal games."""
    return zlib.crc32(memoryview(state.moves)[: state.move_count]) + 1  # type: ignore[arg-type]
