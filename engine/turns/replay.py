"""A game of a player against itself, as text that a report can step through."""

from typing import NamedTuple

from engine.interface import Pairing, Player
from engine.turns.bot import Bot
from engine.turns.game import TurnGame, limits_of, play_pairing
from engine.turns.playing import steps_of
from engine.turns.rules import Move, State, seat_to_move

SEAT_NAMES = ("first", "second")


class TextFrame(NamedTuple):
    board: str
    caption: str
    explanation: str  # Of the move that follows.


def text_replay(game: TurnGame[State, Move], player: Player, seed: int) -> list[TextFrame]:
    played = play_pairing(game, Pairing((player, player), seed))
    bot = Bot(game, player, limits_of(game, player))
    frames, last = [], game.start()
    for number, (state, move, following) in enumerate(steps_of(game, played.choices), 1):
        caption = f"Move {number}: the {SEAT_NAMES[seat_to_move(game, state)]} player plays {game.move_name(move)}."
        is_random = number <= played.opening_moves
        explanation = "This move of the opening is random." if is_random else bot.explain(state, bot.choose(state)[1])
        frames.append(TextFrame(game.show(state), caption, explanation))
        last = following
    result = f"The {SEAT_NAMES[played.lead < 0]} player wins." if played.lead else "The game is a draw."
    return [*frames, TextFrame(game.show(last), result, "It reached `max_moves`." * played.capped)]
