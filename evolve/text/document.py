"""YAML as plain data that remembers where each key came from, so that errors can point there."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from engine.errors import InputError, SettingError, shown
from engine.files import MIB

MAX_BYTES = MIB
MAX_DEPTH = 50

Key = tuple[str | int, ...]

_TAG = "tag:yaml.org,2002:"
_DECIMAL_COMMA = "has a decimal or thousands comma. Use a point for decimals, and no separator."
_GLUED = re.compile(r"([^:=]+)[:=](.+)")  # A key and its value, which YAML reads as one word.
_ESCAPED_PATH = re.compile(r"[A-Za-z]:.*[\0-\x1f].*|[^ ]*[\0-\x1f][^ ]*\.[A-Za-z]\w{0,4}", re.DOTALL)
_AS_TEXT = "If it is text, put it in quotes."
_BACKSLASH = "Within double quotes a backslash starts an escape: use single quotes or forward slashes."


@dataclass
class Document:
    name: str
    data: Any = None
    lines: dict[Key, int] = field(default_factory=dict)
    overridden: set[Key] = field(default_factory=set)  # Keys set on the command line.
    spellings: dict[Key, str] = field(default_factory=dict)  # Of each number and boolean, as it was typed.
    bare: list[Key] = field(
        default_factory=list
    )  # Keys without even a colon, as in {frozen}, which YAML takes as null.

    def is_overridden(self, key: Key) -> bool:
        return any(key[:length] in self.overridden for length in range(len(key) + 1))

    def error(self, key: Key, problem: str) -> InputError:
        """Return an error that names the nearest known place to `key`."""
        dotted = ".".join(str(part)[:60] for part in key)
        brought_in = key not in self.lines and any(other[: len(key)] == key for other in self.overridden)
        if self.is_overridden(key) or brought_in:
            return InputError(f"--set {dotted}: {problem}")
        line = next((self.lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in self.lines), 1)
        return InputError(f"{self.name}, line {line}: {dotted}{': ' if key else ''}{problem}")


def parse_yaml(text: str, name: str, limit: int = MAX_BYTES) -> Document:
    """Parse one YAML document, whose size with its aliases expanded is within `limit`. Raises InputError."""
    document = Document(name)
    lines = [line.rstrip() for line in text.split("\n")]
    yaml = YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False  # YAML lets a later anchor take over a name.
    try:
        text = "\n".join(lines)
        roots = [root for root in yaml.compose_all(text) if root.start_mark.index < root.end_mark.index]
        document.data = _Builder(yaml, document, limit).build(roots[0], ()) if len(roots) == 1 else None
    except SettingError as error:
        raise document.error(error.key, error.problem) from None
    except MarkedYAMLError as error:
        raise _syntax_error(error, lines, name) from None
    except RecursionError:
        raise InputError(f"{name}: nested more than the limit of {MAX_DEPTH} levels deep. Flatten it.") from None
    except (YAMLError, AssertionError, ValueError) as error:
        raise InputError(f"{name}: not YAML ({str(error).splitlines()[0]}). Save it as plain text.") from None
    if len(roots) > 1:
        line = roots[1].start_mark.line + 1
        raise InputError(f"{name}, line {line}: a second document begins here. Remove the --- before it.")
    return document


def _syntax_error(error: MarkedYAMLError, lines: list[str], name: str) -> InputError:
    number = min((error.problem_mark or error.context_mark).line, len(lines) - 1)
    problem = " ".join(str(part) for part in (error.context, error.problem) if part)
    cure = "Check the indents, brackets and quotes there."
    if "\t" in lines[number]:
        problem, cure = "a tab, which YAML doesn't allow here", "Indent with spaces."
    elif "\xa0" in "".join(lines[max(number - 1, 0) : number + 1]):
        cure = "There is a non-breaking space here, as web pages have. Type a plain one."
    elif lines[number].startswith("```"):
        problem, cure = "a code fence, as in a web page or a chat", "Remove the lines of backticks."
    elif "escape" in problem:
        cure = _BACKSLASH
    elif error.context_mark and error.context_mark.line < number:
        cure = f"Check the indents, brackets and quotes from line {error.context_mark.line + 1}."
    return InputError(f"{name}, line {number + 1}: {problem}. {cure}")


class _Builder:
    """Turns nodes into data, and charges each against a budget, so that aliases can't blow up."""

    def __init__(self, yaml: YAML, document: Document, budget: int) -> None:
        self._yaml, self._document, self._budget = yaml, document, budget

    def build(self, node: Node, key: Key, depth: int = 0) -> Any:
        self._budget -= 1 + (len(node.value) if isinstance(node, ScalarNode) else 0)
        if self._budget < 0:
            raise SettingError(key[:1], "with its aliases expanded, the job passes the limit of 1 MiB. Use fewer.")
        if isinstance(node, ScalarNode):
            return self._scalar(node, key)
        if depth >= MAX_DEPTH:
            raise SettingError(key[:1], f"nested more than the limit of {MAX_DEPTH} levels deep. Flatten it.")
        if str(node.tag) not in (_TAG + "map", _TAG + "seq"):
            raise SettingError(key, f"the tag {node.tag} is not allowed. Remove it.")
        if isinstance(node, MappingNode):
            return self._mapping(node, key, depth + 1)
        for place, item in enumerate(node.value):
            self._document.lines[(*key, place)] = item.start_mark.line + 1
        _check_commas(node.value if isinstance(node, SequenceNode) and node.flow_style else (), key)
        return [self.build(item, (*key, place), depth + 1) for place, item in enumerate(node.value)]

    def _mapping(self, node: MappingNode, key: Key, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        given: dict[str, Any] = {}
        for name_node, value_node in node.value:
            if not isinstance(name_node, ScalarNode):
                raise SettingError(key, "a key must be plain text. Check the brackets.")
            name = name_node.value
            if str(name_node.tag) == _TAG + "merge":
                merged |= self._merged(value_node, key, depth)
                continue
            self._budget -= len(name)
            self._document.lines[(*key, name)] = name_node.start_mark.line + 1
            if name in given:
                raise SettingError((*key, name), "duplicate key. Keep one of them.")
            if given and node.flow_style and name.isdigit() and value_node.value == "":
                raise SettingError((*key, list(given)[-1]), _DECIMAL_COMMA)
            if node.flow_style and not name_node.style and value_node.value == "" and (glued := _GLUED.match(name)):
                raise SettingError((*key, name), f"add a space after a colon, as in {glued[1]}: {glued[2]}")
            if node.flow_style and _has_no_colon(name_node, value_node):
                self._document.bare.append((*key, name))
            given[name] = self.build(value_node, (*key, name), depth)
        return merged | given

    def _merged(self, node: Node, key: Key, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for source in reversed(node.value) if isinstance(node, SequenceNode) else [node]:
            if not isinstance(source, MappingNode):
                raise SettingError(key, "'<<' merges only mappings. Give it the alias of one.")
            merged |= self.build(source, key, depth)
        return merged

    def _scalar(self, node: ScalarNode, key: Key) -> Any:
        kind = str(node.tag).removeprefix(_TAG)
        if kind in ("str", "timestamp", "value", "merge"):
            if node.style is None and re.fullmatch(r"[-+]?\d[\d.]*,[\d,.]*\d", node.value):
                raise SettingError(key, f"{shown(node.value)} {_DECIMAL_COMMA} {_AS_TEXT}")
            if node.style == '"' and _ESCAPED_PATH.fullmatch(node.value):
                raise SettingError(key, f"{shown(node.value)} holds a control character. {_BACKSLASH}")
            return node.value
        if kind not in ("null", "bool", "int", "float"):
            raise SettingError(key, f"the tag {node.tag} is not allowed. Remove it.")
        try:
            value = self._yaml.constructor.construct_object(node)
            if value is not None and not math.isfinite(value):
                raise OverflowError
        except OverflowError:
            raise SettingError(key, f"NaN and infinity are not allowed. Give a finite number. {_AS_TEXT}") from None
        except (ValueError, KeyError, IndexError):
            raise SettingError(key, f"can't read {shown(node.value)} as a {kind}. Mend it.") from None
        if value is not None:
            self._document.spellings[key] = node.value
        return value


def _has_no_colon(name: Node, value: Node) -> bool:
    source = name.end_mark.buffer
    return value.value == "" and not re.compile(r"\s*:").match(source, name.end_mark.pointer)


def _check_commas(items: Sequence[Node], key: Key) -> None:
    """Refuse `[0,5, 1,25]` and `[1,000]`, where a bare comma is inside a number. `[1,2,3]` is three numbers."""
    for _, line in itertools.groupby(enumerate(items), lambda item: item[1].start_mark.line):
        runs: list[tuple[int, list[Node]]] = []  # Of items with a bare comma between them, each after its place.
        for place, item in line:
            if not runs or item.start_mark.index != runs[-1][1][-1].end_mark.index + 1:
                runs.append((place, []))
            runs[-1][1].append(item)
        is_spaced = len(runs) > 1 and all(len(run) <= 2 for _, run in runs)
        has_words = len(runs) > 1 and any(str(item.tag) == _TAG + "str" for _, run in runs for item in run)
        for place, run in runs:
            text = ",".join(item.value if isinstance(item, ScalarNode) and not item.style else "?" for item in run)
            if re.fullmatch(r"[-+]?\d+,\d+" if is_spaced else r"[-+]?\d+,0\d+(,\d{3})*", text):
                cure = "If these are several values, put a space after each comma."
                raise SettingError((*key, place), f"{shown(text)} {_DECIMAL_COMMA} {cure} {_AS_TEXT}")
            if has_words and re.search(r"\d,\d", text):
                cure = "Put it in quotes, or put a space after each comma."
                raise SettingError((*key, place), f"{shown(text)} would be split at its commas. {cure}")
