# This job makes weights/go-expert.json, where go-refine starts: go-search's player, with priors that it learns from its own search.
# This is expert iteration. The population's searches play, and their visit counts teach the children.
# To rebuild it: evolve run go-expert --out runs/expert && evolve export runs/expert --output weights/go-expert.json
game: go
start: ../weights/go-search.json
seed: 1

# These keys are each stage's defaults. Each game is learnt from for five generations.
learning: {from: self_play, rate: 0.15, share: 0.5, window: 5}
optimizer: {population: 4, selection: truncation}
tournament: {rounds: 4}
genes:
  "*": {frozen: true}

# Games that only measure teach nothing, so there are few of them.
yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 10, verdict_pairs: 2}

stages:
  # The patterns of 13x13 carry over to the full board, at half of the cost.
  - options: {size: 13, playouts: 600, adjudicate: true}
    generations: 12
    genes:
      "prior_*": {frozen: false}

  # No gradient reaches the search's constants, so games tune them to suit the learnt priors.
  - options: {size: 13, playouts: 400, adjudicate: true}
    generations: 20
    learning: null
    optimizer: {kind: twins, population: 32, sigma: 1, step: 0.25, half_life: 15}
    tournament: {rounds: 1}
    genes:
      search_exploration: {frozen: false}
      search_lean: {frozen: false}
      search_prior_range: {frozen: false}
      search_even_visits: {frozen: false}
      search_rave_trust: {frozen: false}
      search_near_odds: {frozen: false}
      search_tactic_odds: {frozen: false}
      local_gain: {frozen: false}

  # Expert iteration goes on with a deeper search, which is a better teacher, and with a lower learning rate.
  - options: {size: 13, playouts: 1500, adjudicate: true}
    generations: 20
    learning: {rate: 0.1, window: 6}
    genes:
      "prior_*": {frozen: false}
    playoff: {pairs: 6}
