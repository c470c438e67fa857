"""Reading a definition's value: a number, or brackets and constructors around numbers."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from evolve.source.syntax.literals import Literal, read_literal
from evolve.source.syntax.tokens import Language, Token, split, texts

MAX_DEPTH = 16

NUMBER_TYPE = re.compile(
    r"(?:u?int|float|[iuf])(?:8|16|32|64|size)?(?:_t)?|u?short|u?long|double|s?byte|char|(?:un)?signed"
)
# Of a call that only holds its numbers, as S(10, 5) and make_score(10, 5) do and max(10, 5) doesn't.
_HOLDER = re.compile(
    r"(?!(?i:min|max|pow|abs|sqrt|exp|log|mod|div)$)[A-Z].*|s|new|init|of|dict|entry|ofEntries"
    r"|.*(?:score|pair|pack|taper).*"
)
_FUNCTION = re.compile(r"(?!.*(?i:score|pair))[A-Z].{2,}|new|init")  # If it takes more, as Clamp(x, 1, 6) does.
_WRAPPER = re.compile(r"[A-Z].*|new|from|freeze|array|asarray|tensor|tuple|list|dict")  # Around one array.
# Its constructor's numbers are lengths and fillers.
SIZED = re.compile(
    r".*(?:Array|List|Buffer|Vector|Matrix|Tensor|Map|Set|Queue|Deque|Dictionary)|vector|valarray|deque|list"
    r"|string|(?:Array|Vector|Matrix)XX?[dfi]|Repeat|Range"
)


class Array(NamedTuple):
    items: list["Value"]
    keys: list[str]  # Each item's key or field, or "" if it has none.
    is_call: bool  # Its items are a constructor's arguments, and so never one of a C array's dimensions.


class NotPlain(NamedTuple):
    """Anything but a number, such as a name or a sum."""

    tokens: Sequence[Token]


ZERO = NotPlain(())  # A cell that C fills in, because its row is short.

Value = Literal | Array | NotPlain
Typed = Callable[[Value, Sequence[Token]], Value]  # Applies what a type says to a value.


def read_value(tokens: Sequence[Token], language: Language, typed: Typed) -> Value:
    if language == "python" and len(split(tokens, ",")) > 1:
        tokens = [Token("group", "(", tokens[0].start, tokens[-1].end, inside=list(tokens))]
    return _Reader(language, typed).value(tokens, 0)


def leaves(value: Value) -> list[Literal | NotPlain]:
    return [leaf for item in value.items for leaf in leaves(item)] if isinstance(value, Array) else [value]


class _Reader:
    def __init__(self, language: Language, typed: Typed) -> None:
        self._language, self._typed = language, typed

    def value(self, tokens: Sequence[Token], depth: int) -> Value:
        bare, cast = _without_casts(tokens)
        found: Value | None = None
        if bare[-1].kind == "number":
            found = self._number(bare)
        elif bare[-1].kind == "group" and depth < MAX_DEPTH:
            before = bare[len(bare) > 2 and bare[0].text == "-" : -1]  # `-S(1, 2)` holds its numbers as `S(1, 2)` does.
            found = self._brackets(before, bare[-1], depth + 1)
            if len(before) < len(bare) - 1 and not isinstance(found, Array):
                found = None
            before = () if texts(before[-1:]) == ["entry"] else before  # `Map.entry(1, 100)` is no map.
            cast = [*cast, *before, *bare[-1].inside[-4:] * ("dtype" in texts(bare[-1].inside))]
        return (self._typed(found, cast) if cast else found) if found else NotPlain(tokens)

    def _number(self, tokens: Sequence[Token]) -> Literal | None:
        sign = "".join(token.text for token in tokens[:-1])
        if sign not in ("", "-", "+") or tokens[-1].start - tokens[0].end > 1:  # A comment may lie in a wider gap.
            return None
        return read_literal(sign, tokens[-1].text, tokens[0].start, tokens[-1].end, self._language)

    def _brackets(self, before: Sequence[Token], group: Token, depth: int) -> Value | None:
        items = split(group.inside, ",")
        is_single = len(items) == 1
        items = items if items[-1] else items[:-1]
        if not all(items) or not (items or group.text == "{"):
            return None
        if group.text == "(" and before:
            return self._call(_callee(before), items, depth)
        if group.text == "(" and is_single:
            return self.value(items[0], depth)
        if any(token.text == ";" for token in group.inside) or not _may_precede(before, group):
            return None
        return self._array(items, depth, is_call=False)

    def _call(self, name: str, arguments: list[list[Token]], depth: int) -> Value | None:
        call = self._array(arguments, depth, is_call=True)
        first = call.items[0]
        if isinstance(first, Array) and set(call.keys[1:]) <= {"dtype"} and _WRAPPER.fullmatch(name):
            return first
        if len(arguments) == 1 and not call.keys[0]:
            is_cast = NUMBER_TYPE.fullmatch(name) or (_HOLDER.fullmatch(name) and not SIZED.fullmatch(name))
            return first if is_cast else None
        is_sized = SIZED.fullmatch(name) and not (name == "Array" or any(call.keys))
        computes = _FUNCTION.fullmatch(name) and not any(call.keys) and NotPlain in map(type, call.items)
        return call if _HOLDER.fullmatch(name) and not (is_sized or computes) else None

    def _array(self, items: list[list[Token]], depth: int, is_call: bool) -> Array:
        pairs = [_keyed(item) for item in items]
        return Array([self.value(tokens, depth) for _, tokens in pairs], [key for key, _ in pairs], is_call)


def _keyed(item: list[Token]) -> tuple[str, list[Token]]:
    """Part an item from its key: `'P': 1`, `mg: 1`, `mg=1`, `.mg = 1`, `[PAWN] = 1`."""
    mark = next((place for place, token in enumerate(item[:-1]) if token.text in (":", "=")), 0)
    if not mark or any(token.text in ("?", "lambda") for token in item[:mark]):
        return "", item
    key = item[mark - 1]
    return "".join(token.text for token in key.inside or [key]).strip("'\""), item[mark + 1 :]


def _without_casts(tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    """Drop `(short)`, `as i16`, `as const` and a reference's `&`. Return the rest, and the type."""
    if (
        len(tokens) > 2
        and tokens[-2].text == "as"
        and (NUMBER_TYPE.fullmatch(last := tokens[-1].text) or last == "const")
    ):
        return tokens[:-2], tokens[-1:]
    first = tokens[0]
    is_cast = first.text == "(" and first.inside and all(NUMBER_TYPE.fullmatch(word.text) for word in first.inside)
    return (tokens[1:], first.inside) if len(tokens) > 1 and (is_cast or first.text == "&") else (tokens, ())


def _callee(tokens: Sequence[Token]) -> str:
    """Return the last name of a path such as `new Score`, `Score::new` or `s!`, or "" if it is no path."""
    path = [token for token in tokens if token.text != "!"]
    if len(path) > 1 and path[0].text == "new":
        del path[0]
    is_path = all(token.kind == "name" for token in path[::2]) and all(dot.text in (".", "::") for dot in path[1::2])
    return path[-1].text if path and is_path else ""


def _may_precede(before: Sequence[Token], group: Token) -> bool:
    """Is this a type, as in `[8]int{`, `new int[]{` and `vec![`, rather than an index or a sum?"""
    if group.text == "[":
        return not before or _callee(before) == "vec"
    is_cast = len(before) == 1 and before[0].text == "("
    return is_cast or all(
        token.kind in ("name", "number") or token.text in ("[", ".", "::", "<", ">", ",") for token in before
    )
