"""A job's `source`: its genes take their shapes, their kinds and their start from an engine's own files."""

import glob
import math
import os
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.conformance import outcome_of
from engine.errors import InputError, SettingError, shown, suggest
from engine.external.processes import ProgramFault
from engine.game import Game, Pairing, Player
from engine.genes import Gene, Table, Vector, Weights
from engine.genes.values import narrowest
from engine.weights import WeightsFile, read_weights
from evolve.external.programs import command_of
from evolve.jobs.genes.rules import ConfiguredGene, is_pattern, matching
from evolve.jobs.genes.ties import SMALLEST_FLAT_BOARD
from evolve.jobs.schema import GeneRule, SourceSettings
from evolve.source.builds import Builds, full_path_problem, names_inside
from evolve.source.constants import all_constants, find_constant, plain_constants
from evolve.source.files import SourceFile
from evolve.source.found import Found, check_no_overlap
from evolve.source.names import Constant, shape_words
from evolve.stats.seeds import Seeds, Stream

_MAX_FILES = 1_000


@dataclass(frozen=True)
class Source:
    settings: dict[str, Any]  # As a run keeps them, with what was found of each constant.
    numbers: dict[str, Vector]  # What the source held when the run began.
    constants: dict[str, Constant]  # Empty in a run's own job, which never reads the source to load.
    for_games: dict[str, Any]

    def numbers_file(self, game: str) -> WeightsFile:
        values = {name: _plain(numbers) for name, numbers in self.numbers.items()}
        file = WeightsFile(game, values, {"role": "the numbers in the source when the run began"})
        return replace(file, text=file.as_json())

    @property
    def keeps_ties(self) -> bool:
        """Runs up to release 5d118dd, which noted no digests, let every cell go its own way."""
        return all(found.get("digest") for found in self.settings["found"].values())

    def with_own_numbers(self, genes: Sequence[Gene]) -> list[Gene]:
        """Give genes the source's numbers as their defaults, wherever the job starts them."""
        defaults: list[Any] = [self.numbers[gene.name].reshape(gene.shape)[()] for gene in genes]
        return [replace(gene, default=default) for gene, default in zip(genes, defaults, strict=True)]

    def rules(self, given: Mapping[str, GeneRule]) -> dict[str, GeneRule]:
        """Return a whole declaration for each constant, and then the job's other rules. Raises SettingError."""
        patterns = {selector: matching(selector, self.numbers) for selector in given if _is_name_pattern(selector)}
        rules = {}
        for name in self.numbers:
            selectors = [selector for selector, names in patterns.items() if name in names] + [name] * (name in given)
            fields = {key: value for selector in selectors for key, value in given[selector] if value is not None}
            rules[name] = self._declaration(name, fields, ("genes", *selectors[-1:]))
        for selector in given:
            if selector not in rules and "[" not in selector and selector not in patterns:
                raise SettingError(
                    ("genes", selector), "all stages must have the same genes. Move it to the top level."
                )
        return rules | {key: rule for key, rule in given.items() if key not in rules and not patterns.get(key)}

    def _declaration(self, name: str, fields: dict[str, Any], key: tuple[str, ...]) -> GeneRule:
        numbers, found = self.numbers[name], Found.read(self.settings["found"][name])
        shape = tuple(fields.get("shape", numbers.shape))
        if math.prod(shape) != numbers.size or min(shape, default=1) < 1:
            problem = f"in the source {name} is {shape_words(numbers.shape)}. Remove this, or give as many cells."
            raise SettingError((*key, "shape"), problem)
        fields = {"kind": "choice" if "choices" in fields else found.kind, **fields, "shape": list(shape) or None}
        if found.range and fields["kind"] in ("integer", "real"):
            fields = _with_range(fields, found.range)
        if name in self.constants:
            _check_fits(self.constants[name], fields, key)
        start = numbers.reshape(shape)
        if found.fixed:
            is_fixed = np.isin(np.arange(numbers.size), found.fixed).reshape(shape)
            start = np.where(is_fixed, np.clip(0, fields.get("low"), fields.get("high")), start)
            if np.shape(frozen := np.array(fields.get("frozen", False), dtype=object)) in ((), shape):
                fields["frozen"] = (is_fixed | frozen.astype(bool)).tolist()
        if shape and "symmetry" in fields:
            labels = _symmetry_labels(shape, fields["symmetry"], key)
            first = start.ravel()[labels]  # Tied cells start at their mean, which is exact where they are equal.
            gaps = np.bincount(labels.ravel(), (start - first).ravel())
            start = first + gaps[labels] / np.bincount(labels.ravel())[labels]
            fields["symmetry"] = labels.tolist()
        start = np.rint(start) if fields["kind"] == "integer" else start
        return GeneRule.model_construct(**{"default": start.tolist(), **fields})


def read_source(
    settings: SourceSettings, rules: Mapping[str, GeneRule], folder: Path, job_folder: Path, same: Source | None = None
) -> Source:
    """`folder` is the one that the game's paths start from. It shares the builds of the `same`. Raises SettingError."""
    root = Path(os.path.abspath(folder / os.path.expanduser(settings.root)))
    kept = settings.model_dump(exclude={"found", "numbers"}) | {"build": _build_commands(settings.build, root)}
    constants: dict[str, Constant] = {}
    if settings.numbers:
        found, numbers = _kept_numbers(settings, job_folder / settings.numbers)
    else:
        files = _read_files(settings.files, root, folder)
        constants = _find_constants(list(files), rules)
        found = {name: Found.of(constant, files[constant.file]) for name, constant in constants.items()}
        numbers = {name: constant.values for name, constant in constants.items()}
    kept["found"] = {name: one.plain() for name, one in found.items()}
    for_games = {
        "root": str(root),
        "snapshot": same.for_games["snapshot"] if same else uuid.uuid4().hex,
        "numbers": settings.numbers and os.path.abspath(job_folder / settings.numbers),
    }
    return Source(kept, numbers, constants, kept | for_games)


def prove_source(game: Game, genes: Sequence[ConfiguredGene]) -> None:
    """Prove that the numbers of a built game's players reach the program that plays. Raises SettingError."""
    start = Player(Weights.of([configured.gene for configured in genes], {}), name="the start")
    pairing = Pairing((start,) * game.seats, Seeds(0, book_size=game.book_size()).take(Stream.MATCH, 1)[0])
    builds: Builds = vars(game)["builds"]

    def play() -> object:
        results = game.play([pairing])
        if np.any(results.forfeits):  # Bots that all crash may draw, as bots that are all alike do.
            raise ProgramFault("a bot forfeited")
        return outcome_of(results, 0)

    builds.prove([one.gene for one in genes if not one.frozen], play)


def _build_commands(build: Any, root: Path) -> list[list[str]]:
    """A build is one command, or a list of commands that are lists themselves."""
    is_several = isinstance(build, list) and all(isinstance(command, list) for command in build)
    try:
        commands = [command_of({"command": command}) for command in (build if is_several else [build])]
    except SettingError as error:
        raise SettingError(("source", "build"), error.problem) from None
    for word in (word for command in commands for word in command):
        if word in ("&&", "||", ";", "|", ">"):
            problem = f"no shell runs it, so {word} can't work. List each command, as in [[cmake, .], [make]]."
            raise SettingError(("source", "build"), problem)
        if names_inside(word, root):
            raise SettingError(("source", "build"), full_path_problem(word))
    return commands


def _kept_numbers(settings: SourceSettings, path: Path) -> tuple[dict[str, Found], dict[str, Vector]]:
    try:
        values = read_weights(path).values
        found = {name: Found.read(data) for name, data in settings.found.items()}
        return found, {name: np.asarray(values[name], np.float64).reshape(one.shape) for name, one in found.items()}
    except InputError as error:
        raise SettingError(("source", "numbers"), str(error)) from None
    except (LookupError, TypeError, ValueError):
        problem = f"{path} doesn't match `found`. Put both back, or remove both keys to read the source afresh."
        raise SettingError(("source", "numbers"), problem) from None


def _read_files(patterns: Sequence[str], root: Path, folder: Path) -> dict[SourceFile, str]:
    """Return each file with its path from the root. A path that isn't found from there may start at the job."""
    if not root.is_dir():
        raise SettingError(("source", "root"), f"{root} is not a folder. Give the engine's folder.")
    files: dict[Path, tuple[SourceFile, str]] = {}
    for number, pattern in enumerate(map(os.path.expanduser, patterns)):
        paths = _paths_of(pattern, root) or _paths_of(pattern, folder) or [root / pattern]
        try:
            if len(files) + len(paths) > _MAX_FILES:
                raise InputError(f"names more than the limit of {_MAX_FILES:,} files. Name those that hold the genes.")
            for path in (Path(os.path.abspath(path)) for path in paths):
                if not path.is_relative_to(root):
                    raise InputError(f"{path} is outside {root}, which is all that is copied. Set `root` to hold it.")
                shown_path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
                files.setdefault(path.resolve(), (SourceFile(shown_path), path.relative_to(root).as_posix()))
        except InputError as error:
            raise SettingError(("source", "files", number), str(error)) from None
    return dict(files.values())


def _paths_of(pattern: str, folder: Path) -> list[Path]:
    if os.path.exists(folder / pattern):
        return [folder / pattern]
    return [folder / name for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True))]


def _find_constants(files: Sequence[SourceFile], rules: Mapping[str, GeneRule]) -> dict[str, Constant]:
    """A name declares a gene, and so does a pattern, unless it only adds a rule to genes that others declare."""
    constants: dict[str, Constant] = {}
    listed = cache(lambda lister: {constant.name: constant for constant in lister(files)})
    only_rules = {
        selector
        for selector, rule in rules.items()
        if _is_name_pattern(selector) and None in (rule.low, rule.high) and rule.model_dump(exclude_none=True)
    }
    for selector in sorted(rules, key=lambda selector: selector in only_rules):
        try:
            if not _is_name_pattern(selector):
                name = selector.partition("[")[0].strip()
                constants[name] = constants.get(name) or find_constant(files, name)
            elif not (selector in only_rules and matching(selector, constants)):
                is_plain = "@" not in selector and matching(selector, listed(plain_constants))
                known = listed(plain_constants if is_plain else all_constants)
                if not (names := matching(selector, known)):
                    raise InputError(f"no number that can be named matches it. {suggest(selector, known)}")
                constants |= {name: known[name] for name in names}
            check_no_overlap(list(constants.values()))
        except InputError as error:
            raise SettingError(("genes", selector), str(error)) from None
    return constants


def _is_name_pattern(selector: str) -> bool:
    """In `pst[*, 0]` the star belongs to a part of a table."""
    return is_pattern(selector.partition("[")[0])


def _with_range(fields: dict[str, Any], usual: Sequence[float]) -> dict[str, Any]:
    """Fill in the ends that the job leaves out, around any numbers that it gives."""
    given = [
        number
        for key in ("low", "high", "default", "value")
        for number in np.array(fields.get(key, ()), dtype=object).flat
    ]
    given = [number for number in given if isinstance(number, int | float)]
    ends = {"low": min([usual[0], *given]), "high": max([usual[1], *given])}
    return ends | ({} if fields.keys() & ends else {"step": usual[2]}) | fields


def _check_fits(constant: Constant, fields: Mapping[str, Any], key: tuple[str, ...]) -> None:
    """Check that the source's numbers are in the gene's range, and that the gene's can be written in the source."""
    subject, choices = f"{constant.place}: {constant.name}", fields.get("choices", ())
    has_fractions = fields["kind"] == "real" or any(choice != int(choice) for choice in choices)
    if has_fractions and not constant.takes_fractions:
        raise SettingError(
            key, f"{subject} can only hold whole numbers. Remove `kind`, name its parts, or change its type."
        )
    ends: Any = (0, 1) if fields["kind"] == "flag" else choices or (fields.get("low"), fields.get("high"))
    if None in ends or (ends[0] > ends[-1] and not choices):
        return  # The declaration is refused for that.
    if constant.limits and not constant.limits[0] <= min(ends) <= max(ends) <= constant.limits[1]:
        problem = "has a type that only holds {:,} to {:,}. Keep the range within that.".format(*constant.limits)
        raise SettingError(key, f"{subject} {problem}")
    for literal in () if "default" in fields else constant.literals:
        if not (literal.value in choices if choices else ends[0] <= literal.value <= ends[1]):
            place = constant.file.place_of(literal.start)
            problem = f"holds {shown(literal.value)}, which the gene can't take. Widen its range, or give a `default`."
            raise SettingError(key, f"{place}: {constant.name} {problem}")


def _symmetry_labels(shape: tuple[int, ...], symmetry: str, key: tuple[str, ...]) -> NDArray[Any]:
    """Engines lay a board out flat, and often put a pair on each square. The symmetry is still the board's."""
    pair = 2 if len(shape) > 1 and shape[-1] == 2 < shape[-2] else 1
    board = shape[:-1] if pair == 2 else shape
    side = math.isqrt(board[-1])
    if side**2 == board[-1] >= SMALLEST_FLAT_BOARD:
        board = (*board[:-1], side, side)
    table = Table("", board, 0, 0, symmetry=symmetry)
    if fault := table.declaration_problem():
        raise SettingError((*key, fault[0]), fault[1])
    return (table.representatives[:, None] * pair + np.arange(pair, dtype=np.int32)).reshape(shape)


def _plain(numbers: Vector) -> Any:
    return narrowest(numbers).reshape(numbers.shape) if numbers.shape else narrowest(numbers).item()
