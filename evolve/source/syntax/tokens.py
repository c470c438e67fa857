"""Source text as token trees: Pygments tells code from comments and strings, and brackets nest what it finds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pygments import token as kinds
from pygments.lexer import include
from pygments.lexers import find_lexer_class_by_name
from pygments.lexers.c_cpp import CppLexer

Language = Literal["cpp", "rust", "go", "java", "csharp", "zig", "javascript", "python"]
Kind = Literal["name", "number", "string", "symbol", "directive", "group"]

LANGUAGES: dict[str, Language] = {
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inc", ".inl"), "cpp"),
    ".rs": "rust",
    ".go": "go",
    ".java": "java",
    ".cs": "csharp",
    ".zig": "zig",
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"), "javascript"),
    ".py": "python",
}
DEFINE = "#define"

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_SYMBOL = re.compile(r"::|:=|=>|===?|!==?|[-+*/%&|^<>]=|\.\.\.|\w+|\S")


@dataclass
class Token:
    """A word or a symbol, or else a pair of brackets, whose text is the opening one."""

    kind: Kind
    text: str
    start: int
    end: int
    starts_line: bool = False
    inside: list["Token"] = field(default_factory=list)


class _CLexer(CppLexer):
    """Pygments' own takes a whole #define for a comment, and spends most of its time on guessing at functions."""

    tokens = {
        "root": [
            (r"^\s*(/\*.*?\*/\s*)?(?=#[ \t]*define\b)", kinds.Comment, "define"),
            include("whitespace"),
            include("statements"),
            (r"[;{}]", kinds.Punctuation),
        ],
        "define": [(r"#[ \t]*define", kinds.Keyword.Define, "#pop")],
    }


def token_trees(text: str, language: Language) -> list[Token]:
    """Each #define is a group of its own, at the top level. Unbalanced brackets, as #if can leave them, are borne."""
    code: list[Token] = []
    defines: list[Token] = []
    current = code
    for token in _tokens(text, language):
        if token.starts_line:
            current = code
        if token.kind == "directive" and token.text == DEFINE:
            code.append(token)
            defines.append(Token("group", DEFINE, token.start, token.end))
            current = defines[-1].inside
        else:
            current.append(token)
    for define in defines:
        define.inside = _nested(define.inside)
    return [*defines, *_nested(code)]


def split(tokens: Sequence[Token], separator: str) -> list[list[Token]]:
    """Split a list of tokens, but not within the <...> of a generic type."""
    parts: list[list[Token]] = [[]]
    unclosed, depth = sum(token.text == ">" for token in tokens), 0
    for token in tokens:
        if token.text == "<" and unclosed > depth and parts[-1] and parts[-1][-1].kind == "name":
            depth += 1
        elif token.text == ">":
            unclosed, depth = unclosed - 1, max(depth - 1, 0)
        if token.text == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def _nested(tokens: Sequence[Token]) -> list[Token]:
    top = Token("group", "", 0, 0)
    open_groups = [top]
    for token in tokens:
        if token.kind == "symbol" and token.text == _CLOSERS.get(open_groups[-1].text):
            open_groups.pop().end = token.end
            continue
        open_groups[-1].inside.append(token)
        if token.kind == "symbol" and token.text in _CLOSERS:
            token.kind = "group"
            open_groups.append(token)
    return top.inside


def _tokens(text: str, language: Language) -> Iterator[Token]:
    for kind, start, end, starts_line in _runs(text, language):
        if kind != "symbol":
            word = text[start:end]
            is_define = kind == "directive" and word.lstrip("# \t") == "define"
            yield Token(kind, DEFINE if is_define else word, start, end, starts_line)
            continue
        for found in _SYMBOL.finditer(text, start, end):
            yield Token(kind, found[0], *found.span(), starts_line and found.start() == start)


def _runs(text: str, language: Language) -> list[tuple[Kind, int, int, bool]]:
    """Join what the lexers cut up differently: a string's parts, a number and its suffix, an operator's characters."""
    runs: list[tuple[Kind, int, int, bool]] = []
    starts_line = True
    for kind, start, word in _pieces(text, language):
        if kind is None:
            starts_line |= "\n" in word.replace("\\\n", "")
            continue
        before, first, end, was_first = runs[-1] if runs else (None, 0, -1, False)
        continues = (before == kind and kind in ("string", "symbol", "number")) or (before, kind) == ("number", "name")
        if before and end == start and continues:
            runs[-1] = (before, first, start + len(word), was_first)
        else:
            runs.append((kind, start, start + len(word), starts_line))
        starts_line = kind == "directive" and word.endswith("\n")
    return runs


def _pieces(text: str, language: Language) -> Iterator[tuple[Kind | None, int, str]]:
    """Yield each of the lexer's pieces with its kind, which is None for space and comments."""
    lexer_class: Any = _CLexer if language == "cpp" else find_lexer_class_by_name(language)
    for start, kind, word in lexer_class().get_tokens_unprocessed(_with_plain_line_ends(text)):
        if kind is kinds.Keyword.Define:
            yield None, start, "\n"
            yield "directive", start, word
        elif kind in kinds.Comment.Preproc and language == "cpp" and word.strip():
            yield "directive", start, word
        elif kind in kinds.String and kind is not kinds.String.Doc:
            yield "string", start, word
        elif kind in kinds.Comment or kind in kinds.String or not word.strip("\\ \t\n\f\v"):
            yield None, start, word
        elif kind in kinds.Number:
            if word.startswith("-"):
                yield "symbol", start, "-"
            yield "number", start + word.startswith("-"), word.removeprefix("-")
        elif kind in kinds.Name or kind in kinds.Keyword:
            yield (
                "name" if word[0].isidentifier() or word[0] == "$" else "symbol",
                start,
                word.rstrip().removesuffix("!"),
            )
        else:
            yield "symbol", start, word


def _with_plain_line_ends(text: str) -> str:
    """The lexers know only LF, and no byte order mark. Every character keeps its place."""
    plain = text.replace("\\\r\n", " \\\n").replace("\r\n", " \n").replace("\r", "\n")
    return plain.replace("\ufeff", " ") + "\n"
