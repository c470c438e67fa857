"""Games from SGF files as people really save them: each one's main line, with any stones set up on the way."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.errors import InputError, shown
from engine.go.formats.sgf_syntax import SgfNode, main_lines
from engine.go.rules.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, PASS, WHITE, point_at
from engine.go.rules.handicap import fixed_points, most_fixed_stones, rules_named
from engine.go.rules.record import GameRecord

_COLOURS = {"B": BLACK, "W": WHITE, "1": BLACK, "2": WHITE}
_SETUP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_USUAL_KOMI_IN_STONES = 5  # It is less than this, and in points it seldom is.


def read_sgf(path: Path, before_move: int | None = None, komi: float = 0, must_reach: bool = False) -> GameRecord:
    """Return the first game up to, but without, a move. `komi` is for a file that gives none. Raises InputError."""
    nodes = main_lines(path)[0]
    if isinstance(nodes, InputError):
        raise nodes
    record, moves = _replay(nodes, str(path), komi, before_move)
    if must_reach and (before_move or 0) > moves + 1:
        raise InputError(f"{path}: the game has {moves} moves. Give a move up to {moves + 1}.")
    return record


def read_collection(path: Path) -> Iterator[GameRecord | InputError]:
    """Yield each game in a file, or what is wrong with it. Raises InputError if the file can't be read."""
    games = main_lines(path)
    for number, nodes in enumerate(games, 1):
        try:
            name = f"{path}, game {number}" if len(games) > 1 else str(path)
            yield nodes if isinstance(nodes, InputError) else _replay(nodes, name, 0, None)[0]
        except InputError as error:
            yield error


def _replay(nodes: Sequence[SgfNode], name: str, komi: float, before_move: int | None) -> tuple[GameRecord, int]:
    """Return the game, and the number of moves in it."""
    try:
        record = _starting_record(nodes, komi)
    except InputError as error:
        raise InputError(f"{name}, before the first move: {error}") from None
    number, is_turn_given = 1, False
    for node in nodes:
        try:
            if "" in node:
                raise InputError("a property's name has no capital letter. Write it as in B[dd].")
            _set_up(record, node, may_be_handicap=number == 1 and not is_turn_given)
            is_turn_given |= "PL" in node
            for key in _move_keys(node):
                if len(set(node[key])) > 1:
                    raise InputError(f"one node has {len(node[key])} moves of {key}. Begin each move with a semicolon.")
                if number == before_move:
                    record.give_turn(_COLOURS[key])
                    return record, number - 1
                record.play(_COLOURS[key], _move(_text(node, key), record.size))
                number += 1
        except InputError as error:
            raise InputError(f"{name}, move {number}: {error} Mend the file there.") from None
    return record, number - 1


def _starting_record(nodes: Sequence[SgfNode], komi: float) -> GameRecord:
    """The size, the komi and the handicap belong in the first node, but may come in any."""
    header = {key: values for node in reversed(nodes) for key, values in node.items()}
    record = GameRecord(_size(header), _komi(header, komi), rules_named(_text(header, "RU")))
    handicap = int(text) if re.fullmatch("[0-9]{1,3}", text := _text(header, "HA")) else 0
    first_stone = next(
        (key for node in nodes for key in sorted(node) if key in ("AB", "B", "W") and (key != "AB" or any(node[key]))),
        "W",
    )
    if handicap >= 2 and first_stone == "W":  # The file neither lists the stones nor plays them.
        if handicap > most_fixed_stones(record.size):
            raise InputError(f"HA[{handicap}] has no fixed points on this board. List the stones, as in AB[dd][pp].")
        record.set_up(dict.fromkeys(fixed_points(record.size, handicap), BLACK), WHITE)
    return record


def _move_keys(node: SgfNode) -> list[str]:
    return [key for key in node if key in ("B", "W")]


def _text(node: SgfNode, name: str) -> str:
    return node.get(name, [b""])[0].decode().strip()


def _size(root: SgfNode) -> int:
    if _text(root, "GM") not in ("", "1"):
        raise InputError(f"GM[{_text(root, 'GM')[:9]}] is not Go. Give a game of Go.")
    sides = {side.strip() for side in (_text(root, "SZ") or str(MAX_SIZE)).split(":")}
    if len(sides) != 1 or not sides <= set(map(str, range(MIN_SIZE, MAX_SIZE + 1))):
        raise InputError(f"the size is {shown(_text(root, 'SZ'))}. Give a square board of {MIN_SIZE} to {MAX_SIZE}.")
    return int(sides.pop())


def _komi(root: SgfNode, default: float) -> float:
    """Chinese servers write komi in hundredths, and count it in stones, each of which is worth two points."""
    text = _text(root, "KM")
    if not text:
        return default
    if not re.fullmatch(r"[+-]?([0-9]{1,3}([.,][0-9]*)?|\.[0-9]+)", text):
        raise InputError(f"the komi is {shown(text)}. Give a number, as in KM[7.5].")
    komi, is_fox = float(text.replace(",", ".")), _text(root, "AP").lower().startswith("foxwq")
    is_in_hundredths = "." not in text.replace(",", ".") and komi % 25 == 0 and (abs(komi) >= 250 or is_fox)
    komi /= 100 if is_in_hundredths else 1
    is_chinese = rules_named(_text(root, "RU")) == "chinese" or (is_fox and abs(komi) >= 2.5)
    is_in_stones = komi % 0.5 == 0.25 or (is_in_hundredths and is_chinese)
    return 2 * komi if is_in_stones and abs(komi) < _USUAL_KOMI_IN_STONES else komi


def _set_up(record: GameRecord, node: SgfNode, may_be_handicap: bool) -> None:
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
