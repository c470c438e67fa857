"""The one file that holds a bot's modules."""

import inspect
import os
import runpy
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import engine
from engine.errors import InputError
from engine.weights import WeightsFile, read_weights, shipped_champion
from evolve.export.modules import Modules
from evolve.export.standalone import TESTED_RANGES, bot_text, standalone_bot

ENDING = "entry = BUNDLE.load('entry')\nmain = lambda arguments: print(entry.answer())"
AWKWARD_TEXT = "''' \\n \\ \"\"\" é {}"


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    """Write some modules, bundle `entry`, remove them again, and return the bot's path."""

    def bundle(files, name="bot.py"):
        folder = tmp_path / f"source of {name}"
        for path, source in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(source, encoding="utf-8")
        monkeypatch.syspath_prepend(folder)
        modules = Modules("engine")
        try:
            modules.add("entry")
        finally:
            folder.rename(tmp_path / f"gone {name}")
            sys.modules.pop("parts", None)
        (tmp_path / name).write_text(bot_text(WeightsFile("toy", {}), modules, "A toy.", ENDING), encoding="utf-8")
        return tmp_path / name

    return bundle


def test_modules_keep_their_names_apart_however_they_are_imported(bundled):
    entry = (
        "import parts.left\nSIZE = 1\n"
        "def answer():\n    from parts import right as other\n    return SIZE, parts.left.size(), other.size()\n"
    )
    left = "SIZE = 2\ndef size():\n    return SIZE\n"
    right = f"from . import left\nSIZE = {AWKWARD_TEXT!r}\ndef size():\n    return SIZE, left.SIZE\n# '''"
    bot = runpy.run_path(bundled({"entry.py": entry, "parts/left.py": left, "parts/right.py": right}))
    assert bot["entry"].answer() == (1, 2, (AWKWARD_TEXT, 2))
    assert inspect.getsource(bot["entry"].parts.left.size) == left.removeprefix("SIZE = 2\n")


def test_two_bots_and_the_installed_engine_share_a_process(bundled):
    source = "import engine\nengine.__version__ = {}\nanswer = lambda: engine.__version__\n"
    bots = [runpy.run_path(bundled({"entry.py": source.format(n)}, f"bot{n}.py")) for n in (1, 2)]
    assert [bot["entry"].answer() for bot in bots] == [1, 2]
    assert isinstance(engine.__version__, str)
    assert "entry" not in sys.modules


def test_a_bot_keeps_its_compiled_code_whether_it_is_run_or_imported(bundled, tmp_path):
    entry = (
        "from engine.kernels.jit import compiled\nfrom callee import six\n"
        "def seven():\n    return six() + 1\n"
        "def answer():\n    return compiled(seven)(), len(compiled(seven).stats.cache_hits)\n"
    )
    callee = "from engine.kernels.jit import kernel\n@kernel\ndef six():\n    return 6\n"
    bot = bundled({"entry.py": entry, "callee.py": callee})
    assert f'"numba{TESTED_RANGES["numba"]}"' in bot.read_text(encoding="utf-8")[:200]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}
    printed = [
        subprocess.check_output([sys.executable, *words], cwd=tmp_path, env=environment, text=True)
        for words in (["bot.py"], ["-c", "import bot; bot.main([])"])
    ]
    assert printed == ["(7, 0)\n", "(7, 1)\n"]


def test_a_module_that_needs_the_trainer_is_refused(bundled):
    bundled({"entry.py": "if __name__ == '__main__':\n    import evolve\n"})
    with pytest.raises(InputError, match=r"entry\.py, line 2: it imports the trainer"):
        bundled({"entry.py": "import math\nfrom evolve import train\n"}, "other.py")


def test_only_the_go_contest_limits_a_bot_s_size():
    def padded(game):
        return replace(read_weights(shipped_champion(game)), provenance={"note": Random(1).randbytes(800_000).hex()})

    assert len(standalone_bot(padded("tictactoe"))) > 1_600_000
    with pytest.raises(InputError, match="its limit is 1,048,576"):
        standalone_bot(padded("go"))


def test_a_bot_states_the_ranges_that_the_project_declares():
    project = tomllib.loads((Path(engine.__file__).parents[1] / "pyproject.toml").read_text())["project"]
    assert {name + versions for name, versions in TESTED_RANGES.items()} <= set(project["dependencies"])
