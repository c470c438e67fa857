"""Games as PGN. python-chess reads tags and moves, but can't be left to find them.

It skips what it doesn't know, and so takes Sf3 for the pawn's move f3. It also ends a game at a blank line alone.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import chess
import chess.pgn

from engine.errors import shown
from evolve.chess.notation.files import Lines, NotationError, decoded

RESULTS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}

_TAG = r'\[\s*(?P<name>[\w+#=:-]+)\s+"(?P<value>(?:[^\\]|\\.)*?|.*?)"\s*\]'
_DASH = r"(?:-|\x96|\xe2\x80[\x90-\x94])"  # As an editor may change it.
_RESULT = rf"1{_DASH}0|0{_DASH}1|1/2{_DASH}1/2|1/2|(?:\xc2?\xbd{_DASH}?){{2}}|\*"
_FIRST_NUMBER = r"1\s*\.(?!\s*\.)"
_WORD = r"[^\s{}()\[;*]+"
_NOISE = r";.*|^%.*|\x1a|[\x80-\xff]+(?=[\s\[\d]|$)"  # Signs beyond ASCII mean nothing outside a word.
_TOKEN = re.compile(
    rf"(?P<tag>{_TAG})|(?P<result>{_RESULT})|(?P<comment>\{{[^{{}}]*\}}|{_NOISE})"
    rf"|(?P<moves>{_WORD}(?:\s+(?!{_RESULT}|{_FIRST_NUMBER}){_WORD})*)|\S",
    re.ASCII,
)
_TAG_LINE, _GAME_START = re.compile(rf"\s*{_TAG}\s*$"), re.compile(_FIRST_NUMBER)
_NUMBER = re.compile(r"(?<![\w$=-])(\d+)(?:\s*[.\u2026][.\u2026\s]*|(?!\S))")
_GLYPHS = re.compile(r"(?<!\S)(?!--)[-+=/\u00b1\u2213\u221e]+(?!\S)|\$\d+|[!?+#]|\.\.\.|e\.p\.")
_SAN = r"(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=?[QRBN])?|O-O(?:-O)?)[+#!?]*"
_MOVE_BEFORE_COMMENT = re.compile(rf"(?:\b{_SAN}|\$\d+|\)|\d\.+|{_RESULT})\s*\{{(?![^\w\s]*\s*\}})")
_UNCLOSED_COMMENT = "a comment that begins here is never closed. Add its }."


@dataclass
class PgnGame:
    """A game's tags and main line, as text."""

    offset: int
    tags: dict[str, str] = field(default_factory=dict)
    movetext: list[str] = field(default_factory=list)
    result: str = ""  # At the end of the moves.

    @property
    def white_lead(self) -> int | None:
        """Return 1, 0 or -1, or None if the game has no result."""
        result = self.tags.get("Result", "*") if self.result in ("", "*") else self.result
        result = re.sub(rf"\s*{_DASH}\s*", "-", result.strip())
        return RESULTS.get(result, 0 if result == "1/2" or "\xbd" in result else None)

    def board(self, plies: int | None = None) -> chess.Board:
        """Play the main line, or so many half-moves of it. Raises ValueError."""
        setup = {name: decoded(self.tags[name]).strip(" \t;") for name in ("Variant", "FEN") if self.tags.get(name)}
        tags = "".join(f'[{name} "{value}"]\n' for name, value in setup.items())
        board = (chess.pgn.read_headers(io.StringIO(tags)) or chess.pgn.Headers()).board()
        if type(board) is not chess.Board:
            raise ValueError(f"{self.tags['Variant']} is not chess or Chess960")
        if not board.is_valid():
            raise ValueError(f"{shown(board.fen())} can't be played on")
        for word in self._words()[:plies]:
            try:
                move = board.parse_san(word)
            except chess.InvalidMoveError:
                raise ValueError(f"{shown(word)} is not a move in English algebraic notation") from None
            if not move:
                raise ValueError("the main line has a null move")
            board.push(move)
        return board

    def _words(self) -> list[str]:
        text = _GLYPHS.sub(" ", decoded(" ".join(self.movetext)))
        numbers = [int(number) for number in _NUMBER.findall(text)]
        if numbers != sorted(numbers):
            raise ValueError("the move numbers go back, as if two games had run together")
        if not numbers and not self.result and not self.tags and len(self.movetext) > 1:
            raise ValueError("without move numbers, these lines may be one game or several, so end each game with *")
        return _NUMBER.sub(" ", text).split()


def pgn_games(lines: Lines) -> Iterator[PgnGame | NotationError]:
    """Yield each game that has moves or a FEN, or the fault in its brackets.

    A game ends at its result, before a tag that follows its moves or that it has already, or before another move 1.
    """
    game: PgnGame | None = None
    variations: list[int] = []  # The offsets of those that are open.
    fault: NotationError | None = None

    def finished() -> Iterator[PgnGame | NotationError]:
        if fault or variations:
            yield fault or NotationError(variations[0], "a variation that begins here is never closed. Add its ).")
        elif game and (game.movetext or "FEN" in game.tags):
            yield game

    for offset, token in _tokens(lines):
        if isinstance(token, NotationError):
            fault = fault or token
            continue
        kind, text = token.lastgroup, token[0]
        if game and (
            (kind == "tag" and (game.movetext or token["name"] in game.tags))
            or (kind == "moves" and game.movetext and not variations and _GAME_START.match(text))
        ):
            yield from finished()
            game, variations, fault = None, [], None
        game = game or PgnGame(offset)
        if kind == "tag":
            game.tags[token["name"]] = token["value"]
        elif text == "(":
            variations.append(offset)
        elif text == ")" and variations:
            variations.pop()
        elif kind is None:
            fault = fault or NotationError(offset, f"this {text} opens no tag, and closes nothing. Mend or remove it.")
        elif kind == "moves" and not variations:
            game.movetext.append(text)
        elif not variations:
            game.result = text
            yield from finished()
            game, fault = None, None
    yield from finished()


def _tokens(lines: Lines) -> Iterator[tuple[int, re.Match[str] | NotationError]]:
    """Leave out the comments. A { within one means nothing, unless it follows a move as the next comment would.

    A comment that runs into such a one, or into a tag, has lost its closing brace.
    """
    comment: int | None = None  # The offset of one that is open.
    before = ""  # The end of its last line.
    for offset, line in lines:
        start = 0
        while True:
            if comment is not None:
                inside, closing, _ = line[start:].partition("}")
                if (not start and _TAG_LINE.match(line)) or _MOVE_BEFORE_COMMENT.search(before + inside + closing):
                    yield comment, NotationError(comment, _UNCLOSED_COMMENT)
                elif closing:
                    start += len(inside) + 1
                else:
                    before = (before + inside)[-20:]
                    break
                comment = None
            for token in _TOKEN.finditer(line, start):
                if token[0] == "{":
                    comment, before, start = offset + token.start(), "", token.end()
                    break
                if token.lastgroup != "comment":
                    yield offset + token.start(), token
            else:
                break
    if comment is not None:
        yield comment, NotationError(comment, _UNCLOSED_COMMENT)
