"""A value's shape, from its brackets and, where C leaves inner braces out, from its declared dimensions."""

import math
from collections.abc import Callable, Sequence

from evolve.source.syntax.definitions import Definition
from evolve.source.syntax.literals import Literal
from evolve.source.syntax.tokens import Token
from evolve.source.syntax.values import ZERO, Array, NotPlain, Value, leaves

Shape = tuple[int, ...]
Lookup = Callable[[str], int | None]  # The value of a name, if it is a whole number that the file defines.


_MAX_CELLS = 1_000_000  # Of a table whose short rows are filled in.


def written_shape(value: Value) -> Shape:
    """Rows of unequal shapes make one flat row."""
    return shape if (shape := _even_shape(value)) is not None else (len(leaves(value)),)


def cells_of(value: Value) -> list[Literal | NotPlain]:
    """Return one for each cell of the written shape. What is no number takes as many cells as its neighbours do."""
    shape = _even_shape(value)
    return leaves(value) if shape is None else _cells(value, shape)


def _cells(value: Value, shape: Shape) -> list[Literal | NotPlain]:
    if isinstance(value, Array) and value.items:
        return [cell for item in value.items for cell in _cells(item, shape[1:])]
    return [ZERO if isinstance(value, Array) else value] * math.prod(shape)


def _even_shape(value: Value) -> Shape | None:
    if not (isinstance(value, Array) and value.items):
        return ()
    shapes = [_even_shape(item) for item in value.items]
    known = {shape for shape, item in zip(shapes, value.items, strict=True) if Literal in map(type, leaves(item))}
    inner = (known or {shapes[0]}).pop()
    if known or inner is None or any(shape is None or shape != inner[: len(shape)] for shape in shapes):
        return None
    return (len(value.items), *inner)


def with_zeros(value: Value, definition: Definition, lookup: Lookup) -> Value:
    """Fill in the zeros that C gives the rest of a short row."""
    sizes = [_size(tokens, lookup) for tokens in _dimensions(definition)]
    if not isinstance(value, Array) or math.prod(size or 1 for size in sizes) > _MAX_CELLS:
        return value
    value = _copied(value)
    rows, depth = [value], _brace_depth(value)
    for level, size in enumerate(sizes[1:], 2):
        items = [item for row in rows for item in row.items]
        rows = [item for item in items if isinstance(item, Array) and not item.is_call]
        if not rows or Literal in map(type, items) or any(any(row.keys) for row in rows):
            break
        if level == depth < len(sizes):  # These rows leave out their inner braces.
            size = math.prod(size or 0 for size in sizes[level - 1 :])
        length = max(size or 0, *(len(row.items) for row in rows))
        holds_rows = any(isinstance(item, Array) for row in rows for item in row.items)
        for row in rows:
            if holds_rows and len(row.items) == 1 and isinstance(row.items[0], Literal) and not row.items[0].value:
                row.items[0] = ZERO
            row.keys.extend([""] * (length - len(row.items)))
            row.items.extend([ZERO] * (length - len(row.items)))
    return value


def _copied(value: Array) -> Array:
    return Array(
        [_copied(item) if isinstance(item, Array) else item for item in value.items], list(value.keys), value.is_call
    )


def without_spare_braces(value: Value, definition: Definition, is_list: bool) -> Value:
    """C++ doubles the braces of a std::array, and allows them around one number."""
    words = {token.text for token in definition.declaration}
    if "array" in words and not definition.dimensions:
        return _undoubled(value)
    is_lone = isinstance(value, Array) and len(value.items) == 1 and not value.keys[0]
    return value.items[0] if isinstance(value, Array) and is_lone and not (is_list or words & {"[", "<"}) else value


def _undoubled(value: Value) -> Value:
    if not isinstance(value, Array) or value.is_call or not value.items:
        return value
    only = value.items[0]
    inner = only if len(value.items) == 1 and isinstance(only, Array) and not only.is_call else value
    return inner._replace(items=[_undoubled(item) for item in inner.items])


def declared_shape(value: Value, definition: Definition, lookup: Lookup) -> Shape | None:
    """Return a C array's shape, or None if it leaves out so many numbers that those written have none."""
    shape, dimensions = written_shape(value), [_size(tokens, lookup) for tokens in _dimensions(definition)]
    if not dimensions or not shape:
        return shape
    braces = _brace_depth(value) if _even_shape(value) is not None else 1
    outer, count, inner = shape[: braces - 1], shape[braces - 1], shape[braces:]
    spanned = dimensions[braces - 1 :]
    known = math.prod(size for size in spanned if size)
    if len(spanned) < 2:
        return None if count == 1 < known else shape
    if count % known:
        return shape if _even_shape(value) is None else None
    if spanned.count(None) > 1:
        return shape
    sizes = tuple(size or count // known for size in spanned)
    fields = count // math.prod(sizes)  # Of a struct whose braces are left out too.
    return (*outer, *sizes, *[fields] * (fields > 1), *inner)


def _brace_depth(value: Value) -> int:
    items = value.items if isinstance(value, Array) else ()
    return 1 + max(
        (_brace_depth(row) for row in items if isinstance(row, Array) and row.items and not row.is_call), default=0
    )


def _dimensions(definition: Definition) -> list[Sequence[Token]]:
    """Return those of `int table[6][64]`, or of `array<array<int, 64>, 6> table`."""
    words = definition.declaration
    if definition.dimensions or not any(token.text == "array" for token in words):
        return [group.inside for group in definition.dimensions]
    commas = [place for place, token in enumerate(words[:-2]) if token.text == ","]
    return [words[place + 1 : place + 2] if words[place + 2].text == ">" else () for place in reversed(commas)]


def _size(tokens: Sequence[Token], lookup: Lookup) -> int | None:
    """Work out a product of numbers and constants."""
    if not tokens or len(tokens) % 2 == 0 or any(token.text != "*" for token in tokens[1::2]):
        return None
    factors = [int(token.text) if token.text.isdecimal() else lookup(token.text) for token in tokens[::2]]
    return math.prod(factor or 0 for factor in factors) or None
