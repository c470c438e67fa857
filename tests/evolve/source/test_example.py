"""The engine in examples/source, and the page that tunes it."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from evolve.learning import surveys
from tests.support.programs import library, program

ROOT = Path(__file__).parents[3]
EXAMPLE, PAGE = ROOT / "examples/source", (ROOT / "docs/source.md").read_text(encoding="utf-8")
SMALL = ["--set=options.depth=1", "--set=budget={time: null, games: 450}"]
SHRUNK = {"check": SMALL, "run": SMALL, "match": ["--set=options.depth=1", "--sprt=0,100", "--json"]}
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.S)[1]


def test_the_page_shows_the_examples_job():
    assert block("yaml") == (EXAMPLE / "job.yaml").read_text().partition("\n")[2]


def test_the_page_leads_from_the_source_to_a_passed_test(evolve, tmp_path, monkeypatch, build_cache):
    program("gcc", "gcc")
    library("chess", "chess")
    monkeypatch.setenv("CFLAGS", "-O1")  # The builds and the searches cost least together.
    found, survey = [], surveys.survey  # A survey is slow, so `run` takes the one that `check` made.
    monkeypatch.setattr(surveys, "survey", lambda job: found.append(survey(job)) or found[0])
    monkeypatch.setattr("evolve.run.lifecycle.survey", lambda job: found.pop())
    shutil.copytree(EXAMPLE, tmp_path / "examples/source")
    for name, *words in map(shlex.split, re.split("\n| && ", block("sh").strip())):
        if name == "evolve":
            printed = evolve(*words, *SHRUNK.get(words[0], ()))
            assert words[0] != "run" or "runs/first --into eval.c" in printed.out
        elif name == "cd":
            monkeypatch.chdir(*words)
        elif name != "pip":
            subprocess.run([name, *words], check=True)
    assert json.loads(printed.out)["sprt"]["verdict"] == "H1"
    before, after = (re.sub(r"[-\d ]", "", path.read_text()) for path in (EXAMPLE / "eval.c", Path("eval.c")))
    assert before == after
    perft = subprocess.check_output("./engine", input=f"position fen {KIWIPETE}\nperft 3\n", text=True)
    assert int(perft) == 97_862  # The published count.
