# This job learns 9x9 Go from zero in two stages.
game: go
options: {size: 9}

stages:
  # The first stage tunes only the features, since a few hundred genes learn much faster than all of them.
  - budget: {games: 80000}
    genes:
      "pattern_*": {frozen: true}

  # The second stage starts from the first one's champion, and tunes every gene, including the 3x3 patterns.
  - budget: {games: 220000}
