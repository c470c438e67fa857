"""The docs against the product: their tables, their links, and the commands that they give."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from engine.game import Setup
from engine.go.game import GoGame
from engine.go.genes import GENE_SETS, GO_TABLES
from engine.mastermind.game import Mastermind
from engine.othello.game import Othello
from engine.tictactoe.game import TicTacToe
from evolve.export.formats import FORMATS
from evolve.jobs import schema
from tests.support.learning_game import is_perfect
from tests.support.runs import champion

ROOT = Path(__file__).parent.parent
GO_PAGE = "engine/go/README.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / GO_PAGE, *sorted((ROOT / "docs").glob("*.md"))]

# Commands run as the page has them, but for these sizes.
SMALL_GO = "generations=2", "optimizer.population=4", "yardsticks.pairs=2", "playoff={pairs: 2, verdict_pairs: 2}"
SMALL_LEARNING = "generations=1", "tournament.rounds=1", "yardsticks.pairs=1"
SMALL_LEARNING += ("playoff={finalists: 0, pairs: 1, verdict_pairs: 1}",)
SMALLER = {
    "run go": [f"--set={key}" for key in SMALL_GO],
    "run (othello|examples)": [f"--set={key}" for key in SMALL_LEARNING],
    "match|compare|tournament": ["--pairs=4"],
}
SHELL = """
set -e
engine() {
    case "$1" in
        play | gtp) command engine "$@" < /dev/null;;
        *) command engine "$@" --playouts 50;;
    esac
}
python() {
    if [ "$1" = bot.py ]; then NUMBA_DISABLE_JIT=1 command python "$@" --playouts 2; else command python "$@"; fi
}
make() { grep -q "^$1:" "$ROOT/Makefile"; }
"""


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.S)


def keys_of(model, prefix=""):
    for name, field in model.model_fields.items():
        if name == "optimizer":
            for kind in reversed(schema.OPTIMIZER_KINDS.values()):  # The default kind comes last, and so wins.
                yield from keys_of(kind, "optimizer.")
        elif isinstance(field.default, schema.Section):
            yield from keys_of(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, None if field.is_required() or field.default in ([], {}) else field.default


def test_the_job_reference_has_every_key_with_its_default():
    rows = re.findall(r"^\| `([\w.]+)` \|([^|]*)\|", text_of("docs/jobs.md"), re.M)
    expected = dict([*keys_of(schema.JobSettings), *keys_of(schema.GeneRule, "genes.NAME.")])
    assert {key: YAML(typ="safe").load(default) for key, default in rows} == expected


def test_the_table_of_export_formats_is_whole():
    assert re.findall(r"^\| `(\.\w+)` \|", text_of("docs/runs.md"), re.M) == list(FORMATS)


def test_each_game_s_section_has_its_options_and_genes():
    games = (GoGame(Setup({"rules": "contest"})), Othello(Setup()), TicTacToe(Setup()), Mastermind(Setup()))
    for game, section in zip(games, text_of("docs/games.md").split("\n## ")[1:], strict=True):
        assert all(f"`{name}`" in section for name in (*game.options, *game.fixed_players))
    for table in GENE_SETS:
        for name, meaning, _ in table.families:
            assert f"| `{name.format(*'ABC')}` | {meaning.format(*'ABC')} |" in text_of(GO_PAGE)
    for table in GO_TABLES:
        shape = " x ".join(f"{length:,}" for length in table.shape)
        assert f"| `{table.name}` | {shape} | {table.meaning} |" in text_of(GO_PAGE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.fixture
def run_blocks(evolve, tmp_path):
    """`evolve` runs in this process, and the rest in a shell. Installing is left to test_package.py and to CI."""
    for shipped in ("weights", "examples"):
        shutil.copytree(ROOT / shipped, tmp_path / shipped)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "ROOT": str(ROOT)}

    def run(commands):
        for line in re.split("\n| && ", "".join(commands).replace("budget.games=120000", "budget.games=100")):
            if line.startswith("evolve "):
                sizes = next((keys for start, keys in SMALLER.items() if re.match(f"evolve ({start})", line)), ())
                evolve(*shlex.split(line, comments=True)[1:], *sizes)
            elif not re.search("venv|pip", line):
                done = subprocess.run(["bash", "-c", SHELL + line], env=environment, capture_output=True, text=True)
                assert done.returncode == 0, done.stderr

    return run


def test_the_commands_of_the_readme_and_of_the_built_in_games(run_blocks):
    pages = blocks("docs/games.md", "sh")
    trainings = [block for block in pages if block.startswith("evolve run")]
    assert len(trainings) == 2
    run_blocks([*blocks("README.md", "sh"), *trainings])


def test_the_commands_for_runs_and_matches(run_blocks):
    run_blocks([blocks("docs/runs.md", "sh")[0], blocks("docs/matches.md", "sh")[0]])


def test_the_page_on_your_own_game(run_blocks, tmp_path):
    board_game, *script = blocks("docs/your-game.md", "python")[:4]
    (tmp_path / "nim.py").write_text(board_game)
    (tmp_path / "nim.yaml").write_text(blocks("docs/your-game.md", "yaml")[0])
    run_blocks(blocks("docs/your-game.md", "sh"))
    weights = dict(line.split("=") for line in (tmp_path / "nim.txt").read_text().split())
    assert max(weights, key=lambda name: float(weights[name])) == "leave_0"
    assert subprocess.check_output([sys.executable, "nim_bot.py", "3", "1", "2"], cwd=tmp_path) == b"3\n"
    (tmp_path / "script.py").write_text("\n".join(script))
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert "Its gain over the start" in done.stdout, done.stderr


def test_the_game_of_the_page_on_learning_learns_to_leave_multiples_of_four(evolve, tmp_path):
    (tmp_path / "nim.py").write_text(*blocks("docs/learning.md", "python"))
    (tmp_path / "nim.yaml").write_text("game: nim.py:Nim\ngenerations: 10\nlearning: {from: self_play}")
    evolve("run", "nim.yaml", "--out", "run", "--jobs", 1)
    assert is_perfect(champion(tmp_path / "run")["weights"]["leaves"])
