"""A game from an SGF file as people really save them: its first game's main line, with any stones set up on the way."""

import re
from pathlib import Path

from sgfmill import sgf_grammar

from engine.errors import InputError, shown
from engine.files import MIB, read_text
from engine.go.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, PASS, WHITE, point_at
from engine.go.history import History

_MAX_BYTES = 16 * MIB
_COLOURS = {"B": BLACK, "W": WHITE, "1": BLACK, "2": WHITE}
_SETUP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_MISWRITTEN_KOMI = {375: 7.5}  # A server gives Chinese komi in hundredths of a stone, each worth two points.
_Node = dict[str, list[bytes]]


def read_sgf(path: Path, before_move: int | None = None, komi: float = 0) -> History:
    """Return the game up to, but without, a move. `komi` is for a file that gives none. Raises InputError."""
    nodes = _main_line(path)
    try:
        history = History(_size(nodes[0]), _komi(nodes[0], komi))
    except InputError as error:
        raise InputError(f"{path}, in the game's first node: {error}") from None
    number = 1
    for node in nodes:
        try:
            _set_up(history, node)
            for name in ("B", "W"):
                if name in node and number == before_move:
                    history.give_turn(_COLOURS[name])
                    return history
                if name in node:
                    history.play(_COLOURS[name], _move(_text(node, name), history.size), superko=False)
                    number += 1
        except InputError as error:
            raise InputError(f"{path}, move {number}: {error} Mend the file there.") from None
    return history


def _main_line(path: Path) -> list[_Node]:
    """Only ASCII matters here, so the encoding does only where a character's second byte looks like `]` or `\\`.

    That happens in GBK, Big5 and Shift JIS. The wrong reading swallows values, so the one that finds more is taken.
    """
    text = read_text(path, _MAX_BYTES, fallback="latin-1")
    readings, problem = [], ""
    for reading in dict.fromkeys([text, re.sub(r"[\x81-\xfe][\x40-\xfe]", "?", text)]):
        try:
            tree = sgf_grammar.parse_sgf_game(reading.encode("ascii", errors="replace"))
            readings.append(list(sgf_grammar.main_sequence_iter(tree)))
        except ValueError as error:
            problem = problem or str(error)
    if not readings:
        raise InputError(f"{path}: not an SGF game ({problem}). Check that it is the whole file.")
    return max(readings, key=lambda nodes: sum(len(values) for node in nodes for values in node.values()))


def _text(node: _Node, name: str) -> str:
    return node.get(name, [b""])[0].decode().strip()


def _size(root: _Node) -> int:
    if _text(root, "GM") not in ("", "1"):
        raise InputError(f"GM[{_text(root, 'GM')[:9]}] is not Go. Give a game of Go.")
    sides = {side.strip() for side in (_text(root, "SZ") or str(MAX_SIZE)).split(":")}
    if len(sides) != 1 or not sides <= set(map(str, range(MIN_SIZE, MAX_SIZE + 1))):
        raise InputError(f"the size is {shown(_text(root, 'SZ'))}. Give a square board of {MIN_SIZE} to {MAX_SIZE}.")
    return int(sides.pop())


def _komi(root: _Node, default: float) -> float:
    text = _text(root, "KM")
    if not text:
        return default
    if not re.fullmatch(r"[+-]?(\d{1,3}([.,]\d*)?|\.\d+)", text):
        raise InputError(f"the komi is {shown(text)}. Give a number, as in KM[7.5].")
    komi = float(text.replace(",", "."))
    is_in_hundredths = text.isdigit() and komi >= 250 and komi % 25 == 0
    return _MISWRITTEN_KOMI.get(int(komi), komi / 100) if is_in_hundredths else komi


def _set_up(history: History, node: _Node) -> None:
    stones = {
        point: colour
        for name, colour in _SETUP.items()
        for value in node.get(name, [])
        for point in _points(value.decode().strip(), history.size)
    }
    if stones:
        is_handicap = history.is_empty and set(stones.values()) == {BLACK} and len(stones) > 1
        history.set_up(stones, WHITE if is_handicap else history.board.to_move)
    if turn := _COLOURS.get(_text(node, "PL").upper()):
        history.give_turn(turn)


def _move(text: str, size: int) -> int:
    return PASS if text.lower() in ("", "tt", "pass") else point_at(*_place(text, size))


def _points(text: str, size: int) -> list[int]:
    if not text:
        return []
    first, _, last = text.partition(":")
    (top, bottom), (left, right) = map(sorted, zip(_place(first, size), _place(last or first, size), strict=True))
    return [point_at(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]


def _place(text: str, size: int) -> tuple[int, int]:
    lines = [ord(letter) - ord("a") + 1 for letter in text.lower()]
    if len(lines) != 2 or not all(1 <= line <= size for line in lines):
        raise InputError(f"{shown(text)} is not a point of a {size}x{size} board.")
    return lines[1], lines[0]
