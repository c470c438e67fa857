"""Finding where a file gives a name its value. This knows only as much of each grammar as that takes."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from evolve.source.tokens import DEFINE, Language, Token, split

_ENDS_AT_LINE_END = ("python", "go", "javascript")
_DECLARING_WORDS = ("const", "static", "let", "var")
_OWNERS = ("self", "this", "exports")
_NOT_TYPES = ("struct", "class", "enum", "union", "namespace", "else", "do", "try", "return", "new", "case", "using")
_ATTRIBUTES = ("alignas", "_Alignas", "__attribute__", "__declspec")


class Definition(NamedTuple):
    name: Token
    declaration: Sequence[Token]  # Its type and any dimensions, without the name.
    dimensions: Sequence[Token]  # The [...] after the name, in C.
    value: Sequence[Token]
    is_declaration: bool  # A bare assignment is not, and counts only for a name that is never declared with a value.


def definitions(top: Sequence[Token], language: Language) -> Iterator[Definition]:
    """Yield those of every scope."""
    scopes = [([token for token in top if token.text != DEFINE or token.kind != "group"], True)]
    for define in top:
        if (define.kind, define.text) == ("group", DEFINE):
            yield from _macro(define.inside)
    while scopes:
        tokens, is_block = scopes.pop()
        for statement in _statements(tokens, language) if is_block else ():
            yield from _READERS[language](statement)
        if language != "python":
            scopes += [(token.inside, token.text == "{") for token in tokens if token.kind == "group"]


def _macro(tokens: Sequence[Token]) -> Iterator[Definition]:
    if len(tokens) > 1 and not (tokens[1].text == "(" and tokens[1].start == tokens[0].end):
        yield Definition(tokens[0], (), (), tokens[1:], True)


def _statements(tokens: Sequence[Token], language: Language) -> Iterator[list[Token]]:
    statement: list[Token] = []
    has_value = False
    for token in tokens:
        if statement and (token.text == ";" or _ends_before(statement[-1], token, has_value, language)):
            yield statement
            statement, has_value = [], False
        if token.text != ";" and (has_value or token.kind != "directive"):
            statement.append(token)
            has_value |= token.text in ("=", ":=")
    if statement:
        yield statement


def _ends_before(last: Token, token: Token, has_value: bool, language: Language) -> bool:
    if last.text == "{" and not has_value and token.text not in (",", "="):
        return True
    if not token.starts_line or language not in _ENDS_AT_LINE_END:
        return False
    if language == "python":
        return True
    goes_on = language == "javascript" and token.kind == "symbol"
    return not goes_on and (last.kind != "symbol" or (last.text in ("+", "-") and not has_value))


def _sides(clause: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    head = list(takewhile(lambda token: token.text not in ("=", ":="), clause))
    return head, list(clause[len(head) + 1 :])


def _is_field(before: Sequence[Token]) -> bool:
    """Is the name that follows some other object's, as in `node.score = 0` or `node->score = 0`?"""
    words = [token.text for token in before[-2:]]
    return words == ["-", ">"] or (words[-1:] == ["."] and words[0] not in _OWNERS)


def _c_family(statement: Sequence[Token]) -> Iterator[Definition]:
    """C, C++ and Java: `type name[dimensions] = value, name = value`."""
    shared: list[Token] = []
    for number, clause in enumerate(split(statement, ",")):
        head, value = _sides(clause)
        head = _without_attributes(head)
        if not value and _initialises_directly([*shared, *head]) and len(head) > 1:
            head, value = head[:-1], head[-1:]
        dimensions = list(takewhile(lambda token: token.text == "[", reversed(head)))[::-1]
        head = head[: len(head) - len(dimensions)]
        if not head or head[-1].kind != "name" or _is_field(head[:-1]):
            continue
        if number == 0 and _is_type(head[:-1]):
            shared = head[:-1]
        if value and (shared or not dimensions):
            yield Definition(head[-1], [*shared, *dimensions], dimensions, value, bool(shared))


def _without_attributes(head: Sequence[Token]) -> list[Token]:
    places = {place + step for place, token in enumerate(head) if token.text in _ATTRIBUTES for step in (0, 1)}
    return [token for place, token in enumerate(head) if place not in places]


def _is_type(words: Sequence[Token]) -> bool:
    if not any(token.kind == "name" for token in words) or words[-1].text in _NOT_TYPES:
        return False
    return words[-1].kind == "name" or words[-1].text in ("*", "&", ">", "[", "::", "{")


def _initialises_directly(head: Sequence[Token]) -> bool:
    """C++ needs no `=` in `int tempo{10}` and `constexpr Score tempo(10, 5)`."""
    if len(head) < 3 or any(token.text == "(" or token.text in _NOT_TYPES for token in head[:-1]):
        return False
    if head[-1].text == "(":
        first = next((token for token in head[-1].inside if token.text not in ("-", "+")), None)
        return first is not None and first.kind == "number"
    return head[-1].text == "{" and not any(token.text == ";" for token in head[-1].inside)


def _keyword_first(statement: Sequence[Token]) -> Iterator[Definition]:
    """Rust and JavaScript: `const name: type = value`."""
    is_declaration = any(token.text in _DECLARING_WORDS for token in _sides(statement)[0])
    for clause in split(statement, ","):
        head, value = _sides(clause)
        target = split(head, ":")[0]
        if value and target and target[-1].kind == "name" and not _is_field(target[:-1]):
            yield Definition(target[-1], head[len(target) :], (), value, is_declaration)


def _go(statement: Sequence[Token], is_declaration: bool = False) -> Iterator[Definition]:
    """`var name, name type = value, value`, alone or in brackets with others."""
    if statement[0].text in ("const", "var") and len(statement) > 1:
        is_list = statement[1].text == "("
        for entry in _statements(statement[1].inside, "go") if is_list else [statement[1:]]:
            yield from _go(entry, True)
        return
    head, value = _sides(statement)
    targets, values = split(head, ","), split(value, ",")
    if value and len(targets) == len(values) and all(targets):
        for target, one_value in zip(targets, values, strict=True):
            if target[0].kind == "name" and (is_declaration or len(target) == 1):
                is_new = is_declaration or statement[len(head)].text == ":="
                yield Definition(target[0], targets[-1][1:], (), one_value, is_new)


def _python(statement: Sequence[Token]) -> Iterator[Definition]:
    """`name: type = value`, and `name, name = value, value`."""
    head, value = _sides(statement)
    targets = split(split(head, ":")[0], ",")
    values = split(value, ",") if len(targets) > 1 else [value]
    if len(targets) != len(values):
        values = [value] * len(targets) if len(value) > 1 else [[]] * len(targets)
    for target, one_value in zip(targets, values, strict=True):
        is_attribute = [token.text for token in target[:-1]] == ["self", "."]
        if one_value and (len(target) == 1 or is_attribute) and target[-1].kind == "name":
            yield Definition(target[-1], (), (), one_value, not is_attribute)


_READERS = {
    "cpp": _c_family,
    "java": _c_family,
    "rust": _keyword_first,
    "javascript": _keyword_first,
    "go": _go,
    "python": _python,
}
