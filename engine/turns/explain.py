"""Why a player makes a move: the value of each move, and the features at the end of its best line."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from engine.turns.evaluation import EvaluatedRules, FeatureWeights, has_features, search_for
from engine.turns.rules import FeatureKey, Move, State, legal_moves, seat_to_move
from engine.turns.search import Value

_MOST_MOVES, _MOST_FEATURES = 5, 10
_VALUE = itemgetter(0)


class _Line(NamedTuple):
    """A move, and the best play that follows it."""

    names: list[str]
    verdict: str
    features: Mapping[FeatureKey, float] | None  # Where it ends, if the game goes on there.


def explain_move(game: EvaluatedRules[State, Move], state: State, player: Any, chosen: int, depth: int) -> str:
    """Return two tables as text. The move that is played, at the place `chosen`, comes first."""
    lines = _best_lines(game, state, player, chosen, depth)
    parts = [_table([("move", "value", "best line"), *((n[0], v, " ".join(n)) for n, v, _ in lines)], "<><")]
    if lines[0].features is not None:
        parts.append(_feature_table(game._feature_weights(player), lines))
    return "\n\n".join(parts)


def _best_lines(game: EvaluatedRules[State, Move], state: State, player: Any, chosen: int, depth: int) -> list[_Line]:
    seat = seat_to_move(game, state)
    search = search_for(game, seat, player)

    def rated(state: State, depth: int) -> list[tuple[Value, Move]]:
        return [(search.value(game.after(state, move), depth - 1), move) for move in legal_moves(game, state)]

    others, lines = rated(state, depth), []
    for value, move in [others.pop(chosen), *sorted(others, key=_VALUE, reverse=True)][:_MOST_MOVES]:
        line, last = [move], game.after(state, move)
        while len(line) < depth and game.scores(last) is None:
            line.append((max if game.to_move(last) == seat else min)(rated(last, depth - len(line)), key=_VALUE)[1])
            last = game.after(last, line[-1])
        is_over = game.scores(last) is not None
        features = game.features(last, seat) if has_features(game) and not is_over else None
        verdict = _outcome(value) if is_over else _number(value[1])
        lines.append(_Line([game.move_name(each) for each in line], verdict, features))
    return lines


def _outcome(value: Value) -> str:
    return "a win" if value[0] > 0 else "a loss" if value[0] < 0 else "a draw"


def _feature_table(weights: FeatureWeights, lines: Sequence[_Line]) -> str:
    """The features that most set the best move apart from the next best come first."""
    best = lines[0].features or {}
    rival = lines[1].features if len(lines) > 1 else None
    other = best if rival is None else rival
    terms = {key: weights[key] * best.get(key, 0) for key in (*best, *other) if best.get(key) or other.get(key)}
    gains = {key: term - weights[key] * other.get(key, 0) for key, term in terms.items()}
    keys = sorted(terms, key=lambda key: (-abs(gains[key]), -abs(terms[key]), _feature_name(key)))

    def totals(label: str, some: Sequence[FeatureKey]) -> tuple[str, ...]:
        return label, "", "", *(_number(sum(column[key] for key in some)) for column in (terms, gains))

    rows = [("feature", "weight", "amount", "value", "" if rival is None else f"over {lines[1].names[0]}")]
    rows += [
        (_feature_name(key), *map(_number, (weights[key], best.get(key, 0), terms[key], gains[key])))  # type: ignore[misc]
        for key in keys[:_MOST_FEATURES]
    ]
    rest = keys[_MOST_FEATURES:]
    footer = [totals(f"{len(rest):,} more", rest)] * bool(rest) + [totals("total", keys)]
    title = f"After {' '.join(lines[0].names)}:"
    return f"{title}\n{_table([*rows, *footer], '<>>>' if rival is None else '<>>>>')}"


def _feature_name(key: FeatureKey) -> str:
    return f"{key[0]}[{', '.join(str(int(index)) for index in key[1:])}]" if isinstance(key, tuple) else key


def _number(value: float) -> str:
    return f"{float(value) + 0.0:.4g}"


def _table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    """There is a column for each alignment."""
    widths = [max(len(row[column]) for row in rows) for column in range(len(alignments))]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=False)).rstrip()
        for row in rows
    )
