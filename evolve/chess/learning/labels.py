"""Which field of a file of positions holds the game's result, on what scale, and for which side.

Programs differ in all three, so the answer comes from the heading, from rows all through the file, and from who stands
better in their positions.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from evolve.chess.notation.fields import Field, Key, Row, column_names

WHITE, BLACK, MOVER = "White", "Black", "the side to move"

_RESULT_NAME = re.compile(r"result|outcome|wdl|winner|label|target|points|pgn|(?<![a-z])(?:res|y|z)(?![a-z])")
_SCORE_NAME = re.compile(r"score|eval|value|prob|(?<![a-z])(?:cp|ce|centipawns?)(?![a-z])")
_OTHER_NAME = re.compile(r"move|ply|plies|depth|clock|turn|index|len|hmvc|fmvn|(?<![a-z])(?:id|side|acd|dm)(?![a-z])")
_VIEW_NAMES = {MOVER: r"stm|mover|to.?move|side|relative", WHITE: "white", BLACK: "black"}

LEVEL, _CLEAR_LEAD = 60, 400  # In centipawns.
_MOST_ASKED = 300
_LIKELY, _VERY_LIKELY, _SURE = 1.0, 1.5, 2.0  # In standard errors.
_FEW_ROWS = 12


class Scale(NamedTuple):
    loss: int
    win: int

    def result(self, value: float) -> float | None:
        """Return from -1 to 1, or None for a value that is not on the scale. Only points may be any fraction."""
        fits = self.loss <= value <= self.win and (self == _POINTS or value.is_integer())
        return 2 * (value - self.loss) / (self.win - self.loss) - 1 if fits else None


_POINTS, _SIGNED, _HALF_POINTS = Scale(0, 1), Scale(-1, 1), Scale(0, 2)


class Meaning(NamedTuple):
    key: Key
    scale: Scale
    view: str

    def whites_result(self, row: Row) -> float | None:
        if self.key not in row.fields or (result := self.scale.result(row.fields[self.key].value)) is None:
            return None
        return -result if self.view == BLACK or (self.view == MOVER and not _is_whites_move(row)) else result


class Labels:
    def __init__(self, heading: str, sample: Sequence[Row], whites_lead: Callable[[str], float]) -> None:
        """`whites_lead` judges a position, in centipawns."""
        self._names, self._lead = column_names(heading), whites_lead
        self._meanings: dict[str, Meaning] = {}
        self._problems: dict[str, str] = {}
        by_form = defaultdict(list)
        for row in (row for row in sample if row.spelled is None):
            by_form[row.form].append(row)
        for form, rows in sorted(by_form.items(), key=lambda item: -len(item[1])):
            try:
                self._meanings[form] = self._meaning(rows)
            except ValueError as error:
                self._problems[form] = str(error)
        has_results = self._meanings or any(row.spelled is not None for row in sample)
        self.problem = None if has_results else next(iter(self._problems.values()), None)  # Of the whole file.

    def whites_result(self, row: Row) -> float:
        """Return from -1 to 1. Raises ValueError."""
        if row.spelled is not None:
            return 2 * row.spelled - 1
        if row.form not in self._meanings or (result := self._meanings[row.form].whites_result(row)) is None:
            raise ValueError("the position has no result, or none in the form that the file's other lines have")
        return result

    def _meaning(self, rows: Sequence[Row]) -> Meaning:
        columns: dict[Key, list[Field]] = defaultdict(list)
        for key, field in (item for row in rows for item in row.fields.items()):
            columns[key].append(field)
        columns = {key: fields for key, fields in columns.items() if 2 * len(fields) >= len(rows)}
        named = [key for key in columns if _RESULT_NAME.search(self._name(key))]
        scales = {key: scale for key in named or columns if (scale := self._scale(key, columns, rows, bool(named)))}
        if not scales:
            has_scores = any(_SCORE_NAME.search(self._name(k)) or min(f)[0] < 0 for k, f in columns.items())
            forms = "1-0, 1/2-1/2 and 0-1, or 1, 0.5 and 0, or 1, 0 and -1, or 2, 1 and 0"
            found = "the file has scores, and no results" if has_scores else "the positions have no results"
            raise ValueError(f"{found}. Give each position the result of its game, as {forms}")

        def promise(key: Key) -> tuple[bool, bool, bool, float]:
            values, has_rivals = {field.value for field in columns[key]}, len(scales) > 1
            is_decimal = not all(field.is_whole for field in columns[key])
            agreement = self._best_agreement(key, scales[key], rows) if has_rivals else 0
            return len(values) > 1, len(values) <= 3, is_decimal, agreement

        key = max(scales, key=promise)
        usual_view = MOVER if scales[key] == _HALF_POINTS else WHITE
        meaning = Meaning(key, scales[key], self._view(Meaning(key, scales[key], usual_view), rows))
        if meaning.scale != _POINTS and self._agreement(meaning, rows) < -_SURE:
            raise ValueError(
                f"read with {meaning.scale.win} as a win for {meaning.view}, the results favour the side that stands "
                "worse. Write them as 1-0, 1/2-1/2 and 0-1"
            )
        return meaning

    def _name(self, key: Key) -> str:
        return key if isinstance(key, str) else self._names.get(key, "")

    def _scale(self, key: Key, columns: Mapping[Key, list[Field]], rows: Sequence[Row], is_named: bool) -> Scale | None:
        """Return the scale on which a column holds results, if it does."""
        name, values = self._name(key), [field.value for field in columns[key]]
        is_whole = all(field.is_whole for field in columns[key])
        # As c-chess-cli writes it: a score, and then 0, 1 or 2.
        is_customary = is_whole and not name and key == (2, 0) and set(columns) <= {(1, 0), key}
        fitting = {s: [v for v in values if s.result(v) is not None] for s in (_POINTS, _SIGNED, _HALF_POINTS)}
        scale = max(fitting, key=lambda scale: len(fitting[scale]))
        if is_customary and scale == _POINTS and (len(values) < _FEW_ROWS or len(set(values)) == 1):
            scale = _HALF_POINTS
        is_discrete = set(fitting[scale]) <= {-1, 0, 0.5, 1, 2}
        if len(fitting[scale]) < (0.5 if is_named and is_discrete else 0.9) * len(values):
            return None
        if is_named or (is_customary and scale == _HALF_POINTS):
            return scale
        is_varied = len(set(values)) > 1
        if _OTHER_NAME.search(name) or (_SCORE_NAME.search(name) and not (is_discrete and is_varied)):
            return None
        is_counter = is_whole and not (is_varied and self._best_agreement(key, scale, rows) >= _SURE)
        return None if is_counter else scale

    def _view(self, usual: Meaning, rows: Sequence[Row]) -> str:
        """The views of White and of the mover differ only where Black is to move, and someone won."""
        for view, pattern in _VIEW_NAMES.items():
            if re.search(pattern, self._name(usual.key)):
                return view
        telling = [row for row in rows if not _is_whites_move(row) and usual.whites_result(row)]
        agreement = self._agreement(usual, telling)
        if not telling or agreement >= _LIKELY:
            return usual.view
        if agreement <= -_VERY_LIKELY:
            return WHITE if usual.view == MOVER else MOVER
        raise ValueError(
            "the positions don't show whether the results are for White or for the side to move. Write them as 1-0 "
            "and 0-1, or put them in a column that is headed white_result or mover_result"
        )

    def _best_agreement(self, key: Key, scale: Scale, rows: Sequence[Row]) -> float:
        return max(self._agreement(Meaning(key, scale, view), rows) for view in (WHITE, MOVER))

    def _agreement(self, meaning: Meaning, rows: Sequence[Row]) -> float:
        """Return by how many standard errors the results favour the side that stands better, as in a sign test."""
        results = {row.position: result for row in rows if (result := meaning.whites_result(row))}
        asked = list(results)[:: math.ceil(len(results) / _MOST_ASKED) or 1]
        leads = [self._lead(position) * results[position] for position in asked]
        votes = [max(-1.0, min(lead / _CLEAR_LEAD, 1.0)) for lead in leads if abs(lead) > LEVEL]
        return sum(votes) / math.hypot(*votes) if votes else 0.0


def _is_whites_move(row: Row) -> bool:
    return row.position.split()[1] == "w"
