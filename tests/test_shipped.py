"""The shipped configs and champions, and a whole Go run."""

import json
import runpy
from pathlib import Path

import pytest

from engine.files import shipped_folder
from engine.weights import read_weights
from evolve.games.loading import GameSpec, load_game
from evolve.jobs.job import find_job, load_job
from evolve.jobs.resolve import ResolvedJob
from evolve.jobs.schema import DEFAULT_CURVE_SHARE, GaSettings
from evolve.jobs.sizing import SIZES
from tests.support.inputs import POSITION
from tests.support.runs import everything_but_times

CONFIGS, CHAMPIONS = (sorted(shipped_folder(name).iterdir()) for name in ("configs", "weights"))
STAGES = {"go-static": 6, "go-search": 7}  # These are the champions of stages, and the others of whole jobs.


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.name)
def test_a_config_is_valid_and_starts_from_zero_or_from_a_shipped_champion(path):
    start = load_job(path).start_file
    assert start is None or start.path.resolve() in [champion.resolve() for champion in CHAMPIONS]


@pytest.mark.parametrize("path", CHAMPIONS, ids=lambda path: path.name)
def test_a_champion_comes_from_a_shipped_config_as_it_is_now(path):
    """If this fails, retrain the champion, and measure it again."""
    provenance = read_weights(path).provenance
    job = load_job(find_job(provenance["config"]))
    for stage in provenance["job"].get("stages", [provenance["job"]]):  # An option added since takes its default.
        stage["options"] = load_game(GameSpec.of(job.settings.game, stage["options"], path.parent)).options
        stage["yardsticks"].setdefault("share", DEFAULT_CURVE_SHARE)
    recipe, role = ResolvedJob(job).recipe, "the champion"
    if last := STAGES.get(path.stem):
        del recipe["stages"][last + 1 :], provenance["job"]["stages"][last + 1 :]
        role += f" of stage {last}"
    for asked, played, outcome, stage in zip(
        recipe.get("stages", ()), provenance["job"].get("stages", ()), provenance["stages"], job.stages, strict=False
    ):
        if "budget" not in played and (budget := asked.pop("budget", None)):  # The weights have the sizes it came to.
            generation = played["optimizer"]["population"] * played["tournament"]["rounds"] * stage.game.games_a_pairing
            unspent = budget["games"] - played["generations"] * generation - outcome["playoff_games"]
            measuring = max(0.03 * budget["games"], 7 * 4)  # Even a small budget measures 7 generations by 4 games.
            assert 0 <= unspent < generation + measuring
            asked["generations"] = asked["generations"] or played["generations"]
            for section, key in SIZES:
                if asked[section][key] is None:
                    asked[section][key] = played[section][key]
    assert provenance["job"] == recipe
    assert provenance["start"] == (job.start_file and job.start_file.provenance)
    assert (provenance["role"], provenance["game_version"]) == (role, job.stages[0].game.version)


def test_the_othello_champion_is_small_and_has_learnt_from_self_play_alone():
    path = shipped_folder("weights") / "othello.json"
    provenance = read_weights(path).provenance
    assert path.stat().st_size < 5_000_000
    assert (provenance["start"], provenance["job"]["learning"]["from"]) == (None, ["self_play"])


def test_the_othello_champion_at_one_ply_beats_a_deeper_search_without_weights(evolve):
    match = ["match", "champion", "zero,depth=3,solve=8", "--set=game=othello", "--pairs", 20, "--json", "--jobs", 1]
    assert json.loads(evolve(*match).out)["score"] > 0.9


def test_othello_quick_learns_from_its_first_thousand_games(evolve):
    small = ["generations=3", "tournament.rounds=125", "yardsticks.pairs=2", "playoff={pairs: 10, verdict_pairs: 100}"]
    evolve("run", "othello-quick", *(f"--set={key}" for key in small), "--out", "run", "--jobs", 1)
    verdict = {match["opponent"]: match for match in read_weights(Path("run")).provenance["stages"][0]["verdict"]}
    assert verdict["random"]["wins"] > 150  # Of 200. The start wins about half.


def test_go9_quick_is_one_stage_of_self_play_by_the_genetic_algorithm():
    (stage,) = load_job(find_job("go9-quick")).stages
    assert isinstance(stage.settings.optimizer, GaSettings)
    assert (stage.is_solo, stage.opponents, stage.settings.tournament.pairing) == (False, [], "sampled")


def test_go_learns_and_gives_one_champion_with_one_worker_or_two(evolve, tmp_path):
    small = ["generations=10", "optimizer.population=48", "options.size=7", "playoff={pairs: 5, verdict_pairs: 10}"]
    for jobs in (1, 2):
        evolve("run", "go9-quick", *(f"--set={key}" for key in small), "--out", jobs, "--jobs", jobs)
    assert everything_but_times(tmp_path / "1") == everything_but_times(tmp_path / "2")
    assert json.loads(evolve("match", "1", "random", "--json", "--jobs", 1).out)["score"] > 0.95


def test_the_go_champion_beats_the_random_player_on_the_full_board(evolve):
    result = json.loads(evolve("match", "champion", "random", "--pairs", 10, "--json", "--jobs", 1).out)
    assert (result["options"]["size"], result["wins"]) == (19, 20)


@pytest.mark.parametrize(("name", "file"), [("champion", "go.json"), ("mentored", "go-mentored.json")])
def test_go_s_shipped_weights_go_by_their_names_and_fit_the_contest(evolve, engine, tmp_path, name, file):
    shipped, move = shipped_folder("weights") / file, ["go", "--playouts", 20, "--explain", "--weights"]
    assert engine(POSITION, *move, name) == engine(POSITION, *move, shipped)
    (tmp_path / "job.yaml").write_text(f"game: go\nstart: {name}")
    assert load_job(tmp_path / "job.yaml").start_file.path == shipped
    assert json.loads(evolve("match", name, "random", "--set", "options.size=7", "--pairs", 1, "--json").out)["wins"]
    evolve("export", name, "--output", "bot.py")
    assert runpy.run_path("bot.py")["WEIGHTS_JSON"].strip() == shipped.read_text().strip()
    assert (tmp_path / "bot.py").stat().st_size <= 1_048_576


def test_a_mistyped_name_of_shipped_weights_gets_the_right_one_as_a_hint(evolve):
    assert "Did you mean 'mentored'?" in evolve("match", "mentoerd", "champion", status=2).err
