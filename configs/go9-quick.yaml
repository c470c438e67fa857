# This is a good first run. The genetic algorithm learns 9x9 Go from zero, in under a minute on two cores.
# Every key is explained in docs/jobs.md. You can override any of them, as in: --set budget.games=200000
game: go
options: {size: 9}
budget: {games: 60000}

genes:
  "pattern_*": {frozen: true}  # The 1,107 patterns need a longer run, such as go9.
