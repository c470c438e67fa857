"""Nim with one pile, whose exact answer is known: take one to three stones, and leave a multiple of four."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from engine.errors import InputError
from engine.game import Game, Gene, Results, Table
from engine.learning import ChoiceExamples, Features, LearningPlan, ValueExamples

PILE = 16
FLAWED_PLANS = {
    "scale": {"value_scale": -1},
    "size": {"feature_sizes": {"leaves": 0}},
    "sized gene": {"feature_sizes": {"laeves": 2}},
    "sizes": {"feature_sizes": {"leaves": [1, 2]}},
}


def is_perfect(leaves):
    return all(max(range(max(pile - 3, 0), pile), key=leaves.__getitem__) % 4 == 0 for pile in range(PILE) if pile % 4)


class Nim(Game):
    """A transcript is the pile at the start and after each move."""

    options = {"padding": 1, "range": 1000, "feature": 1, "kind": "integer", "loss": "value", "flaw": None}
    record_suffixes = (".nim",)

    def __init__(self, setup):
        super().__init__(setup)
        reach = self.options["range"]
        self.genes = [
            Gene("mood", -1, 1),
            Table("leaves", (PILE,), -reach, reach, kind=self.options["kind"]),
            Table("padding", (self.options["padding"],), -9, 9),
        ]

    def play(self, pairings):
        return replace(self.transcribe(pairings), transcripts=())

    def transcribe(self, pairings):
        games = [self.piles(players, Random(seed)) for players, seed in pairings]
        results = Results.from_leads([-1 if len(piles) % 2 else 1 for piles in games], [False] * len(games))
        return replace(results, transcripts=[bytes(piles) for piles in games])

    def piles(self, players, rng):
        piles = [rng.randint(1, PILE)]
        while pile := piles[-1]:
            moves, leaves = range(max(pile - 3, 0), pile), players[1 - len(piles) % 2]["leaves"]
            piles.append(rng.choice(moves) if len(piles) == 1 else max(moves, key=leaves.__getitem__))
        return piles

    def learning_plan(self, genes):
        return LearningPlan(["leaves", "padding"], **FLAWED_PLANS.get(self.options["flaw"], {}))

    def examples(self, transcripts, weights):
        first, value = weights.layout.starts["leaves"], self.options["feature"]
        if self.options["flaw"] == "cell":
            first = len(weights.vector)
        for piles in () if self.options["flaw"] == "silence" else transcripts:
            if self.options["loss"] == "value":
                sides = [(-1) ** move for move in range(len(piles) - 1)]
                rows = Features.from_rows([[(first + pile, value)] for pile in piles[1:]])
                yield ValueExamples(rows, [0, len(sides)], sides, [sides[-1]])
                continue
            for pile, left in pairwise(piles):
                moves = range(max(pile - 3, 0), pile)
                rows = Features.from_rows([[(first + move, value)] for move in moves])
                yield ChoiceExamples(rows, [0, len(moves)], [move == left for move in moves])

    def read_records(self, path, start):
        if self.options["flaw"] == "text":
            yield path.read_text()
        for number, line in enumerate(path.read_text().splitlines(), 1):
            is_sound = all(word.isdecimal() for word in line.split())
            yield bytes(map(int, line.split())) if is_sound else InputError(f"{path}, line {number}: not piles.")


class HalfTaught(Nim):
    examples = None
