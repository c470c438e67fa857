"""What a value's type says of it: the limits of its numbers, the names of its fields, and which are a map's keys."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evolve.source.syntax.definitions import Definition, members
from evolve.source.syntax.literals import Literal
from evolve.source.syntax.tokens import Language, Token, texts
from evolve.source.syntax.values import NUMBER_TYPE, SIZED, Array, NotPlain, Value, leaves

Limits = tuple[int, int]

_WHOLE = re.compile(
    r"(?:_*|Atomic|NonZero)(?:(?P<unsigned>u)(?:int)?|int|i|s(?=\d))(?:_least|_fast)?(?P<bits>[1-9]\d?|size)?(?:_t)?",
    re.IGNORECASE,
)
_BITS = {"char": 8, "byte": 8, "sbyte": 8, "short": 16, "ushort": 16, "long": 64, "ulong": 64, "comptime_int": 64}
_UNSIGNED = {"unsigned", "size_t", "ushort", "ulong", "ul", "ull", "lu", "llu"}
_REALS = {"float", "double", "decimal", "f32", "f64", "float32", "float64"}
_ARRAY_TYPE = re.compile(r"""["']?(u?int\d+)(?:(?:Clamped)?Array)?["']?""", re.IGNORECASE)
_LISTS = ("[", "array", "vector", "Vec", "List", "Span", "ReadOnlySpan")
_MAP = re.compile(
    r"(\w+_)?(multi)?map|(\w*(Hash|Tree)|Enum|Immutable|Index|Sorted|Frozen|I?ReadOnly|Q|I)?(Map|Dictionary)|(Ordered)?[Dd]ict"
)
_MODIFIERS = re.compile(r"const\w*|static|inline|extern|final|public|private|readonly|pub|new|std|auto|struct")
_MAX_DEPTH = 8


class _Type(NamedTuple):
    limits: Limits | None
    has_reals: bool
    fraction_suffix: str
    rank: int  # How many levels of arrays it has.
    fields: Sequence[Definition]
    maps: int
    is_sized: bool


class Types:
    def __init__(self, language: Language, meanings: Callable[[str], Sequence[Definition]]) -> None:
        """`meanings` gives a type's definitions. With several, as under #if, a value must fit them all."""
        self._language, self._meanings = language, meanings
        self._known: dict[tuple[object, ...], tuple[Sequence[Token], list[_Type]]] = {}

    def apply(self, value: Value, tokens: Sequence[Token], depth: int = 0) -> Value:
        key = tuple(id(token) if token.kind == "group" else token.text for token in tokens)
        if key not in self._known:
            self._known[key] = tokens, [self._read(words) for words in self._expanded(tokens, ())]
        for kind in self._known[key][1] if depth < _MAX_DEPTH else ():
            value = self._apply(value, kind, kind.rank, depth)
        return value

    def is_sized(self, tokens: Sequence[Token]) -> bool:
        """Would it take `(64, 0)` for a length and a filler?"""
        return any(self._read(words).is_sized for words in self._expanded(tokens, ()))

    def suffix_limits(self, literal: Literal) -> Literal:
        limits = self._limits([literal.suffix.lower()]) if literal.suffix and literal.is_whole else None
        return _narrowed(literal, limits) if limits else literal

    def _apply(self, value: Value, kind: _Type, rank: int, depth: int) -> Value:
        if kind.maps and isinstance(value, Array):
            value = _with_keys(value, kind.maps)
        if not kind.fields:
            has_fractions = any(isinstance(leaf, Literal) and not leaf.is_whole for leaf in leaves(value))
            return _each(value, None if kind.has_reals and has_fractions else kind.limits, kind.fraction_suffix)
        if isinstance(value, Array) and rank and not any(isinstance(item, Literal) for item in value.items):
            return value._replace(items=[self._apply(item, kind, rank - 1, depth) for item in value.items])
        names = [field.name.text if field.name.kind == "name" else "" for field in kind.fields]
        if isinstance(value, Array) and not rank and len(value.items) <= len(names):
            if value.is_call and len(value.items) < len(names):
                return value
            items = list(value.items)
            for place, key in enumerate(value.keys):
                if not key or key in names:
                    field = kind.fields[names.index(key) if key else place]
                    items[place] = self.apply(items[place], field.declaration, depth + 1)
            return Array(items, value.keys if value.is_call or any(value.keys) else names[: len(items)], value.is_call)
        for field in (
            kind.fields if not (isinstance(value, Array) and value.is_call) else ()
        ):  # C lets braces be left out.
            value = self.apply(value, field.declaration, depth + 1)
        return value

    def _expanded(self, tokens: Sequence[Token], within: Sequence[str]) -> list[list[Token]]:
        """Put what each alias or struct stands for in place of its name."""
        forms: list[list[Token]] = [[]]
        for token in _without_lengths(_without_key_types(tokens)):
            word, inner = token.text, [[token]]
            is_known = NUMBER_TYPE.fullmatch(word) or _MODIFIERS.fullmatch(word) or word in within
            if token.kind == "name" and not is_known and len(within) < _MAX_DEPTH:
                meanings = (self._expanded(one.declaration, [*within, word]) for one in self._meanings(word)[:4])
                inner = [form for meaning in meanings for form in meaning] or inner
            forms = [[*form, *more] for form in forms for more in inner][:8]
        return forms

    def _read(self, tokens: Sequence[Token]) -> _Type:
        words = texts(tokens)
        body = next((token for token in tokens if token.text == "{" or token.text == "(" == words[-1]), None)
        is_float = self._language in ("java", "csharp") and "float" in words
        return _Type(
            self._limits(words),
            bool(_REALS.intersection(words)),
            "f" if is_float else "m" * ("decimal" in words),
            sum(word in _LISTS for word in words),
            members(body, self._language) if body and self._language not in ("python", "javascript") else (),
            sum(bool(_MAP.fullmatch(word)) for word in words) * (self._language != "go"),
            any(SIZED.fullmatch(word) or _MAP.fullmatch(word) for word in words),
        )

    def _limits(self, words: Sequence[str]) -> Limits | None:
        language = self._language
        if language in ("python", "javascript"):  # Only their arrays have types that can overflow.
            words = [found[1].lower() for word in words if (found := _ARRAY_TYPE.fullmatch(word))]
        words = [word.lower() if word in ("Byte", "SByte", "Short") and language != "cpp" else word for word in words]
        if {"bool", "_Bool"}.intersection(words):
            return 0, 1
        sized = [found for word in words if (found := _WHOLE.fullmatch(word)) and word not in ("i", "I", "U")]
        bits = [_BITS[word] for word in _BITS.keys() & words if "double" not in words]
        is_unsigned = bool(_UNSIGNED.intersection(words)) or any(found["unsigned"] for found in sized)
        if not (sized or bits or is_unsigned):
            return None
        if language in ("java", "csharp") and "char" in words:
            return 0, 2**16 - 1
        bits += [int(found["bits"]) for found in sized if (found["bits"] or "").isdigit()]
        bits += [int(words[-1])] if list(words[-2:-1]) == [":"] and words[-1].isdigit() and int(words[-1]) < 64 else []
        is_unsigned |= language in ("go", "csharp") and "byte" in words
        span = 2 ** min(
            bits, default=32 if language != "go" and {"int", "uint", "unsigned"}.intersection(words) else 64
        )
        return (0, span - 1) if is_unsigned else (-span // 2, span // 2 - 1)


def _without_key_types(tokens: Sequence[Token]) -> list[Token]:
    """The `char` of `map<char, int>` limits no weight."""
    kept, depth = list[Token](), 0
    for token in tokens:
        if depth:
            depth = 0 if depth == 1 and token.text == "," else depth + (token.text == "<") - (token.text == ">")
        else:
            depth = int(token.text == "<" and bool(kept and _MAP.fullmatch(kept[-1].text)))
            kept.append(token)
    return kept


def _without_lengths(tokens: Sequence[Token]) -> list[Token]:
    """Rust's `[[i16; 64]; 6]` gives two brackets and `i16`, and a tuple gives its types."""
    plain, waiting = list[Token](), list(reversed(tokens))
    while waiting:
        token = waiting.pop()
        inside = texts(token.inside)
        is_rust_array = token.text == "[" and inside and (";" in inside or texts(plain[-1:]) == ["&"])
        plain.append(token)
        if is_rust_array:
            waiting += reversed(token.inside[: inside.index(";") if ";" in inside else None])
    return plain


def _narrowed(literal: Literal, limits: Limits) -> Literal:
    low, high = literal.limits or limits
    return replace(literal, limits=(max(low, limits[0]), min(high, limits[1])))


def _each(value: Value, limits: Limits | None, fraction_suffix: str) -> Value:
    if isinstance(value, NotPlain) or not (limits or fraction_suffix):
        return value
    if isinstance(value, Literal):
        return _narrowed(value, limits) if limits else replace(value, fraction_suffix=fraction_suffix)
    if value.is_call and limits:  # `S(-1, 2)` may be packed into an unsigned number.
        limits = min(limits[0], -(limits[1] + 1) // 2), limits[1]
    return value._replace(items=[_each(item, limits, fraction_suffix) for item in value.items])


def _with_keys(value: Array, maps: int) -> Value:
    """A map's entries are pairs, or else its keys and values take turns, as in `Map.of(1, 100, 2, 300)`."""
    rows = [item for item in value.items if isinstance(item, Array)]
    if all(value.keys) or (len(rows) == len(value.items) and all(all(row.keys) for row in rows)):
        return value
    if len(rows) == len(value.items) and all(len(row.items) == 2 for row in rows):
        keys, items = [row.items[0] for row in rows], [row.items[1] for row in rows]
    elif value.is_call and not len(value.items) % 2:
        keys, items = value.items[::2], value.items[1::2]
    else:
        return NotPlain(())
    if any(isinstance(key, Array) for key in keys):
        return NotPlain(())
    if maps > 1:
        items = [_with_keys(item, maps - 1) if isinstance(item, Array) else item for item in items]
    return Array(items, [_key(key) for key in keys], False)


def _key(value: Value) -> str:
    if isinstance(value, Literal):
        return f"{value.value:.16g}"
    return value.tokens[-1].text.strip("'\"") if isinstance(value, NotPlain) and value.tokens else "?"
