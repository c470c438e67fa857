"""Games that outside programs play, and programs that misbehave."""

import json
import shutil
import sys
from importlib.util import find_spec

import psutil
import pytest

from evolve.games.loading import forget_games
from tests.support.programs import SUPPORT, program, skip_unless
from tests.support.runs import champion, everything_but_times, wait_until

SMALL = {
    "generations": 2,
    "optimizer": {"population": 4},
    "yardsticks": {"pairs": 1},
    "playoff": {"pairs": 1, "verdict_pairs": 1},
}
GAMES = {
    "script": ({"game_seconds": 1}, {"größe": {"low": 0, "high": 10, "default": 1}}),
    "uci": (
        {"depth": 1, "opening_moves": 0, "move_seconds": 1},
        {"Skill Level": {"low": 0, "high": 20}, "Bold": {"kind": "flag", "default": True}},
    ),
    "gtp": ({"move_seconds": 1, "startup": ["set_power {power}"]}, {"power": {"low": 0, "high": 9, "kind": "integer"}}),
}


@pytest.fixture
def job(tmp_path):
    """Write a job on a fake engine, in a folder of its own."""
    folder = tmp_path / "my jobs"
    folder.mkdir()
    shutil.copy(SUPPORT / "fake_engine.py", folder)

    def write(game, *trouble, options=None, **keys):
        skip_unless(game != "uci" or find_spec("chess"), "python-chess is not installed (pip install '.[chess]')")
        command = [sys.executable, "-S", "fake_engine.py", game, *trouble]
        own = {"game": game, "options": {"command": command, **GAMES[game][0], **(options or {})}}
        (folder / "job.yaml").write_text(json.dumps(own | {"genes": GAMES[game][1]} | SMALL | keys, indent=1))
        return folder / "job.yaml"

    yield write
    wait_until(lambda: not any(found.info["cwd"] == str(folder) for found in psutil.process_iter(["cwd"])), 5)


def heard(tmp_path):
    return [line.split(" ", 1) for line in (tmp_path / "my jobs/fake.log").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("seats", [1, 2])
def test_a_script_stays_running_and_is_tuned(evolve, job, tmp_path, seats):
    path = job("script", options={"seats": seats}, generations=15, optimizer={"population": 16})
    evolve("run", path, "--out", "run", "--jobs", 2)
    assert champion(tmp_path / "run")["weights"]["größe"] == pytest.approx(7, abs=0.5)
    assert len({process for process, _ in heard(tmp_path)}) <= 2
    assert len(json.loads(heard(tmp_path)[0][1])["players"]) == seats
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text(encoding="utf-8").startswith("größe=")
    assert "only the built-in games" in evolve("export", "run", "--output", "bot.py", status=2).err
    assert "Name its job with --job" in evolve("match", "run/champion.json", "zero", status=2).err


FAULTS = {"crash": "status 3", "hang": "timed out", "flood": "flooded", "flood-lines": "flooded|no answer like|not GTP"}
FAULTS |= {"flood-errors": "timed out", "babble": "lorem ipsum", "illegal": "illegal move|finite number"}


@pytest.mark.parametrize(
    ("game", "trouble"), [*((game, own) for game in GAMES for own in FAULTS), ("script", "twice"), ("script", "late")]
)
def test_a_program_that_keeps_misbehaving_gives_an_error_and_no_result(evolve, job, tmp_path, game, trouble):
    seconds = {
        "game_seconds" if game == "script" else "move_seconds": 5 if trouble in ("flood", "flood-lines") else 0.4
    }
    error = evolve(
        "match", "zero", "zero", "--job", job(game, trouble, options=seconds), "--out", "m", "--jobs", 1, status=1
    ).err
    assert "failed 3 times" in error
    assert any(words in error for words in FAULTS.get(trouble, "more than its answer").split("|"))
    assert "my last words" in error
    assert (tmp_path / "m/results.journal").read_text() == ""


@pytest.mark.parametrize(("game", "trouble"), [("script", "twice"), ("uci", "crash"), ("gtp", "hang")])
def test_a_program_that_misbehaves_once_is_restarted_and_the_game_played_again(evolve, job, tmp_path, game, trouble):
    path = job(game, trouble, "once")
    for name in ("troubled", "calm"):
        errors = evolve("run", path, "--out", name, "--jobs", 1).err
        assert ("a game failed and was played again" in errors) == (name == "troubled")
        assert (path.parent / "troubled").exists()
    assert everything_but_times(tmp_path / "troubled") == everything_but_times(tmp_path / "calm")


def test_a_uci_engine_gets_its_options_and_its_games_are_pgn(evolve, job, tmp_path):
    path = job("uci", options={"settings": {"style": "B"}})
    import chess.pgn

    evolve("run", path, "--out", 'a "run"', "--jobs", 1)
    assert {"Skill Level value 10", "Bold value true", "Style value B"} < {line[15:] for _, line in heard(tmp_path)}
    evolve("export", 'a "run"', "--output", "options.txt")
    assert (
        tmp_path / "options.txt"
    ).read_text() == "setoption name Skill Level value 10\nsetoption name Bold value true\n"
    (path.parent / "fake.log").unlink()
    result = json.loads(evolve("match", 'a "run"', "defaults", "--pairs", 1, "--out", "m", "--json", "--jobs", 1).out)
    assert (result["wins"], result["losses"]) == (1, 1)
    assert "setoption name Skill Level value 3" in [line for _, line in heard(tmp_path)]
    games = [chess.pgn.read_game(record.open()) for record in (tmp_path / "m/games").glob("*.pgn")]
    assert [(game.headers["Result"], game.end().board().is_checkmate()) for game in games] == [("0-1", True)] * 2


def test_every_option_that_the_engine_would_not_take_is_named(evolve, job):
    genes = {"Skil Level": {"low": 0, "high": 5}, "Skill Level": {"low": 0, "high": 25}, "Bold": {"low": 0, "high": 1}}
    path = job("uci", options={"settings": {"Hash": 4}}, genes=genes)
    for command in ("check", "run"):
        error = evolve(command, path, status=2).err
        assert "genes.Skil Level: the engine has no such option. Did you mean 'Skill Level'?" in error
        assert "genes.Skill Level: 25 is out of the engine's range. Keep to 0 to 20." in error
        assert "{kind: flag}" in error
        assert "job.yaml, line 14: options.settings.Hash" in error


BOOKS = {
    "a.epd": '# Mine\nrnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - bm e5; id "é";\n'
    "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1\n",
    "a.PGN": '[White "Réti"]\n[Result "*"]\n\n1. e4 {best\n[by test]} *\n\n[Event "?"]\n\n1. d4 (1. c4) *\n',
    "bare.pgn": "1. e4! $1 * 1.d4 1/2-1/2\n",
    "fens.pgn": '[FEN "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"]\n[FEN "4k3/8/8/8/3P4/8/8/4K3 b - - 0 1"]\n',
}


@pytest.mark.parametrize("name", BOOKS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", " \n\n"), ("latin-1", "\n")])
def test_books_as_people_save_them(job, tmp_path, name, encoding, newline):
    job("uci")
    from evolve.external.uci.openings import Book, opening

    (tmp_path / name).write_bytes(BOOKS[name].replace("\n", newline).rstrip().encode(encoding))
    assert {opening(Book(tmp_path / name), 0, seed).fen().split("/")[4] for seed in range(9)} == {"4P3", "3P4"}


@pytest.mark.parametrize(
    ("scores", "ending"),
    [([0, 900, 900, 900, 900], 1), ([-900] * 4, -1), ([900, None, 900, 900], None), ([5] * 8, 0), ([5] * 7, None)],
)
def test_adjudication_needs_both_engines_to_agree_for_long_enough(job, scores, ending):
    job("uci")
    from evolve.external.uci.referee import Adjudication, _adjudicated

    found = _adjudicated(scores, Adjudication(resign_moves=2, draw_moves=2, draw_after=4))
    assert (found and found.white_lead) == ending


def test_a_small_or_unreadable_book_is_reported(evolve, job):
    path = job("uci", options={"book": "book.pgn"})
    (path.parent / "book.pgn").write_text("1. f3 *")
    assert "share only 1 opening," in evolve("match", "zero", "defaults", "--job", path, "--pairs", 2, "--jobs", 1).err
    (path.parent / "other.pgn").write_text("1. f3 *\n\n1. e4 e5 2. Sf3 *")
    assert (
        "other.pgn, line 3: 'Sf3' is not a move" in evolve("check", path, "--set=options.book=other.pgn", status=2).err
    )


def test_a_changed_program_plays_its_games_again(evolve, job):
    path = job("script")

    def new_games():
        forget_games()
        return json.loads(evolve("match", "zero", "zero", "--job", path, "--out", "m", "--json", "--jobs", 1).out)[
            "new_games"
        ]

    evolve("run", path, "--out", "run", "--jobs", 1)
    assert (new_games(), new_games()) == (200, 0)
    with (path.parent / "fake_engine.py").open("a") as source:
        source.write("# Rebuilt.\n")
    assert new_games() == 200
    assert "files have changed" in evolve("resume", "run", "--set", "generations=3", "--jobs", 1).err


def test_a_program_in_a_process_group_of_its_own_is_ended_too(evolve, job):
    command = [program("timeout", "coreutils"), "90", sys.executable, "fake_engine.py", "script", "hang"]
    assert (
        "timed out" in evolve("check", job("script", options={"command": command, "game_seconds": 0.3}), status=1).err
    )


def test_genes_reach_a_gtp_engine_through_both_templates(evolve, job, tmp_path):
    evolve("run", job("gtp", "-", "--{{power}}={power}"), "--out", "run", "--jobs", 1)
    assert {"boardsize 9", "komi 7.5", "set_power 4", "set_power 9"} < {line for _, line in heard(tmp_path)}
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text().endswith("gtp - '--{power}=4'\nset_power 4\n")


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("script", {"command": None}, "options.command: give the program"),
        ("script", {"command": "no-such-program --fast"}, "'no-such-program' is not found"),
        ("script", {"command": ["./fake_engine.py"]}, "chmod +x"),
        ("uci", {"depth": None}, "a search needs a limit"),
        ("uci", {"command": ["true"]}, "Give an engine that speaks UCI"),
        ("uci", {"book": "job.yaml"}, "options.book: "),
        ("uci", {"settings": {"Style": "A\u2028quit"}}, "one line"),
        ("uci", {"settings": {"Style": "C"}}, "offers no 'C'"),
        ("gtp", {"startup": ["set {powr}"]}, "{powr} is not a gene. Did you mean 'power'?"),
        ("gtp", {"startup": []}, "genes.power: never reaches the engine"),
        ("gtp", {"startup": ["nonsense {power}"]}, "refused 'nonsense 4'"),
    ],
)
def test_bad_jobs_are_refused_before_any_work(evolve, job, tmp_path, game, options, message):
    assert message in evolve("run", job(game, options=options), status=2).err
    assert not (tmp_path / "runs").exists()
