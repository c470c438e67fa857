"""A file's statements, each with the functions, classes and other blocks that it is in."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from evolve.source.syntax.tokens import DEFINE, Language, Token, texts

CONTROL = (
    *("if", "else", "elif", "for", "foreach", "while", "do", "loop", "switch", "match", "case", "default", "return"),
    *("try", "catch", "except", "finally", "with"),
)
RECORDS = ("struct", "class", "union", "enum", "record")

_CONTAINERS = (*RECORDS, "namespace", "mod", "impl", "trait", "interface", "type")
_NOT_FUNCTIONS = ("func", "function", "pub", "async", "alignas", "__attribute__", "__declspec")
_ENDS_AT_LINE_END = ("python", "go", "javascript")
_MAX_DEPTH = 64


class Block(NamedTuple):
    scope: tuple[str, ...] = ()  # The names of the blocks that have one, from the outermost.
    in_function: bool = False
    head: Sequence[Token] = ()  # What comes before its brace.
    is_named: bool = True
    is_list: bool = False  # It holds no semicolon, as an initialiser doesn't.

    def inner(self, head: Sequence[Token], language: Language, is_list: bool = False) -> "Block":
        names, is_function = _block_names(head, language)
        return Block((*self.scope, *names), self.in_function or is_function, head, bool(names), is_list)


class Statement(NamedTuple):
    tokens: list[Token]  # A #define's begin with DEFINE.
    block: Block


def statements(top: Sequence[Token], language: Language, text: str) -> Iterator[Statement]:
    """Yield those of every block."""
    if language == "python":
        yield from _indented(top, text)
        return
    is_define = [(token.kind, token.text) == ("group", DEFINE) for token in top]
    for define in (token for token, wanted in zip(top, is_define, strict=True) if wanted and token.inside):
        yield Statement([Token("directive", DEFINE, define.start, define.end), *define.inside], Block())
    blocks = [([token for token, left_out in zip(top, is_define, strict=True) if not left_out], Block(), 0)]
    while blocks:
        tokens, block, depth = blocks.pop()
        for statement in split_statements(tokens, language):
            yield Statement(statement, block)
            for head, braces in _braces(statement, 0) if depth < _MAX_DEPTH else ():
                blocks.append((braces.inside, block.inner(head, language, ";" not in texts(braces.inside)), depth + 1))


def split_statements(tokens: Sequence[Token], language: Language) -> Iterator[list[Token]]:
    statement: list[Token] = []
    has_value = False
    for token in tokens:
        is_end = token.text == ";" and not (language == "go" and _is_open_loop(statement))
        if statement and (is_end or _ends_before(statement, token, has_value, language)):
            yield statement
            statement, has_value = [], False
        if not is_end and (has_value or token.kind != "directive"):
            statement.append(token)
            has_value |= token.text in ("=", ":=")
    if statement:
        yield statement


def _is_open_loop(statement: Sequence[Token]) -> bool:
    """Go's `for` has semicolons, and no brackets around them."""
    return bool(statement) and statement[0].text == "for" and statement[-1].text != "{"


def _ends_before(statement: Sequence[Token], token: Token, has_value: bool, language: Language) -> bool:
    last = statement[-1]
    if last.text == "{" and not has_value and token.text not in (",", "="):
        words = texts(statement[:16])
        return not (language == "cpp" and "(" not in words and any(word in RECORDS for word in words))
    if not token.starts_line or language not in _ENDS_AT_LINE_END:
        return False
    if language == "python":
        return True
    goes_on = language == "javascript" and token.kind == "symbol"
    return not goes_on and (last.kind != "symbol" or (last.text in ("+", "-") and not has_value))


def _braces(tokens: Sequence[Token], depth: int) -> Iterator[tuple[Sequence[Token], Token]]:
    """Yield each outermost {...}, with what comes before it."""
    first = 0
    for place, token in enumerate(tokens):
        if token.kind == "group" and token.text == "{":
            yield tokens[max(first, place - 64) : place], token
            first = place + 1
        elif token.kind == "group" and depth < _MAX_DEPTH:
            yield from _braces(token.inside, depth + 1)


def _indented(top: Sequence[Token], text: str) -> Iterator[Statement]:
    open_blocks, indent = [(-1, Block())], 0
    for tokens in split_statements(top, "python"):
        if tokens[0].starts_line:
            before = text[max(tokens[0].start - 200, 0) : tokens[0].start]
            indent = len(before) - len(before.rstrip(" \t"))
        while open_blocks[-1][0] >= indent:
            open_blocks.pop()
        yield Statement(tokens, block := open_blocks[-1][1])
        if tokens[-1].text == ":":
            open_blocks.append((indent, block.inner(tokens, "python")))


def _block_names(head: Sequence[Token], language: Language) -> tuple[Sequence[str], bool]:
    """Return the names that a block adds to the scope, and whether it is a function's."""
    words = texts(head)
    names = [place for place, token in enumerate(head) if token.kind == "name"]
    if not names or words[names[0]] in CONTROL:
        return (), False
    if "=" in words:
        end = words.index("=" if language == "cpp" or ":" not in words[: words.index("=")] else ":")
        return [words[place] for place in names if place < end][-1:], "=>" in words or "function" in words
    for place in names:
        after = words[place + 1 : place + 2]
        if words[place] in _CONTAINERS and (language != "cpp" or "(" not in words) and after not in (["."], ["("]):
            return _container_name(head[place + 1 :]), False
        if words[place] in ("fn", "def", "function") and place + 1 in names:
            return after, True
        if after == ["("] and words[place] not in _NOT_FUNCTIONS and words[place - 1 : place] != ["@"]:
            return words[place - 2 : place + 1 : 2] if words[place - 1 : place] == ["::"] else [words[place]], True
    return (), "(" in words


def _container_name(rest: Sequence[Token]) -> list[str]:
    """Rust's `impl<T> Default for Weights` is named for the type."""
    words = texts(rest)
    first = words.index("for") + 1 if "for" in words else words.index(">") if words[:1] == ["<"] and ">" in words else 0
    path = list(dropwhile(lambda token: token.kind != "name" or token.text in RECORDS, rest[first:]))
    length = next((place for place in range(1, len(path), 2) if path[place].text not in ("::", ".")), len(path))
    return [] if words[:1] == [":"] else texts(path[:length:2])
