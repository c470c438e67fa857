"""A script game, a UCI engine or a GTP engine that can misbehave: fake_engine.py PROTOCOL [TROUBLE [once]]."""

import os
import sys
import time

protocol, trouble, once = [*sys.argv[1:], "", ""][:3]


def say(line):
    print(line, flush=True)


def note(line):
    with open("fake.log", "a", encoding="utf-8") as log:
        print(os.getpid(), line, file=log)


def pass_time(seconds):
    """Move on the clock that the tests give the trainer: each byte of this file is a second."""
    with open("clock", "ab") as clock:
        clock.write(bytes(seconds))


def answer(line, illegal):
    """Give the answer that a game turns on, unless it is time for trouble."""
    if trouble in ("", "-", "stale"):
        return say(line)
    import subprocess  # Most processes never get here, and importing is most of their time.
    from pathlib import Path

    if trouble.startswith("crash-at-"):  # In the game from the book's position with this move number.
        return os._exit(3) if f" 0 {trouble[9:]} " in uci.position else say(line)
    if trouble.startswith("crash-in-first-"):  # Whenever the seed that follows is the first that any process got.
        if not Path("troubled").exists():
            Path("troubled").write_text(trouble)
        return os._exit(3) if Path("troubled").read_text() == trouble else say(line)
    if once == "once" and Path("troubled").exists():
        return say(line)
    Path("troubled").touch()
    subprocess.Popen(["sleep", "600"])
    print("my last words", file=sys.stderr, flush=True)
    if trouble == "crash":
        os._exit(3)
    if trouble == "flood-errors":
        sys.stderr.write("my last words " * 500_000)
    if trouble in ("hang", "flood-errors"):
        pass_time(601)
    if trouble == "hang":
        time.sleep(600)
    while trouble.startswith("flood"):
        stream = sys.stderr if trouble == "flood-errors" else sys.stdout
        stream.write("info my last words " * 1000 + "\n" * (trouble == "flood-lines"))
    if trouble == "late":
        pass_time(60)
        say(line)
        time.sleep(0.02)
        say(line)
        while True:
            pass_time(60)
            print("my last words", file=sys.stderr, flush=True)
            time.sleep(0.02)
    say({"babble": "lorem ipsum\n", "illegal": illegal, "twice": f"{line}\n{line}"}[trouble])
    if (protocol, trouble) == ("uci", "babble"):  # UCI ignores unknown lines, so the trainer goes on waiting.
        pass_time(601)


def script(line):
    import json

    players = json.loads(line)["players"]
    note(line)
    answer(json.dumps({"scores": [-abs(player["größe"] - 7) for player in players]}), '{"scores": [NaN, 1]}')


def uci(line, options={}):  # noqa: B006
    """It plays the fool's mate, and so Black wins."""
    if line == "uci":
        say("id name Fake\noption name Skill Level type spin default 3 min 0 max 20")
        say("option name Bold type check default false\noption name Style type combo default A var A var B")
        say("option name Cpuct type string default 1.745\noption name Net File type string default a.nnue")
        say("option name Clear Hash type button\nuciok")
    elif line == "isready":
        say("readyok")
    elif line.startswith("setoption"):
        note(line)
        if trouble == "stale" and "Skill" in line:  # Its scores keep to the first level that it was given.
            options.setdefault("score", line.split()[-1])
    elif line.startswith("position"):
        uci.position = line + " "
        options["played"] = len(line.partition("moves")[2].split())
    elif line.startswith("go"):
        note(line)
        move = ["f2f3", "e7e5", "g2g4", "d8h4"][options["played"]]
        answer(f"info score cp {options.get('score', 5)}\nbestmove {move}", "bestmove e1e8")


def gtp(line):
    note(line)
    if line.startswith("genmove"):
        answer("= pass\n", "= Z99\n")
    else:
        say("? unknown command\n" if line.startswith(("final_status_list", "nonsense")) else "=\n")


for request in sys.stdin:
    globals()[protocol](request.strip())
