"""Finding a game by its name or its factory. Each process builds its own copy from the same GameSpec."""

import functools
import gc
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from engine.conformance import declaration_problem
from engine.errors import InputError, SettingError, shown, suggest
from engine.game import BUILT_IN_GAMES, Game, Setup
from engine.options import UnknownOption
from engine.user_code import files_read, import_code
from evolve.games.digests import code_digest, digest_of, file_digest
from evolve.games.errors import describe_error
from evolve.games.named_data import NamedData, named_data, option_words
from evolve.games.passed import PASSED_MODULE, PassedGame, passed_game
from evolve.games.scripts import with_imports

_NAMED_GAMES = BUILT_IN_GAMES | {
    "script": "evolve.external.script:ScriptGame",
    "uci": "evolve.chess.game:UciGame",
    "gtp": "evolve.external.gtp:GtpGame",
    "referee": "evolve.external.referee:RefereeGame",
}


@dataclass(frozen=True)
class GameSpec:
    """Enough to build a game anywhere."""

    reference: str  # A built-in name, `module:factory` or `file.py:factory`.
    options_json: str
    folder: str
    source_json: str = "null"  # The job's `source`.
    unset: tuple[str, ...] = ()  # Options that the job names without a value, so that they take their defaults.
    passed: PassedGame | None = None

    @classmethod
    def of(
        cls, reference: str, options: Mapping[str, Any], folder: Path, source: Mapping[str, Any] | None = None
    ) -> "GameSpec":
        reference = reference.strip()
        name = reference.lower() if reference.lower() in _NAMED_GAMES else reference
        given = {key: value for key, value in options.items() if value is not None}
        unset = tuple(key for key in options if key not in given)
        return cls(name, json.dumps(given), str(folder.absolute()), json.dumps(source), unset, passed_game(name))

    @property
    def module(self) -> str:
        """The module or file that holds the factory."""
        return _NAMED_GAMES.get(self.reference, self.reference).rpartition(":")[0]


class _Loaded(NamedTuple):
    game: Game
    sources: Mapping[Path, bytes]  # Of the user's modules.
    read: Sequence[Path]  # The other files that it read as it loaded.


@dataclass(frozen=True)
class GameFiles:
    """Digests of the user's files behind a game. A built-in game has none, and only its version to go by."""

    digest: str  # Of every byte.
    meanings: dict[Path, str]  # Of each module, program, book and so on. A comment in a module doesn't count.
    read: dict[Path, str]  # Of each other file that the game read as it loaded.
    portable: str  # Of the meanings, with a built engine's code in place of what this machine's compiler makes of it.
    old_digest: str  # As the checkpoints of releases up to 5d118dd have it.


def load_game(spec: GameSpec) -> Game:
    """Raises SettingError, keyed as in a job."""
    return _load(spec).game


@functools.lru_cache(maxsize=16)
def _load(spec: GameSpec) -> _Loaded:
    if spec.reference.endswith(".py"):
        raise SettingError(("game",), f"name the class too, as in {spec.reference}:MyGame.")
    if not spec.module:
        raise SettingError(("game",), f"{shown(spec.reference)} is not a game. {suggest(spec.reference, _NAMED_GAMES)}")
    name = _NAMED_GAMES.get(spec.reference, spec.reference).rpartition(":")[2]
    if spec.module in ("engine", "evolve"):
        raise SettingError(("game",), f"{spec.module} is Yenilmez's own package. Write {spec.module}.py:{name}.")
    if spec.module == PASSED_MODULE and not spec.passed:
        cure = f"Pass it again, as in evolve.resume(DIR, game={name}). A command needs it in a .py file."
        raise SettingError(("game",), f"{name} was passed from Python, and a run keeps no code. {cure}")
    try:
        code = None if spec.passed or spec.reference in _NAMED_GAMES else import_code(spec.module, Path(spec.folder))
        if spec.passed:
            factory = spec.passed.factory
        else:
            factory = _factory_in(code.module if code else import_module(spec.module), name)
        setup = Setup(json.loads(spec.options_json), Path(spec.folder), json.loads(spec.source_json))
        with files_read(spec.reference not in _NAMED_GAMES) as read:
            game: Game = factory(setup)
        _check_unset(factory, setup, [key for key in spec.unset if key not in getattr(game, "options", ())])
    except SettingError as error:
        raise SettingError(("options", *error.key), error.problem) from None
    except (Exception, SystemExit) as error:
        raise SettingError(("game",), f"can't load {spec.reference}: {describe_error(error)}") from None
    if problem := declaration_problem(game):
        raise SettingError(("game",), f"{spec.reference} {problem}")
    if code:
        return _Loaded(game, code.sources, [*code.data, *read])
    return _Loaded(game, {path: path.read_bytes() for path in (spec.passed.modules if spec.passed else ())}, read)


def _factory_in(module: ModuleType, name: str) -> Any:
    if not hasattr(module, name):
        games = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        raise InputError(f"it has no {name}. {suggest(name, games)}")
    return getattr(module, name)


def _check_unset(factory: Callable[[Setup], object], setup: Setup, keys: list[str]) -> None:
    """Only the game knows its options, so offer it these keys. It may well object to their lack of a value."""
    for key in keys:
        try:
            factory(replace(setup, options={**setup.options, key: None}))
        except UnknownOption:
            raise
        except Exception:
            continue


def runs_programs(reference: str) -> bool:
    """Is this one of the games that run an external program?"""
    return reference.strip().lower() in _NAMED_GAMES.keys() - BUILT_IN_GAMES.keys()


def has_built_in_version(game: Game) -> bool:
    """Is its version set by Yenilmez? A subclass of a built-in game inherits one, unless it gives its own."""
    setter = next(holder for holder in (game, *type(game).__mro__) if "version" in vars(holder))
    return setter.__module__.partition(".")[0] in ("engine", "evolve")


@functools.cache
def game_files(spec: GameSpec) -> GameFiles:
    game, sources, read = _load(spec)
    declared = [Path(file) for file in game.files()]
    others = with_imports(path for path in declared if path.suffix not in (".code", ".recipe"))
    read = [path for path in dict.fromkeys(read) if path not in others and _is_users(path, spec, sources)]
    passed = spec.passed.digest if spec.passed else ""

    def digest(modules: Sequence[bytes], files: Sequence[Path]) -> str:
        parts = [*(hashlib.sha256(source).digest() for source in modules), *map(file_digest, files)]
        return hashlib.sha256(b"".join(parts)).hexdigest()

    old_files = [path for path in declared if path.suffix not in (".build", ".recipe")]
    old = spec.passed.old_digest + digest([], old_files) if spec.passed else digest([*sources.values()][:1], old_files)

    meanings = {Path(spec.reference): passed} if passed else {}
    meanings |= {path: code_digest(source) for path, source in sources.items()}
    return GameFiles(
        passed + digest(list(sources.values()), [*others, *read]),
        meanings | {path: digest_of([path]) for path in others},
        {path: digest_of([path]) for path in read},
        " ".join([*meanings.values(), digest_of(path for path in with_imports(declared) if path.suffix != ".build")]),
        old,
    )


@functools.cache
def game_data(spec: GameSpec) -> NamedData:
    """Return what else the game may read as it plays. A built engine's own digest covers its folder."""
    game, sources, _ = _load(spec)
    if spec.reference in BUILT_IN_GAMES:
        return NamedData({}, {})
    files, is_built = game_files(spec), spec.source_json != "null"
    code = [path for path in files.meanings if path not in sources and path.is_file()]
    words = [word for word in option_words(game.options) if not is_built or os.path.isabs(word)]
    data = named_data(code, words, Path(spec.folder), list(sources))
    return data._replace(files={path: digest for path, digest in data.files.items() if path not in files.read})


def _is_users(path: Path, spec: GameSpec, modules: Iterable[Path]) -> bool:
    """A library may read its settings and caches too, but from the system's folders or hidden ones."""
    for folder in (Path(spec.folder), *(module.parent for module in modules)):
        with suppress(ValueError):  # On Windows, they may be on different drives.
            shared = Path(os.path.commonpath([path.resolve(), folder.resolve()]))
            if shared.name and not any(part.startswith(".") for part in path.resolve().relative_to(shared).parts):
                return True
    return False


def forget_games() -> None:
    """End their programs, and load them afresh when they are next wanted: their files may be edited meanwhile."""
    for cached in (_load, game_files, game_data):
        cached.cache_clear()
    gc.collect()
