# The problem that benchmarks.optimizers gives each optimiser: the features of 9x9 Go, from zero.
game: go
options: {size: 9}
genes:
  "pattern_*": {frozen: true}

# Every game counts against the budget, so next to none go to measuring.
yardsticks: {players: [], every: 100000, pairs: 1}
playoff: {past_champions: 0, verdict_pairs: 1}
