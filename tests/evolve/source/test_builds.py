"""What a player's build is made of, what it may touch, and what it proves."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from evolve.games.loading import forget_games, game_files
from evolve.jobs.job import load_job
from tests.support.programs import program

pytestmark = pytest.mark.usefixtures("build_cache")

MAIN = """\
#ifndef BONUS
#define BONUS 0
#endif
int getchar(void), printf(const char *, ...), fflush(void *);
extern int w[2];
int main(void) {
    for (int c; (c = getchar()) > 0;)
        if (c == 10) printf("{\\"scores\\": [%d]}\\n", w[0] + w[1] + BONUS), fflush(0);
}
"""
LINK = "\t$(CC) -o $@ $^\n"
MAKEFILE = f"-include config.mk\nengine: main.o eval.o\n{LINK}"
JOB = {
    "game": "script",
    "options": {"command": "./engine", "seats": 1},
    "source": {"files": ["eval.c"], "build": ["make"]},
    "genes": {"w": {"low": 0, "high": 50}},
    "generations": 1,
    "optimizer": {"kind": "ga", "population": 2},
    "tournament": {"rounds": 1},
    "yardsticks": {"pairs": 1},
    "playoff": {"finalists": 0, "past_champions": 0, "pairs": 1, "verdict_pairs": 1},
}


@pytest.fixture(autouse=True)
def folder(evolve, tmp_path, monkeypatch):
    """An engine that scores w[0] + w[1] + BONUS, which is 7 as it stands. It is the current folder."""
    program("gcc", "gcc")
    (tmp_path / "engine-src").mkdir()
    monkeypatch.chdir(tmp_path / "engine-src")
    write({"main.c": MAIN, "eval.c": "int w[2] = {3, 4};\n", "Makefile": MAKEFILE, "job.yaml": json.dumps(JOB)})
    yield Path.cwd()
    forget_games()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def scores(evolve):
    """Return those of the source's own numbers and of zeros, by a match that keeps its games."""
    forget_games()
    printed = evolve("match", "defaults", "zero", "--job", "job.yaml", "--pairs", 1, "--out", "m", "--json").out
    points = {row["player"]: row["points"] for row in json.loads(printed)["standings"]}
    return points["defaults"], points["zero"]


def digest():
    forget_games()
    return game_files(load_job(Path("job.yaml")).stages[0].spec).digest


def contents():
    paths = (path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "m")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


@pytest.mark.parametrize("change", ["any file", "the environment", "an outside header"])
def test_nothing_is_reused_after_a_change_to_what_the_build_reads(evolve, tmp_path, monkeypatch, change):
    write({tmp_path / "outside.h": "", "Makefile": f"CPPFLAGS = -include {tmp_path}/outside.h\n{MAKEFILE}"})
    assert scores(evolve) == (7, 0)
    if change == "the environment":
        monkeypatch.setenv("CFLAGS", "-DBONUS=100")
    else:
        write({"config.mk": "CFLAGS = -DBONUS=100"} if change == "any file" else {"../outside.h": "#define BONUS 100"})
    assert scores(evolve) == (107, 100)


def test_a_run_notices_a_change_to_the_build_and_nothing_else(evolve):
    evolve("run", "job.yaml", "--out", "r")
    evolve("export", "r", "--into", "eval.c")
    evolve("export", "r", "--output", "w.h")
    subprocess.run(["make", "-s"], check=True)
    write({"notes.txt": "Try more games.", "run.log": "", "old/engine": "", "plot.py": ""})
    evolve("resume", "r", "--set", "generations=2")
    shutil.copytree(Path.cwd(), "../moved")
    evolve("resume", "../moved/r", "--set", "generations=3")
    write({"config.mk": "CFLAGS = -DBONUS=100"})
    assert "a change to the engine's source or build" in evolve("resume", "r", "--set", "generations=3", status=2).err


def test_an_export_changes_no_build_even_if_the_compiler_hashes_the_source(evolve):
    stamp = "CFLAGS = -DBONUS=$$(cksum < eval.c | cut -c1-6)\n"
    write({"Makefile": stamp + MAKEFILE, "eval.c": "int w[2] = {\n  +3,  0x04};\n"})
    first = digest()
    write({"eval.c": "int w[2] = {\n   3, 0x4};\n"})  # As other numbers and then its own would leave it.
    assert digest() == first


def test_an_interpreted_engine_is_what_it_may_import_and_no_other_script():
    job = JOB | {"options": {"command": [sys.executable, "play.py"], "seats": 1}, "source": {"files": "weights.py"}}
    write({"play.py": "import rules, weights", "rules.py": "", "weights.py": "w = [3, 4]", "job.yaml": json.dumps(job)})
    digests = [digest()]
    for name in ("plot.py", "weights_old.py", "rules.py", "play.py"):
        write({name: "import weights"})
        digests.append(digest())
    assert [digests.index(each) for each in digests] == [0, 0, 0, 3, 4]


def test_a_clusters_machines_must_share_the_recipe_and_need_not_share_the_compiler(monkeypatch):
    first = game_files(load_job(Path("job.yaml")).stages[0].spec).portable
    monkeypatch.setenv("CFLAGS", "-O1")
    assert game_files(load_job(Path("job.yaml")).stages[0].spec).portable == first
    write({"config.mk": "CFLAGS = -DBONUS=100"})
    assert game_files(load_job(Path("job.yaml")).stages[0].spec).portable != first


def test_a_builds_own_cache_is_kept_for_the_players(evolve, tmp_path):
    rules = f"""\
engine: target/main.o eval.o
{LINK}target/main.o: main.c
\tmkdir -p target && touch target/CACHEDIR.TAG && echo >> {tmp_path}/calls && $(CC) -c $< -o $@
"""
    write({"Makefile": rules})
    assert scores(evolve) == (7, 0)
    assert (tmp_path / "calls").read_text() == "\n" * 2  # Only in the trial's two full builds.


def test_the_files_that_the_program_opens_are_part_of_it():
    write({"main.c": MAIN + 'const char *opened[] = {"book.bin", "nets/"};', "book.bin": "1", "nets/small": "1"})
    digests = [digest()]
    for name in ("book.bin", "nets/small"):
        write({name: "2"})
        digests.append(digest())
    assert len(set(digests)) == 3


def test_a_build_that_stamps_the_date_is_known_by_what_goes_into_it(evolve, monkeypatch):
    stamped = MAKEFILE.replace("eval.o", "eval.o stamp.o") + "stamp.c:\n\tdate '+long stamp = 1%d%N;' > $@\n"
    write({"Makefile": stamped, "old_eval.c": "int w[2] = {3, 4};"})
    monkeypatch.setattr("evolve.source.building.trial.time", SimpleNamespace(time=time.time, sleep=lambda _: None))
    assert digest() == (first := digest())
    assert "the same program" in evolve("check", "job.yaml", "--set", "source.files=old_eval.c", status=2).err
    monkeypatch.setenv("CFLAGS", "-DBONUS=100")
    assert digest() != first


@pytest.mark.parametrize(
    ("command", "files", "genes"), [("check", "old_eval.c", "w"), ("run", "[main.c, old_eval.c]", "BONUS")]
)
def test_a_file_that_is_never_compiled_is_refused(evolve, command, files, genes):
    write({"old_eval.c": "int w[2] = {3, 4};"})
    settings = ["--set", f"source.files={files}", "--set", f"genes.{genes}={{low: 0, high: 9}}"]
    assert "old_eval.c give the same program" in evolve(command, "job.yaml", *settings, status=2).err


def test_a_script_must_read_its_own_copy_of_the_numbers(evolve, folder, monkeypatch):
    play = "import sys, weights\nfor _ in sys.stdin: print('{\"scores\": [%d]}' % sum(weights.w), flush=True)"
    job = JOB | {"options": {"command": [sys.executable, "-S", "play.py"], "seats": 1}}
    write({"play.py": play, "lib/weights.py": "w = [3, 4]"})
    write({"job.yaml": json.dumps(job | {"source": {"files": "lib/weights.py"}})})
    monkeypatch.setenv("PYTHONPATH", "lib")
    assert scores(evolve) == (7, 0)
    monkeypatch.setenv("PYTHONPATH", str(folder / "lib"))  # As an editable install does.
    assert "the same program" in evolve("check", "job.yaml", status=2).err


@pytest.mark.parametrize("spelling", ["{folder}", "$(HOME)/engine-src", "$(ENGINE_FOLDER)"])
def test_full_paths_in_a_makefile_lead_into_the_copy(evolve, folder, monkeypatch, spelling):
    monkeypatch.setenv("HOME", str(folder.parent))
    monkeypatch.setenv("ENGINE_FOLDER", str(folder))
    write({"Makefile": "engine: {0}/main.o {0}/eval.o\n".format(spelling.format(folder=folder)) + LINK})
    before = contents()
    assert (scores(evolve), contents()) == ((7, 0), before)


@pytest.mark.parametrize("has_namespaces", [True, False])
def test_a_path_that_the_build_works_out_never_leads_into_the_users_folder(evolve, folder, monkeypatch, has_namespaces):
    if not has_namespaces:
        monkeypatch.setattr("evolve.source.building.trial.can_be_read_only", lambda folder: False)
        assert scores(evolve) == (7, 0)
    write({"Makefile": f"UP = {folder.parent}\nengine: $(UP)/engine-src/main.o $(UP)/engine-src/eval.o\n{LINK}"})
    before, errors = contents(), evolve("check", "job.yaml", status=2).err
    assert ("not in a player's copy" in errors, contents()) == (True, before)


def test_a_folder_that_cmake_has_configured_is_built_in_the_copy(evolve):
    Path("Makefile").unlink()
    write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(e C)\nadd_subdirectory(src)"})
    write({"src/CMakeLists.txt": "add_executable(engine ../main.c ../eval.c)"})
    write({"job.yaml": json.dumps(JOB | {"options": {"command": "src/engine", "seats": 1}})})
    subprocess.run([program("cmake", "cmake"), "."], check=True, capture_output=True)
    before = contents()
    assert (scores(evolve), contents()) == ((7, 0), before)


@pytest.mark.parametrize(
    "rules",
    [
        'CFLAGS = -include bonus.h\nmain.o: bonus.h\nbonus.h: bonus.txt\n\techo "#define BONUS $$(cat $<)" > $@\n',
        "main.o: main.c bonus.txt\n\t$(CC) -c -DBONUS=$$(cat bonus.txt) $<\n",
    ],
    ids=["a header", "an object"],
)
def test_what_is_out_of_date_is_so_in_the_copy(evolve, rules):
    write({"Makefile": MAKEFILE + rules, "bonus.txt": "0"})
    subprocess.run(["make", "-s"], check=True)
    write({"bonus.txt": "100"})
    assert scores(evolve) == (107, 100)


def test_no_secret_is_copied_and_no_copy_is_more_open_than_its_original(folder, build_cache):
    write({".env": "hunter2", "secrets/lichess.txt": "hunter2", "keys/id_rsa": "hunter2", "private/notes": ""})
    for path in (folder, folder / "private"):
        path.chmod(0o700)
    build_cache.mkdir(0o755, parents=True)
    build = load_job(Path("job.yaml"), probe=True).stages[0].game.builds.of(None)
    assert not any(b"hunter2" in path.read_bytes() for path in build_cache.rglob("*") if path.is_file())
    assert {path.stat().st_mode & 0o777 for path in (build_cache, build.folder, build.folder / "private")} == {0o700}


def test_a_secret_that_the_build_reads_is_linked(evolve):
    write({"Makefile": MAKEFILE.replace("config.mk", ".env"), ".env": "CFLAGS = -DBONUS=100"})
    assert scores(evolve) == (107, 100)


def test_what_a_command_built_goes_when_it_ends(evolve, build_cache):
    scores(evolve)
    forget_games()
    assert not list(build_cache.rglob("*.c"))


def test_a_player_costs_only_the_sources_that_hold_its_numbers(tmp_path, monkeypatch):
    write({tmp_path / "bin/gcc": f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\nexec {program("gcc", "gcc")} "$@"\n'})
    (tmp_path / "bin/gcc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    write({"Makefile": "all:\n\tgcc main.c eval.c -o engine -O1 -g\n"})
    job = load_job(Path("job.yaml"), probe=True)
    (tmp_path / "calls").unlink()
    build = job.stages[0].game.builds.of(job.start.of(job.stages[0].genes, {"w": [20, 22]}))
    assert [word for word in (tmp_path / "calls").read_text().split() if word.endswith(".c")] == ["eval.c"]
    assert subprocess.check_output(build.folder / "engine", input=b"\n") == b'{"scores": [42]}\n'


def test_players_share_the_large_files_that_the_build_leaves_alone():
    write({"book.bin": "b" * 300_000, "notes": "n" * 300_000, "Makefile": f"{MAKEFILE}\tsed -i s/n/m/ notes\n"})
    job = load_job(Path("job.yaml"), probe=True)
    stage = job.stages[0]
    first, second = (stage.game.builds.of(job.start.of(stage.genes, {"w": [n, 0]})) for n in (1, 2))
    assert (first.folder / "book.bin").samefile(second.folder / "book.bin")
    assert not (first.folder / "book.bin").samefile("book.bin")
    assert (first.folder / "notes").read_text()[:2] == "mn"


def test_builds_are_full_if_an_object_reads_what_the_compiler_does_not_list(evolve):
    hidden = (
        'extern char text[];\n#define BONUS (text[12] - 48)\n__asm__(".data\\ntext: .incbin \\"eval.c\\"\\n.text");\n'
    )
    write({"main.c": hidden + MAIN})  # It adds the digit that w[0] is written with.
    assert scores(evolve) == (10, 0)
