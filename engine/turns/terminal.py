"""A game between a person at the terminal and a bot."""

from functools import partial

from engine.console.prompt import ask
from engine.turns.bot import Bot
from engine.turns.notation import legal_moves_sentence, read_move
from engine.turns.rules import Move, State, first_seats_lead, legal_moves, seat_to_move


def play_person(bot: Bot[State, Move], seat: int, explains: bool) -> None:
    """`seat` is the person's. Raises EOFError if they leave."""
    game, state, count = bot.game, bot.game.start(), 0
    while (lead := first_seats_lead(game, state)) is None and count < game.options["max_moves"]:
        if seat_to_move(game, state) == seat:
            print(f"\n{game.show(state)}\n{legal_moves_sentence(game, legal_moves(game, state))}")
            move = ask("Your move:", partial(read_move, game, state))
        else:
            move, choice = bot.choose(state)
            print(f"I play {game.move_name(move)}.")
            if explains:
                print(f"\n{bot.explain(state, choice)}")
        state, count = game.after(state, move), count + 1
    print(f"\n{game.show(state)}")
    if lead is None:
        print(f"A draw, at the cap of {count:,} moves.")
    else:
        print("A draw." if not lead else "You win." if (lead < 0) == seat else "I win.")
