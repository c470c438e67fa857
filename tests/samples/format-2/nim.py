from dataclasses import replace
from random import Random

from engine.game import Game, Results, Table
from engine.learning import Features, LearningPlan, ValueExamples


class Nim(Game):
    genes = [Table("leaves", (16,), -100, 100, kind="integer"), Table("spare", (50, 100), -999, 999, kind="integer")]

    def play(self, pairings):
        return replace(self.transcribe(pairings), transcripts=())

    def transcribe(self, pairings):
        games = []
        for players, seed in pairings:
            piles = [Random(seed).randint(1, 15)]  # The first move is random, so that games differ.
            while pile := piles[-1]:
                leaves = players[len(piles) % 2]["leaves"]
                piles.append(max(range(max(pile - 3, 0), pile), key=lambda left: leaves[left]))
            games.append(bytes(piles))
        leads = [1 if len(piles) % 2 else -1 for piles in games]
        return replace(Results.from_leads(leads, [False] * len(games)), transcripts=games)

    def learning_plan(self, genes):
        return LearningPlan(["leaves"])

    def examples(self, transcripts, weights):
        first = weights.layout.starts["leaves"]
        for piles in transcripts:
            sides = [(-1) ** move for move in range(len(piles))]
            rows = Features.from_rows([[(first + pile, 1)] for pile in piles])
            yield ValueExamples(rows, [0, len(piles)], sides, results=[sides[-1]])
