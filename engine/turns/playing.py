"""Playing one game: its seeded opening, its players' moves and its cap."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from engine.turns.rules import Move, Rules, State, first_seats_lead, legal_moves, seat_to_move

Chooser = Callable[[State, Sequence[Move]], int]  # Returns the place of its move among the legal moves.


class PlayedGame(NamedTuple):
    choices: list[int]  # The place of each move among the legal moves.
    opening_moves: int  # How many of them were random.
    lead: float  # The first seat's.
    capped: bool


def play_game(
    rules: Rules[State, Move], choosers: Sequence[Chooser[State, Move]], opening_moves: int, max_moves: int, rng: Random
) -> PlayedGame:
    """A game that reaches `max_moves` is a draw."""
    state, choices = _random_opening(rules, min(opening_moves, max_moves), rng)
    opening_moves = len(choices)
    while (lead := first_seats_lead(rules, state)) is None and len(choices) < max_moves:
        moves = legal_moves(rules, state)
        choices.append(choosers[seat_to_move(rules, state)](state, moves))
        state = rules.after(state, moves[choices[-1]])
    return PlayedGame(choices, opening_moves, lead or 0.0, lead is None)


def _random_opening(rules: Rules[State, Move], length: int, rng: Random) -> tuple[State, list[int]]:
    """An opening never ends the game. It stops short if every move would."""
    state, choices = rules.start(), list[int]()
    while len(choices) < length and rules.scores(state) is None:
        moves = legal_moves(rules, state)
        for choice in rng.sample(range(len(moves)), len(moves)):
            if rules.scores(following := rules.after(state, moves[choice])) is None:
                break
        else:
            break
        state = following
        choices.append(choice)
    return state, choices


def steps_of(rules: Rules[State, Move], choices: Sequence[int]) -> Iterator[tuple[State, Move, State]]:
    """Play a game's moves again, and yield each with the states before and after it."""
    state = rules.start()
    for choice in choices:
        move = legal_moves(rules, state)[choice]
        following = rules.after(state, move)
        yield state, move, following
        state = following
