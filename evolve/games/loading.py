"""Finding a game by its name or its factory. Each process builds its own copy from the same GameSpec."""

import functools
import gc
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.conformance import declaration_problem
from engine.errors import InputError, SettingError, shown, suggest
from engine.game import BUILT_IN_GAMES, Game, Setup
from engine.options import UnknownOption
from engine.user_code import import_source
from evolve.games.digests import OWN_CODE, digest_of, source_digest
from evolve.games.errors import describe_error
from evolve.games.passed import PASSED_MODULE, PassedGame, passed_game

_NAMED_GAMES = BUILT_IN_GAMES | {
    "script": "evolve.external.script:ScriptGame",
    "uci": "evolve.chess.game:UciGame",
    "gtp": "evolve.external.gtp:GtpGame",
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


@functools.lru_cache(maxsize=16)
def load_game(spec: GameSpec) -> Game:
    """Raises SettingError, keyed as in a job."""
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
        factory = spec.passed.factory if spec.passed else _factory_in(_game_module(spec), name)
        setup = Setup(json.loads(spec.options_json), Path(spec.folder), json.loads(spec.source_json))
        game: Game = factory(setup)
        _check_unset(factory, setup, [key for key in spec.unset if key not in getattr(game, "options", ())])
    except SettingError as error:
        raise SettingError(("options", *error.key), error.problem) from None
    except (Exception, SystemExit) as error:
        raise SettingError(("game",), f"can't load {spec.reference}: {describe_error(error)}") from None
    if problem := declaration_problem(game):
        raise SettingError(("game",), f"{spec.reference} {problem}")
    return game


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
def fingerprint(spec: GameSpec) -> str:
    """Return a digest of the code that plays a game: the engine's, the trainer's, and the game's own files."""
    game = load_game(spec)
    code = spec.passed.key if spec.passed else _module_digest(_game_module(spec))
    return f"{OWN_CODE} {code} {digest_of(_files_of(spec))} {game.version}"


@functools.cache
def _module_digest(module: ModuleType) -> str:
    """Taken once, since a module that is loaded stays as it was."""
    return source_digest([Path(module.__file__ or __file__)])


@functools.cache
def files_digest(spec: GameSpec) -> str:
    """Return a digest of the user's files behind a game. A built-in game has only its version to go by."""
    if spec.passed:
        return spec.passed.digest + digest_of(_files_of(spec))
    module = [] if spec.reference in _NAMED_GAMES else [Path(_game_module(spec).__file__ or __file__)]
    return digest_of([*module, *_files_of(spec)])


def _files_of(spec: GameSpec) -> list[Path]:
    return [Path(file) for file in load_game(spec).files()]


def forget_games() -> None:
    """End their programs, and load them afresh when they are next wanted: their files may be edited meanwhile."""
    for cached in (load_game, fingerprint, files_digest):
        cached.cache_clear()
    gc.collect()


def _game_module(spec: GameSpec) -> ModuleType:
    return import_source(spec.module, Path(spec.folder))
