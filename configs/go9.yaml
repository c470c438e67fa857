# 9x9 Go from zero, in two stages and about six minutes on two cores.
# Twins is the optimiser that learns most from each game here (docs/results.md).
game: go
options: {size: 9, komi: 7.5}
seed: 1

# These keys are each stage's defaults.
optimizer: {kind: twins, population: 512, sigma: 1, step: 0.8, half_life: 50}
tournament: {rounds: 4}  # Eight games a pair of twins keep the trainer's own work small.
rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
yardsticks: {players: [random], every: 10, pairs: 100}
playoff: {finalists: 1, pairs: 200}

stages:
  # The features first, since a few hundred genes learn much faster than all of them.
  - generations: 60
    genes:
      "pattern_*": {frozen: true}

  # Then every gene, the 3x3 patterns included, from the first stage's champion.
  - generations: 80
    optimizer: {step: 0.55, half_life: 100}
