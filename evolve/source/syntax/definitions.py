"""Finding where a statement gives a name its value or its type."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise, takewhile
from typing import NamedTuple

from evolve.source.syntax.statements import RECORDS, Block, Statement, split_statements
from evolve.source.syntax.tokens import DEFINE, Language, Token, split, texts

_DECLARING_WORDS = ("const", "static", "let", "var")
_OWNERS = ("self", "this", "exports")
_NOT_TYPES = (*RECORDS, "namespace", "else", "do", "try", "return", "new", "case", "using", "goto", "delete", "throw")
_ATTRIBUTES = ("alignas", "_Alignas", "__attribute__", "__declspec")


class Kind(IntEnum):
    """A name means the first of these kinds that it has."""

    DECLARED = 0  # `int x = 1`. It may have no value.
    ASSIGNED = 1  # `x = 1` and `self.x = 1`.
    MEMBER = 2  # `e.x = 1`, `Self { x: 1 }`, `W() : x(1)` and `TUNE(x, 1)`.
    ELEMENT = 3  # `x[0] = 1`.
    TYPE = 4  # A struct or an alias, whose declaration is what it stands for.


class Definition(NamedTuple):
    kind: Kind
    name: Token
    value: Sequence[Token]
    declaration: Sequence[Token] = ()  # Its type and any dimensions, without the name.
    dimensions: Sequence[Token] = ()  # The [...] after the name, in C.
    owners: tuple[str, ...] = ()  # The `e` of `e.x`.
    indexes: tuple[str, ...] = ()  # Of an element.
    block: Block = Block()


def definitions(statement: Statement, language: Language) -> Iterator[Definition]:
    tokens, block = statement
    if tokens[0].text == DEFINE:
        yield from _macro(tokens[1:])
        return
    found = [*_types(tokens, language)]
    if not found or (language == "cpp" and tokens[0].text in (*RECORDS, "static", "const")):
        found += [*_READERS[language](tokens, language), *_macro_arguments(tokens)]
    if block.is_list and language in ("rust", "go", "javascript"):
        found += _fields(tokens)
    base = list(takewhile(lambda token: token.text != ":", reversed(block.head))) if "enum" in texts(block.head) else []
    for one in found:  # An enumerator has the type that follows `enum Name :`.
        yield one._replace(block=block, declaration=one.declaration or base * (len(base) < len(block.head)))


def members(braces: Token, language: Language) -> list[Definition]:
    """Return a struct's fields in order. Those of Rust's `struct S(i16, i16)` have no names."""
    if braces.text == "(":
        return [Definition(Kind.DECLARED, braces, (), field) for field in split(braces.inside, ",") if field]
    parts = split_statements(braces.inside, language)
    entries = (_go(part, language, True) if language == "go" else _READERS[language](part, language) for part in parts)
    return [one for entry in entries for one in entry if one.declaration and "static" not in texts(one.declaration)]


def _macro(tokens: Sequence[Token]) -> Iterator[Definition]:
    if len(tokens) > 1 and not (tokens[1].text == "(" and tokens[1].start == tokens[0].end):
        is_type = all(token.kind == "name" for token in tokens)
        yield Definition(Kind.DECLARED, tokens[0], tokens[1:])
        yield from [Definition(Kind.TYPE, tokens[0], (), tokens[1:])] * is_type


def _types(tokens: Sequence[Token], language: Language) -> Iterator[Definition]:
    """`typedef type Name`, `using Name = type`, `type Name type`, `struct Name {...}` and Zig's `const Name = type`."""
    words = texts(tokens[:64])
    if language == "cpp" and "typedef" in words:
        for one in _c_family(tokens[words.index("typedef") + 1 :], language):
            yield one._replace(kind=Kind.TYPE)
    for place, (word, name) in enumerate(pairwise(tokens[:64])):
        rest = tokens[place + 2 :]
        if name.kind != "name" or not rest or "=" in words[:place]:
            continue
        is_zig_type = language == "zig" and word.text == "const" and len(rest) > 1 and _is_zig_type(rest[1:])
        if is_zig_type or (word.text in ("using", "type") and (rest[0].text == "=" or language == "go")):
            yield Definition(Kind.TYPE, name, (), rest[rest[0].text == "=" :])
        elif word.text in ("struct", "class", "record") and (language != "cpp" or "(" not in words):
            body = next((token for token in rest if token.text in ("{", "(")), None)
            is_body = body and (language != "cpp" or rest[0].text in ("{", ":", "final"))
            yield from [Definition(Kind.TYPE, name, (), [body])] if body and is_body else ()


def _is_zig_type(value: Sequence[Token]) -> bool:
    return "struct" in texts(value[:2]) or (value[-1].kind == "name" and all(one.text == "[" for one in value[:-1]))


def _sides(clause: Sequence[Token], marks: Sequence[str] = ("=", ":=")) -> tuple[list[Token], list[Token]]:
    head = list(takewhile(lambda token: token.text not in marks, clause))
    return head, list(clause[len(head) + 1 :])


def _assignment(head: Sequence[Token], value: Sequence[Token]) -> Iterator[Definition]:
    """Read the path that ends `head`, such as `e.table[MG]` or `p->x`. An index that varies names nothing."""
    path, rest = list[Token](), list(head)
    while rest:
        while len(rest) > 1 and rest[-1].text == "[":
            path.insert(0, rest.pop())
        if rest[-1].kind != "name":
            break
        path.insert(0, rest.pop())
        dot = 2 if texts(rest[-2:]) == ["-", ">"] else int(texts(rest[-1:]) in (["."], ["::"]))
        if not dot:
            break
        del rest[-dot:]
    last = max((place for place, token in enumerate(path) if token.kind == "name"), default=None)
    words = [token.text if token.kind == "name" else _index(token.inside) for token in path]
    if value and last is not None and all(words):
        is_bare = (last == 0 and texts(head[-2:-1]) not in (["."], [">"])) or (last == 1 and words[0] in _OWNERS)
        kind = Kind.ELEMENT if words[last + 1 :] else Kind.ASSIGNED if is_bare else Kind.MEMBER
        yield Definition(kind, path[last], value, owners=tuple(words[:last]), indexes=tuple(words[last + 1 :]))


def _index(tokens: Sequence[Token]) -> str:
    """Return a number, a string or a constant's name, which has a capital in it. Otherwise return ""."""
    plain = tokens[:-2] if texts(tokens[-2:-1]) == ["as"] else tokens
    last = plain[-1] if plain and all(dot.text in (".", "::") for dot in plain[1::2]) else None
    is_constant = last and (last.kind in ("number", "string") or (last.kind == "name" and not last.text.islower()))
    return last.text.strip("'\"") if last and is_constant else ""


def _c_family(statement: Sequence[Token], language: Language) -> Iterator[Definition]:
    """C, C++, Java and C#: `type name[dimensions] = value, name = value`."""
    if language == "cpp" and (found := list(_member_initialisers(statement))):
        yield from found
        return
    shared: list[Token] = []
    for number, clause in enumerate(split(statement, ",")):
        head, value = _sides(clause, ("=", "=>") if language == "csharp" else ("=",))
        head = _without_attributes(head)
        if language == "csharp" and head and head[-1].text == "{":  # A property's accessors.
            head.pop()
        if not value and _initialises_directly([*shared, *head]) and len(head) > 1:
            head, value = head[:-1], head[-1:]
        width = head[-2:] if len(head) > 2 and head[-2].text == ":" and head[-1].kind == "number" else []
        dimensions = list(takewhile(lambda token: token.text == "[", reversed(head)))[::-1]
        path = head[: len(head) - len(dimensions) - len(width)]
        if not path or path[-1].kind != "name":
            yield from _assignment(head, value)
            continue
        owners = list[str]()
        while texts(path[-2:-1]) == ["::"] and len(path) > 2:
            owners.insert(0, path[-3].text)
            del path[-3:-1]
        if number == 0 and _is_type(path[:-1]):
            shared = path[:-1]
        if shared and (number == 0 or all(token.text in ("*", "&") for token in path[:-1])):
            declaration = [*shared, *dimensions, *width]
            yield Definition(Kind.DECLARED, path[-1], value, declaration, dimensions, tuple(owners))
        else:
            yield from _assignment(head, value)


def _member_initialisers(statement: Sequence[Token]) -> Iterator[Definition]:
    """`Weights() : pawn(100), knight{300}`."""
    words = texts(statement[:16])
    colon = next((place for place in range(2, len(words)) if words[place] == ":" and "(" in words[:place]), None)
    if colon and words[colon - 1] in ("(", "noexcept") and not {"=", "?", "case"} & set(words[:colon]):
        for clause in split(statement[colon + 1 :], ","):
            if len(clause) > 1 and clause[0].kind == "name" and clause[1].text in ("(", "{"):
                yield Definition(Kind.MEMBER, clause[0], clause[1:2])


def _without_attributes(head: Sequence[Token]) -> list[Token]:
    places = {place + step for place, token in enumerate(head) if token.text in _ATTRIBUTES for step in (0, 1)}
    return [token for place, token in enumerate(head) if place not in places]


def _is_type(words: Sequence[Token]) -> bool:
    if not any(token.kind == "name" for token in words) or words[-1].text in _NOT_TYPES:
        return False
    return words[-1].kind == "name" or (words[-1].text in ("*", "&", ">", "[", "{") and texts(words[-2:]) != ["-", ">"])


def _initialises_directly(head: Sequence[Token]) -> bool:
    """C++ needs no `=` in `int tempo{10}` and `constexpr Score tempo(10, 5)`."""
    if len(head) < 3 or any(token.text == "(" or token.text in _NOT_TYPES for token in head[:-1]):
        return False
    if head[-1].text == "(":
        first = next((token for token in head[-1].inside if token.text not in ("-", "+")), None)
        return first is not None and first.kind == "number"
    return head[-1].text == "{" and not any(token.text == ";" for token in head[-1].inside)


def _keyword_first(statement: Sequence[Token], language: Language) -> Iterator[Definition]:
    """Rust, Zig, JavaScript and TypeScript: `const name: type = value`, and a struct's `name: type`."""
    is_declaration = any(token.text in _DECLARING_WORDS for token in _sides(statement)[0])
    for clause in split(statement, ","):
        head, value = _sides(clause)
        target, declaration = _sides(head, (":",))
        if texts(target[:1]) in (["case"], ["default"]):
            yield from _assignment(declaration, value)
        elif target and target[-1].kind == "name" and (is_declaration or declaration):
            yield Definition(Kind.DECLARED, target[-1], value, declaration)
        else:
            yield from _assignment(target, value)


def _go(statement: Sequence[Token], language: Language, is_declaration: bool = False) -> Iterator[Definition]:
    """`var name, name type = value, value`, alone or in brackets with others, and a struct's `name, name type`."""
    if statement[0].text in ("const", "var") and len(statement) > 1:
        is_list = statement[1].text == "("
        for entry in split_statements(statement[1].inside, "go") if is_list else [statement[1:]]:
            yield from _go(entry, language, True)
        return
    if statement[0].text == "for":
        return
    head, value = _sides(statement)
    targets = split(head, ",")
    values = split(value, ",") if value else [[]] * len(targets)
    is_declaration |= texts(statement[len(head) : len(head) + 1]) == [":="]
    for target, one_value in zip(targets, values, strict=True) if len(targets) == len(values) and all(targets) else ():
        declaration = targets[-1][1:]
        if not value and not is_declaration and declaration and declaration[-1].kind == "name":
            is_declaration = declaration[0].text not in (".", ":") and target[0].text != "return"
        if not is_declaration:
            yield from _assignment(target, one_value)
        elif target[0].kind == "name" and target[0].text not in ("if", "switch"):
            yield Definition(Kind.DECLARED, target[0], one_value, declaration)


def _python(statement: Sequence[Token], language: Language) -> Iterator[Definition]:
    """`name: type = value`, and `name, name = value, value`."""
    head, value = _sides(statement)
    targets = split(split(head, ":")[0], ",")
    values = split(value, ",") if len(targets) > 1 else [value]
    if len(targets) != len(values):
        values = [value] * len(targets) if len(value) > 1 else [[]] * len(targets)
    for target, one_value in zip(targets, values, strict=True):
        if one_value and len(target) == 1 and target[0].kind == "name":
            yield Definition(Kind.DECLARED, target[0], one_value)
        elif target and target[0].text not in ("if", "elif", "while", "for"):
            yield from _assignment(target, one_value)


def _fields(statement: Sequence[Token]) -> Iterator[Definition]:
    """The `pawn: 100` of a struct's or an object's value."""
    for clause in split(statement, ","):
        if len(clause) > 2 and clause[0].kind == "name" and clause[1].text == ":" and "=" not in texts(clause):
            yield Definition(Kind.MEMBER, clause[0], clause[2:])


def _macro_arguments(statement: Sequence[Token]) -> Iterator[Definition]:
    """In `TUNE_INT(margin, 30, 0, 100)`, the first number is the value of the name before it."""
    calls = zip(statement[::2], statement[1::2], strict=False)
    for _, group in takewhile(lambda call: call[0].text.isupper() and call[1].text == "(", calls):
        for name, value in pairwise(split(group.inside, ",")):
            if value and value[-1].kind == "number" and len(value) < 3:
                if len(name) == 1 and name[0].kind == "name":
                    yield Definition(Kind.MEMBER, name[0], value)
                break


_READERS = {
    **dict.fromkeys(("cpp", "java", "csharp"), _c_family),
    **dict.fromkeys(("rust", "zig", "javascript"), _keyword_first),
    "go": _go,
    "python": _python,
}
