# This job trains the Go champion further, still by self-play alone. It takes several CPU-hours.
# You can stop it at any time, and each finished stage hands its champion to the next.
# To ship its result, see "Training the champion further" in docs/go.md.
game: go
start: champion
seed: 2

# These keys are each stage's defaults. The rate is low, as it must be from trained priors.
learning: {from: self_play, rate: 0.015, share: 0.5, window: 4}
optimizer: {population: 4}
tournament: {rounds: 8}
genes:
  "*": {frozen: true}
yardsticks: {players: [], every: 1000, pairs: 2, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 15, verdict_pairs: 20}

stages:
  # Expert iteration goes on with a deeper search, which is a better teacher.
  - options: {size: 13, playouts: 3000, adjudicate: true}
    generations: 20

  # No gradient reaches the search's constants, so games tune them to suit the learnt priors.
  - options: {size: 13, playouts: 600, adjudicate: true}
    generations: 24
    learning: null
    optimizer: {kind: twins, population: 64, sigma: 1, step: 0.2, half_life: 25}
    tournament: {rounds: 1}
    genes:
      search_exploration: {frozen: false}
      search_lean: {frozen: false}
      search_lean_visits: {frozen: false}
      search_prior_range: {frozen: false}
      search_even_visits: {frozen: false}
      search_rave_trust: {frozen: false}
      search_near_odds: {frozen: false}
      search_tactic_odds: {frozen: false}
      local_gain: {frozen: false}

  # The full board teaches the opening and the centre.
  - options: {size: 19, playouts: 1500, adjudicate: true}
    generations: 12
