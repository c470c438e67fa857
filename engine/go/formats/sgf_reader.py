"""A game from an SGF file as people really save them: its first game's main line, with any stones set up on the way."""

import re
from contextlib import suppress
from pathlib import Path

from sgfmill import sgf_grammar

from engine.errors import InputError, shown
from engine.files import MIB, read_text
from engine.go.rules.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, PASS, WHITE, point_at
from engine.go.rules.record import GameRecord

_MAX_BYTES = 16 * MIB
_COLOURS = {"B": BLACK, "W": WHITE, "1": BLACK, "2": WHITE}
_SETUP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_STONES = ("AB", "AW", "B", "W")
_WIDE_CHARACTERS = (r"[\x81-\xfe][\x40-\xfe]", r"[\x81-\x9f\xe0-\xfc][\x40-\xfc]")  # GBK and Big5; Shift JIS.
_Node = dict[str, list[bytes]]


def read_sgf(path: Path, before_move: int | None = None, komi: float = 0, must_reach: bool = False) -> GameRecord:
    """Return the game up to, but without, a move. `komi` is for a file that gives none. Raises InputError."""
    nodes = _main_line(path)
    try:
        header = _header(nodes)
        record = GameRecord(_size(header), _komi(header, komi))
    except InputError as error:
        raise InputError(f"{path}, before the first move: {error}") from None
    number, is_turn_given = 1, False
    for node in nodes:
        try:
            if "" in node:
                raise InputError("a property's name has no capital letter. Write it as in B[dd].")
            _set_up(record, node, may_be_handicap=number == 1 and not is_turn_given)
            is_turn_given |= "PL" in node
            for name in ("B", "W"):
                if name in node and number == before_move:
                    record.give_turn(_COLOURS[name])
                    return record
                if name in node:
                    record.play(_COLOURS[name], _move(_text(node, name), record.size), superko=False)
                    number += 1
        except InputError as error:
            raise InputError(f"{path}, move {number}: {error} Mend the file there.") from None
    if must_reach and (before_move or 0) > number:
        raise InputError(f"{path}: the game has {number - 1} moves. Give a move up to {number}.")
    return record


def _main_line(path: Path) -> list[_Node]:
    """Only ASCII matters here, so the encoding does only where a character's second byte looks like `]` or `\\`.

    The wrong reading swallows values, so the one that finds most is taken.
    """
    text = read_text(path, _MAX_BYTES, fallback="latin-1")
    readings = []
    for reading in dict.fromkeys([text, *(re.sub(wide, "?", text) for wide in _WIDE_CHARACTERS)]):
        with suppress(ValueError):
            readings.append(list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(reading.encode()))))
    if not readings:
        data = text.encode()
        line = data.count(b"\n", 0, sgf_grammar.tokenise(data)[1]) + 1
        cure = "Check that it is the whole file, and that each ] inside a value is written \\]."
        raise InputError(f"{path}, line {line}: not an SGF game from here on. {cure}")
    return max(readings, key=lambda nodes: sum(len(values) for node in nodes for values in node.values()))


def _header(nodes: list[_Node]) -> _Node:
    """The size and the komi belong in the first node, but may come in any up to the first stone."""
    header: _Node = {}
    for node in nodes:
        header = node | header
        if any(name in node for name in _STONES):
            break
    return header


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
    if text.isdigit() and komi >= 250 and komi % 25 == 0:  # Hundredths: of a point, or of a stone, which is worth two.
        return komi / 50 if komi % 50 else komi / 100
    return komi


def _set_up(record: GameRecord, node: _Node, may_be_handicap: bool) -> None:
    stones = {
        point: colour
        for name, colour in _SETUP.items()
        for value in node.get(name, [])
        for point in _points(value.decode().strip(), record.size)
    }
    if stones:
        record.set_up(stones, record.board.to_move)
        if may_be_handicap:
            placed = record.board.stone[:]
            record.give_turn(WHITE if placed.count(BLACK) > 1 and WHITE not in placed else BLACK)
    if turn := _COLOURS.get(_text(node, "PL")[:1].upper()):
        record.give_turn(turn)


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
