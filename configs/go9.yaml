# This job learns 9x9 Go from zero in two stages, which take about six minutes on two cores.
# It uses twins (an antithetic evolution strategy), which learns the most from each game here. See docs/results.md.
game: go
options: {size: 9, komi: 7.5}
seed: 1

# These keys are each stage's defaults.
optimizer: {kind: twins, population: 512, sigma: 1, step: 0.8, half_life: 50}
tournament: {rounds: 4}  # Each pair of twins plays eight games, which keeps the trainer's overhead small.
rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
yardsticks: {players: [random], every: 10, pairs: 100}
playoff: {finalists: 1, pairs: 200}

stages:
  # The first stage tunes only the features, since a few hundred genes learn much faster than all of them.
  - generations: 60
    genes:
      "pattern_*": {frozen: true}

  # The second stage starts from the first one's champion, and tunes every gene, including the 3x3 patterns.
  - generations: 80
    optimizer: {step: 0.55, half_life: 100}
