"""A fast game whose best weights are known, and which can be told to misbehave."""

import os
import random
import signal
import subprocess
import sys
import time

from engine.errors import SettingError
from engine.game import Game, Results
from engine.genes import Gene

TARGET = {"x": 3.0, "y": -2.0, "count": 7, "dart": 20}


class Darts(Game):
    """The player nearer to TARGET wins, give or take some luck."""

    name, fixed_players = "darts", ("blind",)
    version = 1
    genes = (
        Gene("x", -10, 10, meaning="across", group="aim"),
        Gene("y", -10, 10, meaning="up", group="aim"),
        Gene("count", 0, 20, kind="integer"),
        Gene("dart", 10, 40, default=40, kind="choice", choices=(40, 10, 20)),
    )

    def __init__(self, setup):
        self.options, self.folder = dict(setup.options), setup.folder
        for key in self.options.keys() - {"seconds", "trouble", "one_in", "aim_at", "log"}:
            raise SettingError((key,), "not an option of darts.")
        self.target = TARGET | self.options.get("aim_at", {})

    def play(self, pairings):
        leads = []
        for (first, second), seed in pairings:
            if seconds := self.options.get("seconds"):
                time.sleep(seconds)
            luck = random.Random(seed)
            if luck.randrange(self.options.get("one_in", 1)) == 0 and "trouble" in self.options:
                self.make_trouble(seed)
            leads.append(self.miss(second) - self.miss(first) + luck.gauss(0, 0.3))
            if self.options.get("log"):
                with (self.folder / "games.log").open("a") as log:
                    print(os.getpid(), seed, file=log)
                while self.is_held():
                    time.sleep(0.02)
        return Results.from_leads(leads, [False] * len(leads))

    def is_held(self):
        """A file named `hold` stops play once the log has so many games, so that a run can't outpace its test."""
        try:
            return int((self.folder / "hold").read_text()) <= (self.folder / "games.log").read_bytes().count(b"\n")
        except (FileNotFoundError, ValueError):
            return False

    def miss(self, player):
        if player.fixed:
            return 12.0
        numbers = sum(abs(player.weights[name] - self.target[name]) for name in ("x", "y", "count"))
        return numbers + 2 * (player.weights["dart"] != self.target["dart"])

    def make_trouble(self, seed):
        trouble, _, once = self.options.get("trouble", "").partition(" ")
        if (self.folder / "mended").exists() or (once and (self.folder / "troubled").exists()):
            return
        if once:
            (self.folder / "troubled").touch()
        if trouble == "raise":
            raise ZeroDivisionError(f"the board fell off the wall at {seed}")
        if trouble == "nan":
            self.miss = lambda player: float("nan")
        if trouble in ("spawn", "die"):
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", str(self.folder)])
        if trouble == "die":
            os.kill(os.getpid(), signal.SIGKILL)


class Blank(Darts):
    """Its genes come from the job."""

    genes = ()


# The source of a still smaller game, with a gene's step and the first seat's score to fill in.
PLUG_IN = """
import random
from engine.game import Game, Gene

class Mine(Game):
    genes = [Gene("size", 0, 9, kind="integer", step={step})]

    def play_one(self, players, rng):
        print("thinking")
        return [{chance}, 0.5]
"""
