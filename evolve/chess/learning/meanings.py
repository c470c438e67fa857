"""`options.tables`: which piece, phase, side and square each cell of a table stands for."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import SettingError, shown, suggest
from engine.options import Options, one_of, with_defaults

PIECES = ("pawn", "knight", "bishop", "rook", "queen", "king")
PHASES = ("middlegame", "endgame", "any")
SIDES = ("both", "white", "black", "negated black")
CORNERS = {"a1": 0, "h1": 7, "a8": 56, "h8": 63}  # Each is also what turns a cell's number into its square's, by XOR.
PAWN, KING, ANY_PHASE, BOTH, NEGATED_BLACK = 0, 5, 2, 0, 3
ANYWHERE, UNUSED = 64, -1  # In place of a square: material, and a cell that stands for nothing.

_AXES = ("phase", "side", "piece", "square")
_WORDS = {"phase": PHASES, "side": SIDES, "piece": PIECES}
_OTHER_NAMES = {
    **dict(zip("pnbrqk", PIECES, strict=True)),
    "mg": "middlegame",
    "opening": "middlegame",
    "eg": "endgame",
}
_NONE = "none"


class Cells(NamedTuple):
    """What the cells of a table mean, in flat order. A square is White's own, where both sides share a table."""

    phase: NDArray[np.int64]
    side: NDArray[np.int64]
    piece: NDArray[np.int64]
    square: NDArray[np.int64]  # From a1 along the ranks. A half board's is the one on files a to d.
    is_half: bool

    @property
    def signs(self) -> NDArray[np.int64]:
        return np.where(self.side == NEGATED_BLACK, -1, 1)

    @property
    def is_used(self) -> NDArray[np.bool_]:
        """No pawn stands on an end rank, and the kings' material cancels."""
        is_void = (self.piece == PAWN) & np.isin(self.square // 8, (0, 7)) | (self.piece == KING) & (
            self.square == ANYWHERE
        )
        return np.asarray((np.minimum.reduce(self[:4]) != UNUSED) & ~is_void)


def resolve_tables(given: object) -> dict[str, dict[str, Any]]:
    """Check the words of each table's meaning. Raises SettingError."""
    if not isinstance(given, dict) or not all(isinstance(meaning, dict) for meaning in given.values()):
        raise SettingError(
            ("tables",), "give each table's meaning, as in {pawn_table: {piece: pawn, first_square: a8}}."
        )
    tables = {}
    for name, meaning in given.items():
        try:
            tables[name] = _resolved({key: value for key, value in meaning.items() if value is not None})
        except SettingError as error:
            raise SettingError(("tables", name, *error.key), error.problem) from None
    return tables


def cells_of(meaning: Options, shape: Sequence[int]) -> Cells:
    """Lay a meaning over a table's shape. Raises SettingError."""
    values = {
        axis: _numbers(axis, meaning.get(axis, usual)) for axis, usual in zip(_AXES, ("any", "both", ""), strict=False)
    }
    count, size = math.prod(map(len, values.values())), math.prod(shape)
    boards = _boards(CORNERS[meaning["first_square"]]) if "first_square" in meaning else {1: np.array([ANYWHERE])}
    if size % count or size // count not in boards:
        squares = (
            "64 squares (or 32, 120 or 128)" if "first_square" in meaning else "one number, without a `first_square`,"
        )
        problem = f"the table is {list(shape)}, but this means {squares} for each of {count} pieces, phases and sides."
        raise SettingError((), f"{problem} List each of those that it has, with `none` for an unused slot.")
    values["square"] = boards[size // count]
    lengths = {axis: len(values[axis]) for axis in _AXES if len(values[axis]) > 1}
    orders = list(_orders(lengths, shape, meaning.get("axes")))
    if len(orders) != 1:
        problem = "fit it in more than one order" if orders else "don't fit it" + " in this order" * ("axes" in meaning)
        cure = f"Give `axes`, with {', '.join(lengths)} in the source's order, the outermost first."
        raise SettingError(("axes",), f"the table is {list(shape)}, and its axes {problem}. {cure}")
    axes = [*orders[0], *(axis for axis in _AXES if axis not in lengths)]
    grids = dict(zip(axes, np.meshgrid(*(values[axis] for axis in axes), indexing="ij"), strict=True))
    phase, side, piece, square = (grids[axis].ravel() for axis in _AXES)
    return Cells(phase, side, piece, square, size // count == 32)


def _resolved(given: Options) -> dict[str, Any]:
    with_defaults(given, dict.fromkeys([*_WORDS, "first_square", "axes"]), "a table")
    if "piece" not in given:
        raise SettingError(("piece",), "missing. Name the table's piece, or list its pieces in their order.")
    meaning: dict[str, Any] = {}
    for key, value in given.items():
        if key == "first_square":
            meaning[key] = one_of(given, key, CORNERS)
            continue
        known = _AXES if key == "axes" else (*_WORDS[key], _NONE)
        typed = [str(word).lower() for word in (value if isinstance(value, list) else [value])]
        meaning[key] = words = [_OTHER_NAMES.get(word, word) for word in typed]
        for word in words or [""]:
            if word not in known:
                raise SettingError((key,), f"{shown(word)} is unknown. {suggest(word, known)}")
            if word != _NONE and words.count(word) > 1:
                raise SettingError((key,), f"lists {word} twice. Name each once.")
    return meaning


def _numbers(axis: str, words: str | Sequence[str]) -> NDArray[np.int64]:
    listed = [words] if isinstance(words, str) else words
    return np.array([UNUSED if word == _NONE else _WORDS[axis].index(word) for word in listed])


def _boards(corner: int) -> dict[int, NDArray[np.int64]]:
    """Return the square of each cell: of a board, a half board from the edge in, a 0x88 board and a 10x12 mailbox."""
    board = np.arange(64).reshape(8, 8) ^ corner
    padded = (np.pad(board, margins, constant_values=UNUSED) for margins in (((0, 0), (0, 8)), ((2, 2), (1, 1))))
    return {cells.size: cells.ravel() for cells in (board, (board ^ corner & 7)[:, :4], *padded)}


def _orders(lengths: Mapping[str, int], shape: Sequence[int], stated: Sequence[str] | None) -> Iterator[Sequence[str]]:
    """Yield each order of the axes that fits. A source may run axes together, and may split the squares into ranks."""
    for order in itertools.permutations(lengths):
        sizes = [lengths[axis] for axis in order]
        cuts = {1, *itertools.accumulate(sizes, lambda a, b: a * b)}
        if "square" in order:
            cuts.add(math.prod(sizes[: order.index("square")]) * (12 if lengths["square"] == 120 else 8))
        is_stated = stated is None or list(order) == [axis for axis in stated if axis in lengths]
        if is_stated and cuts >= set(itertools.accumulate(shape, lambda a, b: a * b)):
            yield order
