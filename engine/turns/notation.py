"""Reading moves by the names that a game gives them."""

import re
from collections.abc import Iterable, Sequence

from engine.errors import InputError, shown
from engine.turns.rules import MAX_MOVES, Move, Rules, State, legal_moves

_MOST_LISTED = 40
_SEPARATORS = (",", ";")


def tokens_of(text: str) -> list[str]:
    """Split text into words and signs, so that "(1,2)" reads as "(1, 2)" does."""
    return re.findall(r"\w+|\S", text)


def state_after(rules: Rules[State, Move], state: State, lines: Iterable[tuple[str, str]]) -> State:
    """Play the moves on each line, which comes with its place for a message. Raises InputError."""
    count = 0
    for place, line in lines:
        tokens, position = tokens_of(line), 0
        while position < len(tokens):
            is_over = rules.scores(state) is not None
            moves = [] if is_over else legal_moves(rules, state)
            if found := _longest_match(rules, moves, tokens, position):
                state, position, count = rules.after(state, moves[found[0]]), position + found[1], count + 1
            elif tokens[position] in _SEPARATORS:
                position += 1
            else:
                rest = line[list(re.finditer(r"\w+|\S", line))[position].start() :].strip()
                cure = "The game is over by then. Remove it." if is_over else legal_moves_sentence(rules, moves)
                raise InputError(f"{place}: move {count + 1}, at {shown(rest)}, is not legal. {cure}")
            if count > MAX_MOVES:
                raise InputError(f"{place}: more than the limit of {MAX_MOVES:,} moves. Give one game.")
    return state


def read_move(rules: Rules[State, Move], state: State, text: str) -> Move:
    """Return the one legal move that `text` names. Raises InputError."""
    moves, tokens = legal_moves(rules, state), tokens_of(text)
    found = _longest_match(rules, moves, tokens, 0)
    if not found or found[1] < len(tokens):
        raise InputError(f"{shown(text)} is not legal. {legal_moves_sentence(rules, moves)}")
    return moves[found[0]]


def legal_moves_sentence(rules: Rules[State, Move], moves: Sequence[Move]) -> str:
    more = f" and {len(moves) - _MOST_LISTED:,} more" * (len(moves) > _MOST_LISTED)
    return f"The legal moves are {', '.join(map(rules.move_name, moves[:_MOST_LISTED]))}{more}."


def _longest_match(
    rules: Rules[State, Move], moves: Sequence[Move], tokens: list[str], position: int
) -> tuple[int, int] | None:
    """Return the place and the length of the name that begins here. Letter case matters only between two names."""
    matches = []
    for place, move in enumerate(moves):
        name = tokens_of(rules.move_name(move))
        given = tokens[position : position + len(name)]
        if name and list(map(str.casefold, given)) == list(map(str.casefold, name)):
            matches.append((len(name), given == name, -place))
    if not matches:
        return None
    length, _, place = max(matches)
    return -place, length
