"""The literals inside expressions, and names for the statements that hold them."""

import hashlib
from collections.abc import Iterator, Sequence

from evolve.source.syntax.literals import Literal, read_literal
from evolve.source.syntax.statements import CONTROL, Statement
from evolve.source.syntax.tokens import DEFINE, Language, Token, texts

_BEFORE_A_SIGN = (*CONTROL, "in", "and", "or", "not", "yield", "orelse")
_PLAIN_WORDS = (*_BEFORE_A_SIGN, "self", "this", "let", "mut", "var", "const", "static", "int", "auto", "def", "as")
_BARE_LOOPS = ("go", "rust", "python")  # No brackets hold their bounds.
_NO_LISTS = ("cpp", "java", "go", "zig")  # Square brackets only ever hold an index or a length.
_MASKING = ("&", "|", "^", "&=", "|=", "^=")
_MAX_DEPTH = 64


def literals_in(tokens: Sequence[Token], language: Language) -> list[Literal]:
    is_loop = language in _BARE_LOOPS and texts(tokens[:1]) == ["for"]
    return [piece for piece in _pieces(tokens, language, is_loop) if isinstance(piece, Literal)]


def label_of(statement: Statement, language: Language) -> str:
    """Name a statement by its first word, and a digest of it and its `if` that leaves their numbers out.

    So the name survives every edit elsewhere, and any change of layout or of the numbers themselves.
    """
    tokens, block = statement
    head = () if block.is_named else block.head
    words = [piece if isinstance(piece, str) else "#" for part in (tokens, head) for piece in _pieces(part, language)]
    first = next((word for word in words if word.isidentifier() and word not in _PLAIN_WORDS), "number")
    return f"{first}@{hashlib.sha256(ascii(words).encode()).hexdigest()[:4]}"


def _pieces(
    tokens: Sequence[Token], language: Language, is_index: bool = False, depth: int = 0
) -> Iterator[str | Literal]:
    """An index, a length, a mask, a `case` and a loop's bounds are no weights. Braces hold statements of their own."""
    blank = Token("symbol", "", 0, 0)
    padded = [blank, blank, *tokens, blank, blank]
    for place, token in enumerate(tokens, 2):
        before, after = padded[place - 1], padded[place + 1]
        is_index |= token.text == ";" or token.text in _MASKING[3:]
        if token.kind == "group":
            yield token.text
            follows_name = before.kind != "symbol" and before.text not in _BEFORE_A_SIGN
            is_fixed = (
                is_index or (token.text == "[" and (follows_name or language in _NO_LISTS)) or before.text == "for"
            )
            if (token.text != "{" or language == "python") and depth < _MAX_DEPTH:
                yield from _pieces(token.inside, language, is_fixed, depth + 1)
        elif token.kind == "number":
            first = before if _is_sign(padded, place - 1) else token
            is_bound = "." in (before.text, after.text) or after.text == padded[place + 2].text == "*"
            is_bound |= before.text in _MASKING and padded[place - 2].text != before.text
            is_bound |= _is_length_or_key(padded, place, language)
            literal = read_literal("-" * (first is before), token.text, first.start, token.end, language)
            yield literal if literal and not (is_index or is_bound or before.text == "case") else token.text
        elif not _is_sign(padded, place):
            yield token.text


def _is_length_or_key(tokens: Sequence[Token], place: int, language: Language) -> bool:
    """As in C++'s `array<int, 3>`, Zig's `.{0} ** 8` and Go's `{0: x}`."""
    earlier, before, _, after = texts(tokens[place - 2 : place + 2])
    return (
        (language == "cpp" and (before, after) == (",", ">"))
        or (language == "zig" and earlier == before == "*")
        or (language == "go" and after == ":")
    )


def _is_sign(tokens: Sequence[Token], place: int) -> bool:
    earlier, before, minus, number = tokens[place - 2], *tokens[place - 1 : place + 2]
    if minus.text != "-" or number.kind != "number" or minus.end != number.start:
        return False
    is_postfix = before.text == earlier.text in ("+", "-") and earlier.end == before.start
    return (before.kind == "symbol" and not is_postfix) or before.text in _BEFORE_A_SIGN or earlier.text == DEFINE
