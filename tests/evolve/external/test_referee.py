"""`game: referee`, with small referees of both protocols. A bot says a number, and the higher wins."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from evolve.jobs.job import load_job
from tests.support.runs import champion, start, wait_until

REFEREE = """
import os, subprocess, sys, time
how, flags = sys.argv[1], dict(zip(sys.argv[2::2], sys.argv[3::2]))
print(*sys.argv[2:], file=open("asked", "a"))
if how in ("stray", "hang"):
    child = subprocess.Popen(["sleep", "999"], start_new_session=sys.platform == "linux")
    print(child.pid, os.getpid(), file=open("pids", "a"), flush=True)
    time.sleep(999 * (how == "hang"))
elif how != "fair":
    exec(how)
    sys.exit()
print("WARNING: 2 messages of mine")
for flag in sorted(flag for flag in flags if flag.startswith("-p")):
    print(subprocess.run(flags[flag].split(), capture_output=True, text=True).stdout.strip() or -1)
print("seed=1", "5", sep="\\n")
"""
OLD_REFEREE = """
seed, seats = input(), range(int(input().split()[1]))
said = []
for seat in seats:
    print(f"###Input {seat}", f" {seed[3:]} ", f"###Input {seat}", "", f"###Output {seat} 2", sep="\\n", flush=True)
    said.append(int(input() or 9) + int(input() or 9))
ranks = ["".join(str(seat) for seat in seats if said[seat] == top) for top in sorted({*said}, reverse=True)]
print("###End", *ranks, end="")
"""
OLD_BOT = """
import sys, time
first, second = input(), input()
assert first.startswith(" Seed ") and first.endswith(" ") and not second
print(eval(sys.argv[1]), 0, sep="\\n")
"""
PYTHON = [sys.executable, "-S"]


@pytest.fixture
def job(tmp_path, build_cache):
    def write(how="fair", *lines, **options):
        (tmp_path / "referee.py").write_text(REFEREE)
        (tmp_path / "old.py").write_text(OLD_REFEREE)
        (tmp_path / "old_bot.py").write_text(OLD_BOT)
        options = {"command": [*PYTHON, "referee.py", how]} | options
        (tmp_path / "job.yaml").write_text("\n".join(["game: referee", f"options: {json.dumps(options)}", *lines]))
        return "job.yaml"

    return write


def match(evolve, job, first="bot:echo 2", second="bot:echo 1", status=0):
    printed = evolve("match", first, second, "--job", job, "--pairs", 1, "--json", status=status)
    return printed.err if status else json.loads(printed.out)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return " Z " not in stat.read_text() if sys.platform == "linux" else not os.kill(pid, 0)
    except OSError:
        return False


def test_the_referee_is_asked_as_brutaltester_asks_with_the_seats_in_turn(evolve, job, tmp_path):
    result = match(evolve, job(seats=3))
    asked = [line.partition(" -d seed=") for line in (tmp_path / "asked").read_text().splitlines()]
    (seed,) = {seed for _, _, seed in asked}
    assert 0 <= int(seed) < 2**31
    assert sorted(players for players, _, _ in asked) == [
        "-p1 echo {} -p2 echo {} -p3 echo {}".format(*said) for said in ("112", "121", "122", "211", "212", "221")
    ]
    assert (result["games"], result["wins"], "forfeited" in result) == (6, 6, False)


def test_a_referee_may_take_its_seed_in_its_own_way(evolve, job, tmp_path):
    match(evolve, job(seed="-seed {seed}"))
    assert (tmp_path / "asked").read_text().split()[-2] == "-seed"
    assert 'as in "-d seed={seed}"' in match(evolve, job(seed="7"), status=2)


def test_a_bot_that_crashes_loses_and_is_counted(evolve, job):
    printed = evolve("match", "bot:false", "bot:echo 0", "--job", job(seats=3), "--pairs", 1)
    assert "0 won, 0 drawn, 6 lost" in printed.out
    assert "bot:false lost 6 games by a crash" in printed.out
    assert set(re.findall("games that (.*) has lost", printed.err)) == {"bot:false"}


def test_a_record_says_who_sat_where_and_why_a_bot_failed(evolve, job, tmp_path):
    how = "print('Segmentation fault', file=sys.stderr); print(4, -1)"
    evolve("match", "bot:true", "bot:false", "--job", job(how), "--pairs", 1, "--out", "match")
    (record,) = (tmp_path / "match/games").glob("*true-vs-*")
    assert re.search("player 1 is bot:true\nplayer 2 is bot:false\n4 -1\n(?s:.*)Segmentation fault", record.read_text())


def test_a_bot_gets_each_argument_as_it_was_given(evolve, job):
    words = ["two words", "", "it's $HOME; é"]
    bot = shlex.join([*PYTHON, "-c", f"import sys; print(9 * (sys.argv[1:] == {words}))", *words])
    assert match(evolve, job(), f"bot:{bot}")["wins"] == 2


@pytest.mark.parametrize(
    ("how", "quoted"),
    [
        (
            "print(1, 'null', sep='\\n')",
            "printed 1 scores for 2 players, where one a line is wanted. Its last output: '1 null'",
        ),
        ("print(7, 1, 0, sep='\\n')", "printed 3 scores"),
        ("print(1, 0); sys.exit('no map')", "ended with status 1. Its last output: '1 0'. Its last errors: 'no map'"),
    ],
)
def test_a_referee_that_fails_is_never_scored_and_is_quoted(evolve, job, how, quoted):
    assert quoted in match(evolve, job(how), status=1)


def test_no_process_outlives_its_game(evolve, job, tmp_path):
    match(evolve, job("stray"))
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 4
    assert not any(map(is_running, map(int, pids)))
    assert "timed out" in match(evolve, job("hang", game_seconds=0.05), status=1)
    assert not any(map(is_running, map(int, (tmp_path / "pids").read_text().split())))


@pytest.mark.real_worker
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans over")
def test_a_worker_ends_even_a_daemon_without_its_variables_before_the_next_game(evolve, job, tmp_path):
    how = """
assert not os.path.exists("pid") or not os.path.exists("/proc/" + open("pid").read().strip())
daemon = "sleep 999 & echo $! > pid; echo ready; wait"
subprocess.Popen(daemon, shell=True, env={}, start_new_session=True, stdout=subprocess.PIPE).stdout.readline()
print(1, 0)
"""
    result = match(evolve, job(how))
    assert (result["games"], "unscored_pairs" in result) == (2, False)
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_no_process_outlives_a_trainer_that_is_killed(evolve, job, tmp_path):
    trainer = start("match", "bot:echo 'a b'", "bot:echo 'b c'", "--job", job("hang"), "--jobs", 1)
    wait_until(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text().endswith("\n"))
    script = Path((tmp_path / "asked").read_text().split()[2])
    assert script.exists()
    trainer.kill()
    trainer.communicate()
    wait_until(lambda: not any(map(is_running, map(int, (tmp_path / "pids").read_text().split()))))
    wait_until(lambda: not script.parent.exists())


@pytest.mark.parametrize(("first", "wins", "forfeits"), [("2", 6, None), ("1", 0, None), ("1/0", 0, 6)])
def test_in_the_old_mode_lines_pass_whole_between_the_referee_and_the_bots(evolve, job, first, wins, forfeits):
    first, second = (f"bot:{' '.join(PYTHON)} old_bot.py {said}" for said in (first, "+1"))
    result = match(evolve, job(command=[*PYTHON, "old.py"], old_mode=True, seats=3, move_seconds=300), first, second)
    assert (result["wins"], result.get("forfeited", {}).get(first)) == (wins, forfeits)
    assert result["draws"] == (6 if wins == 0 and not forfeits else 0)


def test_in_the_old_mode_a_slow_bot_loses(evolve, job):
    slow = job(command=[*PYTHON, "old.py"], old_mode=True, move_seconds=0.01)
    assert match(evolve, slow, "bot:sleep 999", "bot:sleep 998")["forfeited"] == {
        "bot:sleep 999": 1,
        "bot:sleep 998": 1,
    }


def test_each_player_is_its_own_build_in_its_own_folder_whatever_the_paths(evolve, job, tmp_path, monkeypatch):
    monkeypatch.setenv("YENILMEZ_BUILD_CACHE", str(tmp_path.with_name(f"{tmp_path.name}'s cache")))
    (tmp_path / "my bot.py").write_text("exec(open('weights.py').read())\nprint(W_SAID)")
    (tmp_path / "weights.py").write_text("W_SAID = 1\n")
    lines = [
        "source: {files: [weights.py]}",
        "genes: {W_SAID: {low: 0, high: 9, step: 4}}",
        "tournament: {rounds: 1, opponents: ['bot:echo 2']}",
        "optimizer: {kind: twins, population: 4}",
        "generations: 2",
        "yardsticks: {players: ['bot:false'], pairs: 1, share: 0}",
        "playoff: {finalists: 1, past_champions: 0, pairs: 1, verdict_pairs: 1}",
    ]
    summary = evolve("run", job("fair", *lines, bot=[*PYTHON, "my bot.py"]), "--out", "run").out
    assert re.search(r"bot:false .* 0 and 2\n", summary)
    assert champion(tmp_path / "run")["weights"]["W_SAID"] > 1
    assert champion(tmp_path / "run")["provenance"]["stages"][0]["verdict"][0]["wins"] == 2


def test_check_finds_a_referee_that_ignores_its_seed_and_a_bot_that_crashes(evolve, job):
    Path("bot.py").write_text("W = 1")
    text = job(
        "print(-1, -1, 'seed=12', sep='\\n')",
        "source: {files: [bot.py]}",
        "genes: {W: {low: 0, high: 2}}",
        bot=[*PYTHON, "bot.py"],
    )
    loaded = load_job(Path(text))
    crash, seed = loaded.stages[0].game.check_genes((), loaded.start)
    assert ("the bot crashes" in crash, "-seed {seed}" in seed) == (True, True)


def test_a_job_s_rival_runs_in_the_job_s_folder(job, tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text("W = 1")
    (tmp_path / "boss.py").touch()
    rivals = f"tournament: {{opponents: ['bot:{PYTHON[0]} boss.py', 'bot:{PYTHON[0]} -m boss']}}"
    job("fair", "source: {files: [bot.py]}", "genes: {W: {low: 0, high: 2}}", rivals, bot=[*PYTHON, "bot.py"])
    monkeypatch.chdir(tmp_path.parent)
    opponents = load_job(tmp_path / "job.yaml").stages[0].opponents
    assert [opponent.player.program.folder for opponent in opponents] == [tmp_path] * 2


@pytest.mark.parametrize("edited", ["referee.py", "rival.py"])
def test_a_game_during_which_a_program_is_edited_is_not_scored(evolve, job, tmp_path, edited):
    (tmp_path / "rival.py").touch()
    editing = job(f"print('#', file=open({edited!r}, 'a'), flush=True); print(1, 0)")
    assert f"{edited} has changed" in match(evolve, editing, f"bot:{PYTHON[0]} rival.py", status=1)


def test_a_bot_needs_a_referee(evolve):
    assert "with --job" in evolve("match", "bot:true", "bot:false", status=2).err


def test_genes_need_a_source(evolve, job):
    assert "Add `source`" in evolve("run", job("fair", "genes: {a: {low: 0, high: 1}}"), status=2).err
