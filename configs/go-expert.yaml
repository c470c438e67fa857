# The Go champion, weights/go.json: go-search's player, with priors that it learns from its own search.
# This is expert iteration. The population's searches play, and their visit counts teach the children.
# To rebuild it: evolve run go-expert --out runs/go && evolve export runs/go --output weights/go.json
game: go
start: ../weights/go-search.json
seed: 1

# Each game is learnt from for four generations.
learning: {from: self_play, share: 0.5, window: 4}
optimizer: {population: 4}
tournament: {rounds: 4}

# Only the prior's tables change. Evolving the search's constants as well takes thousands of games.
genes:
  "*": {frozen: true}
  "prior_*": {frozen: false}

# Games that only measure teach nothing, so there are few of them.
yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 4, verdict_pairs: 5}

stages:
  # The patterns of 13x13 carry over to the full board, at half of the cost.
  - options: {size: 13, playouts: 250, adjudicate: true}
    generations: 12
