"""A script game, a UCI engine or a GTP engine that can misbehave: fake_engine.py PROTOCOL [TROUBLE [once]]."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

protocol, trouble, once = [*sys.argv[1:], "", ""][:3]


def say(line):
    print(line, flush=True)


def note(line):
    with open("fake.log", "a", encoding="utf-8") as log:
        print(os.getpid(), line, file=log)


def answer(line, illegal):
    """Give the answer that a game turns on, unless it is time for trouble."""
    if trouble in ("", "-") or (once == "once" and Path("troubled").exists()):
        return say(line)
    Path("troubled").touch()
    subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(100)"])
    print("my last words", file=sys.stderr, flush=True)
    if trouble == "crash":
        os._exit(3)
    if trouble == "hang":
        time.sleep(100)
    while trouble.startswith("flood"):
        stream = sys.stderr if trouble == "flood-errors" else sys.stdout
        stream.write("info my last words " * 1000 + "\n" * (trouble == "flood-lines"))
    if trouble == "late":
        time.sleep(0.05)
        say(line)
        time.sleep(0.02)
        return say(line)
    say({"babble": "lorem ipsum\n", "illegal": illegal, "twice": f"{line}\n{line}"}[trouble])


def script(line):
    players = json.loads(line)["players"]
    note(line)
    answer(json.dumps({"scores": [-abs(player["größe"] - 7) for player in players]}), '{"scores": [NaN, 1]}')


def uci(line, options={}):  # noqa: B006
    """It plays the fool's mate, and so Black wins."""
    if line == "uci":
        say("id name Fake\noption name Skill Level type spin default 3 min 0 max 20")
        say("option name Bold type check default false\noption name Style type combo default A var A var B\nuciok")
    elif line == "isready":
        say("readyok")
    elif line.startswith("setoption"):
        note(line)
    elif line.startswith("position"):
        options["played"] = len(line.partition("moves")[2].split())
    elif line.startswith("go"):
        answer(f"info score cp 5\nbestmove {['f2f3', 'e7e5', 'g2g4', 'd8h4'][options['played']]}", "bestmove e1e8")


def gtp(line):
    note(line)
    if line.startswith("genmove"):
        answer("= pass\n", "= Z99\n")
    else:
        say("? unknown command\n" if line.startswith(("final_status_list", "nonsense")) else "=\n")


for request in sys.stdin:
    globals()[protocol](request.strip())
