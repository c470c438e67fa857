# A first run with learning: Othello's million weights from zero, in under two minutes on two cores.
# Each child is the mean of two parents, and then learns from a share of the last tournament's games.
# docs/othello.md describes the game, and docs/learning.md the keys under `learning`.
game: othello
seed: 1
generations: 16

optimizer: {kind: ga, population: 4}
tournament: {rounds: 2000}  # 8,000 games a generation: few, large generations suit large tables.
learning: {from: self_play, share: 0.25, held_out: 0.01}

yardsticks: {players: [random], every: 3, pairs: 200}
playoff: {finalists: 2, past_champions: 0, pairs: 500, verdict_pairs: 500}
