"""Colours as people write them: digits, letters or names."""

import re
import string
from collections.abc import Sequence

from engine.errors import InputError, shown, suggest
from engine.mastermind.rules import Code

# In the order in which they fill a palette. Pink is K, since purple has the P.
_INITIALS = {
    "red": "R",
    "green": "G",
    "blue": "B",
    "yellow": "Y",
    "orange": "O",
    "purple": "P",
    "pink": "K",
    "white": "W",
}
_NAMES = [*_INITIALS, "black", "brown", "grey", "cyan", "violet", "magenta", "teal", "silver", "gold"]


def words_of(text: str) -> list[str]:
    return [word.replace("gray", "grey") for word in re.findall(r"[^\W_]+", text.lower())]


def take_code(words: Sequence[str], pegs: int, known: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """Split off a code's colours, written as one word or as a word each, from the words that follow them."""
    if words and len(words[0]) == pegs and words[0] not in (*known, *_NAMES):
        is_spread = len(words) > pegs + 1 and all(word.isdigit() for word in words)  # As in '10 3 1 0'.
        are_names = words[0].isalpha() and all(word in _NAMES for word in words[1:pegs])
        is_misspelt_name = are_names and len(words) > pegs > 1 and not set(words[1:]) <= {"black", "red", "white"}
        if not is_spread and not is_misspelt_name:
            return list(words[0]), list(words[1:])
    if len(words) < pegs or (len(words[0]) > 3 and words[0].isdigit()):
        raise InputError(f"a code has {pegs} pegs. Write each as a digit, a letter or a colour's name.")
    return list(words[:pegs]), list(words[pegs:])


class Palette:
    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = list(symbols)
        self._numbers = {symbol.lower(): number for number, symbol in enumerate(symbols)}
        for name, initial in _INITIALS.items():  # A colour may be written either way.
            for known, alias in ((name, initial.lower()), (initial.lower(), name)):
                if known in self._numbers:
                    self._numbers.setdefault(alias, self._numbers[known])

    @classmethod
    def named(cls, text: str) -> "Palette":
        """Read `red,green,blue` or `RGB`."""
        words = words_of(text)
        symbols = [
            symbol.upper() if len(symbol) == 1 else symbol for symbol in (words[0] if len(words) == 1 else words)
        ]
        if len(set(symbols)) < max(len(symbols), 2):
            raise InputError(f"--colours {shown(text)}: give a number, or each colour once, as in RGBYOP.")
        return cls(symbols)

    @classmethod
    def fitting(cls, written: Sequence[str], colours: int) -> "Palette":
        """Return a palette in the style of the colours written so far, filled up with the usual ones."""
        used, alphabet = set(written), string.ascii_lowercase[:colours]
        if not used or written[0].isdigit():
            first = 0 if "0" in used and str(colours) not in used else 1
            return cls([str(first + number) for number in range(colours)])
        if used <= set(alphabet) and not used <= {initial.lower() for initial in _INITIALS.values()}:
            return cls(alphabet.upper())
        by_initial = {initial.lower(): name for name, initial in _INITIALS.items()}
        if any(len(symbol) > 1 for symbol in used):
            order, used = _NAMES, {by_initial.get(symbol, symbol) for symbol in used}
        else:
            order = list(dict.fromkeys([*by_initial, *string.ascii_lowercase]))
        for symbol in sorted(used - set(order)):
            raise InputError(f"{shown(symbol)} is not a colour that I know. {suggest(symbol, _NAMES)}")
        if len(used) > colours or len(order) < colours:
            raise InputError(f"these {len(used)} colours don't fit a board of {colours}. Name yours with --colours.")
        chosen = sorted(sorted(order, key=lambda symbol: symbol not in used)[:colours], key=order.index)
        return cls([symbol.upper() if len(symbol) == 1 else symbol for symbol in chosen])

    def read(self, written: Sequence[str]) -> Code:
        for symbol in written:
            if symbol not in self._numbers:
                raise InputError(f"{shown(symbol)} is not a colour here. {suggest(symbol, self.symbols)}")
        return tuple(self._numbers[symbol] for symbol in written)

    def write(self, code: Code) -> str:
        return ("" if max(map(len, self.symbols)) == 1 else " ").join(self.symbols[colour] for colour in code)
