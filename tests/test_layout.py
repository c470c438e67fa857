"""The shape of the source: its layers, and folders that a newcomer can take in."""

import re
from collections import Counter
from pathlib import Path

import pytest
from importlinter.cli import lint_imports

from engine.cli import _GAME_BOTS
from engine.game import BUILT_IN_GAMES

ROOT = Path(__file__).parent.parent


def test_each_layer_imports_only_those_below_it(capsys, monkeypatch):
    monkeypatch.setattr("logging.config.dictConfig", lambda config: None)  # It would silence later tests' warnings.
    assert lint_imports(config_filename=str(ROOT / "pyproject.toml"), no_cache=True) == 0, capsys.readouterr().out


def test_each_built_in_game_has_its_commands():
    assert _GAME_BOTS.keys() == BUILT_IN_GAMES.keys()
    assert all((ROOT / "engine" / name / "terminal.py").is_file() for name in BUILT_IN_GAMES)


@pytest.mark.parametrize("package", ["engine", "evolve"])
def test_no_folder_is_crowded(package):
    counts = Counter(source.parent for source in (ROOT / package).rglob("*.py") if source.stem != "__init__")
    assert {folder: count for folder, count in counts.items() if count > 15} == {}


def test_no_private_module_of_a_library_is_imported():
    private = re.compile(r"^\s*(?:from|import) (?!__future__)(?:[\w.]*\.|[\w.]+ import (?:.*, )?)?_[a-z].*", re.M)
    assert private.search("from joblib._dask import x")
    sources = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "evolve").rglob("*.py")]
    assert [line for source in sources for line in private.findall(source.read_text(encoding="utf-8"))] == []
