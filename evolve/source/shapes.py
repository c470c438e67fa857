"""A value's shape, from its brackets and, where C leaves inner braces out, from its declared dimensions."""

import math
from collections.abc import Callable, Sequence

from evolve.source.definitions import Definition
from evolve.source.literals import Literal
from evolve.source.tokens import Token
from evolve.source.values import Array, NotPlain, Value

Shape = tuple[int, ...]
Lookup = Callable[[str], int | None]  # The value of a name, if it is a whole number that the file defines.


def leaves(value: Value) -> list[Literal | NotPlain]:
    return [leaf for item in value.items for leaf in leaves(item)] if isinstance(value, Array) else [value]


def written_shape(value: Value) -> Shape:
    """Rows of unequal shapes make one flat row."""
    return shape if (shape := _even_shape(value)) is not None else (len(leaves(value)),)


def _even_shape(value: Value) -> Shape | None:
    if not isinstance(value, Array):
        return ()
    shapes = {_even_shape(item) for item in value.items}
    shape = shapes.pop()
    return None if shapes or shape is None else (len(value.items), *shape)


def without_spare_braces(value: Value, definition: Definition) -> Value:
    """C++ doubles the braces of a std::array, and allows them around one number."""
    words = {token.text for token in definition.declaration}
    if "array" in words and not definition.dimensions:
        return _undoubled(value)
    is_lone = isinstance(value, Array) and len(value.items) == 1
    return value.items[0] if isinstance(value, Array) and is_lone and not words & {"[", "<"} else value


def _undoubled(value: Value) -> Value:
    if not isinstance(value, Array) or value.is_call:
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
    first = value.items[0] if isinstance(value, Array) else None
    return 1 + _brace_depth(first) if isinstance(first, Array) and not first.is_call else 1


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
